#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

Claim fixFor(Unit &TU, const KernelFault &Seen, const Expr *Where) {
  Editor Edits(TU, "wait for the block first");
  const Stmt *Between = Seen.statement(Seen.Between);
  if (!Between)
    return Edits
        .decline(Where->getBeginLoc(),
                 "there is no place between the two that every thread reaches")
        .finish();
  // A helper may have other callers, which not all threads reach. In a sample,
  // all may reach what only some do with other sizes.
  if (!isKernel(TU.Code.function(Between)) || Seen.IsSampled)
    Edits.guess();
  return Edits.addLineBefore(Between, "__syncthreads();")
      .groupAt(Between)
      .finish();
}

class MissingBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const KernelFault *Seen :
         TU.get<Kernels>().faults({FaultKind::MissingBarrier})) {
      // An accessor is not at fault, but the code that calls it.
      const Expr *Through =
          Seen->Between ? Seen->Code->callTo(Seen->At, Seen->Between) : nullptr;
      const Expr *Where = Through ? Through : Seen->node();
      if (!Reported.insert(Where).second)
        continue;
      const bool Writes = Seen->Actors[0].Writes;
      const bool Wrote = Seen->Actors[1].Writes;
      Report &Entry = report(
          Where,
          formatv("{0} is {1} here while another thread may still be "
                  "{2} it, because no {3} lies between the two",
                  Seen->buffer(), Writes ? "written" : "read",
                  Wrote ? "writing" : "reading",
                  Seen->IsAboutWarps ? "barrier or __syncwarp" : "barrier"));
      Entry
          .note(Seen->other()->getBeginLoc(),
                formatv("{0}{1} {2} here what {3} then {4}",
                        Seen->circumstances(), Seen->actor(1),
                        Wrote ? "writes" : "reads", Seen->actor(0),
                        Writes ? "writes" : "reads"))
          .witness(*Seen)
          .fix(fixFor(TU, *Seen, Where));
    }
  }
};

} // namespace

extern const Rule MissingBarrier{
    "cuda-missing-barrier", Enabled::ByDefault, Fixes::Safe,
    "Two threads of a block use the same memory with no barrier in between.",
    make<MissingBarrierCheck>};

} // namespace clang::cudatidy
