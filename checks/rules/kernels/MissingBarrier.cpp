#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

Claim fixFor(Unit &TU, const Race &Seen) {
  Editor Edits(TU, "wait for the block first");
  if (!Seen.Between)
    return Edits
        .decline(Seen.Second.Node->getBeginLoc(),
                 "there is no place between the two that every thread reaches")
        .finish();
  // A helper may have other callers, which not all threads reach.
  if (!isKernel(TU.Code.function(Seen.Between)))
    Edits.guess();
  return Edits.addLineBefore(Seen.Between, "__syncthreads();")
      .groupAt(Seen.Between)
      .finish();
}

class MissingBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const ThreadFacts *Facts : TU.get<ThreadDependence>().cooperating())
      for (const Race &Seen : Facts->Races)
        if (Reported.insert(Seen.Second.Node).second)
          report(Seen.Second.Node,
                 formatv("{0} is {1} here while another thread may still be "
                         "{2} it, because no barrier lies between the two",
                         quote(Seen.Variable),
                         Seen.Second.Writes ? "written" : "read",
                         Seen.First.Writes ? "writing" : "reading"))
              .note(Seen.First.Node->getBeginLoc(),
                    formatv("thread {0} {1} here what thread {2} then {3}",
                            Seen.First.Thread,
                            Seen.First.Writes ? "writes" : "reads",
                            Seen.Second.Thread,
                            Seen.Second.Writes ? "writes" : "reads"))
              .fix(fixFor(TU, Seen));
  }
};

} // namespace

extern const Rule MissingBarrier{
    "cuda-missing-barrier", Enabled::OptIn, Fixes::Safe,
    "Two threads use the same shared memory with no barrier in between.",
    make<MissingBarrierCheck>};

} // namespace clang::cudatidy
