#include "checks/analysis/ThreadDependence.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

bool isWithin(const Stmt *Node, const Stmt *Outer, const Unit &TU) {
  while (Node && Node != Outer)
    Node = TU.Code.parent(Node);
  return Node != nullptr;
}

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
             isWithin(Each.Through ? Each.Through : Each.Site, Arm, TU);
    });
  };
  return If && HasBarrier(If->getThen()) && HasBarrier(If->getElse());
}

class DivergentBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const ThreadFacts *Facts : TU.get<ThreadDependence>().cooperating())
      for (const auto &[Site, Condition, Through, KeepsWarpsWhole] :
           Facts->Barriers) {
        const Expr *Where = Through ? Through : Site;
        if ((KeepsWarpsWhole && isMatchedInBothArms(Condition, *Facts, TU)) ||
            !Reported.insert(Where).second)
          continue;
        Report &Entry = report(
            Where,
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
