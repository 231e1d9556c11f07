#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/calls/Calls.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

std::optional<Coordinate::Of> coordinatesIn(const Expr *Object) {
  static constexpr std::array<StringRef, 4> Classes{
      "__cuda_builtin_threadIdx_t", "__cuda_builtin_blockIdx_t",
      "__cuda_builtin_blockDim_t", "__cuda_builtin_gridDim_t"};
  const auto *Class =
      llvm::find(Classes, nameOf(Object->getType()->getAsCXXRecordDecl()));
  if (Class == Classes.end())
    return std::nullopt;
  return static_cast<Coordinate::Of>(Class - Classes.begin());
}

std::optional<Coordinate> coordinateOf(const Expr *Value) {
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(Value);
  const auto *Property =
      Pseudo ? dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm())
             : nullptr;
  const auto Is =
      Property ? coordinatesIn(Property->getBaseExpr()) : std::nullopt;
  if (!Is)
    return std::nullopt;
  return Coordinate{
      *Is, static_cast<unsigned>(nameOf(Property->getPropertyDecl())[0] - 'x')};
}

Intrinsic intrinsicOf(const Call &Site, const Unit &TU) {
  const StringRef Name = nameOf(Site.Callee);
  if (Name.starts_with("__syncthreads"))
    return Intrinsic::Barrier;
  if (TU.isUsers(Site.Callee->getLocation()) && !Site.Callee->getBuiltinID())
    return Intrinsic::None;
  if (Name == "__syncwarp" ||
      (Name.starts_with("__") && Name.ends_with("_sync") &&
       !Name.contains("barrier") && !Site.Arguments.empty()))
    return Intrinsic::MaskedWarp;
  if (Name.starts_with("atomic") && !Site.Object && !Site.Arguments.empty())
    return Intrinsic::Atomic;
  return Intrinsic::None;
}

bool isSharedVariable(const ValueDecl *Variable) {
  return Variable && Variable->hasAttr<CUDASharedAttr>();
}

std::optional<int64_t> launchBoundOf(const FunctionDecl *Kernel,
                                     const Unit &TU) {
  const auto *Bounds =
      Kernel->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  const auto Most =
      Bounds ? constantOf(Bounds->getMaxThreads(), TU) : std::nullopt;
  return Most > 0 ? Most : std::nullopt;
}

} // namespace clang::cudatidy
