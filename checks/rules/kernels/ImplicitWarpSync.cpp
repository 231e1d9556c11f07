#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

class ImplicitWarpSyncCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const KernelFault *Seen :
         TU.get<Kernels>().faults({FaultKind::ImplicitWarpSync}))
      report(Seen->node(),
             formatv("lanes of a warp pass data through {0} with no __syncwarp "
                     "in between, but they need not run in step",
                     Seen->buffer()))
          .note(Seen->other()->getBeginLoc(),
                formatv("{0} {1} here what {2} then {3}", Seen->actor(1),
                        Seen->Actors[1].Writes ? "writes" : "reads",
                        Seen->actor(0),
                        Seen->Actors[0].Writes ? "writes" : "reads"))
          .witness(*Seen);
  }
};

} // namespace

extern const Rule ImplicitWarpSync{
    "cuda-implicit-warp-sync", Enabled::OptIn, Fixes::None,
    "Lanes exchange data through memory with no __syncwarp.",
    make<ImplicitWarpSyncCheck>};

} // namespace clang::cudatidy
