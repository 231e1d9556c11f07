#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

std::string streamOf(const Work &Started, const Unit &TU) {
  return Started.Stream ? TU.quote(Started.Stream) : "its stream";
}

std::string actorOf(const Work &Started, const Unit &TU) {
  if (const std::optional<Launch> Start = launchOf(Started.Site, TU))
    return quote(Start->Callee);
  const std::optional<Call> Site = callOf(Started.Site);
  return Site ? documentedName(Site->Callee).str() : "other work";
}

class StreamRaceCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    // A launch has an event for each buffer, and one race is enough.
    llvm::DenseSet<std::pair<const Expr *, const Activation *>> Racy;
    for (const Queuing &Each : TU.get<MemoryFacts>().Queuings)
      if (Each.Racing && !Each.IsGuarded)
        Racy.insert({Each.Node, Each.Context});
    std::vector<Queuing> All;
    llvm::copy_if(TU.get<MemoryFacts>().Queuings, std::back_inserter(All),
                  [&](const Queuing &Each) {
                    return Each.Racing ||
                           !Racy.contains({Each.Node, Each.Context});
                  });
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const auto &Found : faults(All, [](const Queuing &Each) {
           return Each.Racing && !Each.IsGuarded;
         })) {
      const Queuing &Later = Found.Seen;
      const Work &Earlier = *Later.Racing;
      if (!Reported.insert(Earlier.Site).second)
        continue;
      report(Found.Where,
             formatv(
                 "{0} uses {1} while {2} may still be {3} it on another stream",
                 actorOf(Later.Started, TU),
                 Later.Argument ? TU.quote(Later.Argument) : "the memory",
                 actorOf(Earlier, TU), Earlier.Writes ? "writing" : "reading"))
          .note(Earlier.Site->getBeginLoc(),
                formatv("this only queues the work; record an event on {0}, "
                        "and have the other stream wait for that",
                        streamOf(Earlier, TU)))
          .notes(trace(TU, Found, Later.Pointer));
    }
  }
};

} // namespace

extern const Rule StreamRace{
    "cuda-stream-race", Enabled::ByDefault, Fixes::None,
    "Two streams use the same memory, and neither waits for the other.",
    make<StreamRaceCheck>};

} // namespace clang::cudatidy
