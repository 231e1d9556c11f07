#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// The name of the function, if it is one that the GPU runs for a library.
std::string computationOf(const Access &Use) {
  const std::optional<Call> Site = callOf(Use.Site);
  if (!Site || Use.Agent != Access::By::Transfer)
    return "";
  if (const std::optional<CubCall> Algorithm = cubCallOf(*Site))
    return Algorithm->name();
  const ApiFunction *Row = libraryRowOf(Site->Callee);
  return Row && Row->Does == Effect::Compute ? Row->Name : "";
}

class LibraryArgumentCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Use.Pointer.space() == Space::Host && !Use.IsGuarded &&
                  !Facts.DeviceReadsHostMemory && !computationOf(Use).empty();
         }))
      report(Found.Where,
             formatv("{0} points to host memory, but {1} runs on the GPU, "
                     "which cannot reach it",
                     TU.quote(Found.Seen.Node), computationOf(Found.Seen)))
          .notes(trace(TU, Found, Found.Seen.Pointer));
    for (const auto &Found : faults(Facts.Accesses, [&](const Access &Use) {
           return Use.overruns() && !Use.IsGuarded &&
                  Use.Pointer.Now.Size != Term() &&
                  Use.Pointer.space() != Space::Host &&
                  !computationOf(Use).empty();
         }))
      report(Found.Where,
             formatv("with this count and stride, {0} goes past the end of {1}",
                     computationOf(Found.Seen), TU.quote(Found.Seen.Node)))
          .notes(trace(TU, Found, Found.Seen.Pointer));
  }
};

} // namespace

extern const Rule LibraryArgument{
    "cuda-library-argument", Enabled::ByDefault, Fixes::None,
    "CUB, cuBLAS or cuFFT is given host memory, or too little memory.",
    make<LibraryArgumentCheck>};

} // namespace clang::cudatidy
