#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// Warps that take different arms meet at whichever barrier each arm has.
bool isMatchedInBothArms(const Expr *Condition, const ThreadFacts &Facts,
                         const Unit &TU) {
  const Stmt *Choice = Condition;
  while (isa_and_nonnull<Expr>(Choice))
    Choice = TU.Code.parent(Choice);
  const auto *If = dyn_cast_or_null<IfStmt>(Choice);
  auto HasBarrier = [&](const Stmt *Arm) {
    return llvm::any_of(Facts.Barriers, [&](const Divergence &Each) {
      return Each.KeepsWarpsWhole &&
             TU.encloses(Arm, Each.place()->getBeginLoc());
    });
  };
  return If && If->getElse() && HasBarrier(If->getThen()) &&
         HasBarrier(If->getElse());
}

class DivergentBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const ThreadFacts *Facts : TU.get<ThreadDependence>().cooperating())
      for (const Divergence &Seen : Facts->Barriers) {
        const auto &[Site, Condition, Through, KeepsWarpsWhole] = Seen;
        if ((KeepsWarpsWhole && isMatchedInBothArms(Condition, *Facts, TU)) ||
            !Reported.insert(Condition).second)
          continue;
        Report &Entry = report(
            Seen.place(),
            formatv("only some threads of the block reach {0}, because {1} "
                    "differs between them, so the kernel can hang or read "
                    "unfinished data",
                    Through ? "the barrier in " + quote(callOf(Through)->Callee)
                            : "this barrier",
                    TU.quote(Condition)));
        Entry.note(Condition->getBeginLoc(),
                   "the threads part here; keep the work under the condition, "
                   "and let every thread reach the barrier");
        if (Through)
          Entry.note(Site->getBeginLoc(), "the barrier is here");
      }
  }
};

} // namespace

extern const Rule DivergentBarrier{
    "cuda-divergent-barrier", Enabled::ByDefault, Fixes::None,
    "Only some threads of a block reach __syncthreads.",
    make<DivergentBarrierCheck>};

} // namespace clang::cudatidy
