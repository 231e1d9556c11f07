#include "checks/rules/kernels/launch/Refusals.h"
#include "checks/cuda/uses/KernelAttributes.h"
#include "checks/cuda/uses/StaticShared.h"

namespace clang::cudatidy {

/// What is wrong with the sizes along each axis, or nothing.
static std::string axisFault(const Extent &Sizes, ArrayRef<int64_t> Limits,
                             StringRef Whole, StringRef Parts) {
  for (const auto &[Axis, Size, Limit] : llvm::zip("xyz", Sizes, Limits)) {
    if (Size == 0)
      return formatv("the {0} has no {1}", Whole, Parts);
    if (Size > Limit)
      return formatv("the {0} has {1} {2} along {3}, but the limit is {4}",
                     Whole, *Size, Parts, Axis, Limit);
  }
  return {};
}

std::string blockFault(const Extent &Block, const FunctionDecl *Kernel,
                       const Unit &TU) {
  const std::optional<int64_t> Count = volumeOf(Block);
  if (Count > LargestBlock)
    return formatv("the block has {0} threads, but the limit is {1}", *Count,
                   LargestBlock);
  if (const auto Bound = launchBoundOf(Kernel, TU); Bound && Count > Bound)
    return formatv(
        "the block has {0} threads, but __launch_bounds__ allows {1}", *Count,
        *Bound);
  return axisFault(Block, BlockLimits, "block", "threads");
}

static std::string clusterFault(const LaunchUse &Use, Unit &TU) {
  constexpr int64_t PortableCluster = 8;
  const FunctionDecl *Kernel = Use.Site.Callee;
  Extent Cluster = extentOf(Use.Cluster);
  if (!Cluster[0])
    Cluster = declaredClusterOf(Kernel, TU);
  const Extent Grid = extentOf(Use.Grid);
  for (const auto &[Axis, Blocks, Size] : llvm::zip("xyz", Grid, Cluster))
    if (Blocks && Size > 0 && *Blocks % *Size != 0)
      return formatv("the grid's size along {0} is {1}, which is no multiple "
                     "of the cluster's {2}",
                     Axis, *Blocks, *Size);
  if (const auto Count = volumeOf(Cluster);
      Count > PortableCluster &&
      mostSetTo(KernelAttribute::NonPortableCluster, Kernel, TU) == 0)
    return formatv("a cluster of {0} blocks is more than the {1} that a kernel "
                   "gets without cudaFuncSetAttribute",
                   *Count, PortableCluster);
  return {};
}

static std::string sharedMemoryFault(const LaunchUse &Use, Unit &TU) {
  constexpr int64_t PlainLimit = 48L * 1024;
  const FunctionDecl *Kernel = Use.Site.Callee;
  const int64_t Dynamic = Use.SharedBytes.value_or(0).constant().value_or(0);
  if (Dynamic <= 0)
    return {};
  // With more than the limit it would not compile, so some is optimised away.
  int64_t Static = TU.get<StaticShared>().bytesOf(Kernel);
  if (Static > PlainLimit)
    Static = 0;
  if (Dynamic <= PlainLimit - Static)
    return {};
  const std::optional<int64_t> Allowed =
      mostSetTo(KernelAttribute::DynamicSharedBytes, Kernel, TU);
  if (!Allowed || Dynamic <= *Allowed)
    return {};
  if (*Allowed > 0)
    return formatv("{0} bytes of dynamic shared memory are more than the {1} "
                   "that cudaFuncSetAttribute allows",
                   Dynamic, *Allowed);
  return formatv(
      "{0} bytes of shared memory are more than the {1} that a "
      "kernel gets without cudaFuncSetAttribute",
      Static > 0 ? formatv("{0} static and {1} dynamic", Static, Dynamic).str()
                 : std::to_string(Dynamic),
      PlainLimit);
}

/// Whether a kernel's own body waits for the grid, whatever it is given.
static bool alwaysWaitsForGrid(const FunctionDecl *Kernel, const Unit &TU) {
  const FunctionDecl *Body = Kernel->getDefinition();
  for (const Stmt *Node :
       Body ? TU.Code.statementsOf(Body) : ArrayRef<const Stmt *>()) {
    if (isa<ReturnStmt>(Node))
      return false;
    const std::optional<Call> Site = callOf(Node);
    const Expr *Group = !Site          ? nullptr
                        : Site->Object ? Site->Object
                                       : Site->argument(0);
    if (Group && nameOf(Site->Callee) == "sync" &&
        !TU.isUsers(Site->Callee->getLocation()) &&
        nameOf(asWritten(Group)->getType()->getAsCXXRecordDecl()) ==
            "grid_group" &&
        TU.Code.writtenParent(Node) == Body->getBody())
      return true;
  }
  return false;
}

std::string refusalOf(const LaunchUse &Use, Unit &TU) {
  std::string Found = blockFault(extentOf(Use.Block), Use.Site.Callee, TU);
  if (Found.empty())
    Found = axisFault(extentOf(Use.Grid), GridLimits, "grid", "blocks");
  if (Found.empty())
    Found = clusterFault(Use, TU);
  if (Found.empty() && Use.Site.HasChevrons &&
      alwaysWaitsForGrid(Use.Site.Callee, TU))
    Found = "a wait for the whole grid needs cudaLaunchCooperativeKernel";
  return Found.empty() ? sharedMemoryFault(Use, TU) : Found;
}

} // namespace clang::cudatidy
