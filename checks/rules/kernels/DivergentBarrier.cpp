#include "checks/analysis/ThreadDependence.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

class DivergentBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const ThreadFacts *Facts : TU.get<ThreadDependence>().cooperating())
      for (const auto &[Site, Condition, Through] : Facts->Barriers) {
        const Expr *Where = Through ? Through : Site;
        if (!Reported.insert(Where).second)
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
