#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/calls/Calls.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

static StringRef classNameOf(const Expr *Object) {
  return nameOf(Object->getType()->getAsCXXRecordDecl());
}

std::optional<Coordinate> coordinateOf(const Expr *Value) {
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(Value);
  const auto *Property =
      Pseudo ? dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm())
             : nullptr;
  if (!Property)
    return std::nullopt;
  static constexpr std::array<StringRef, 4> Classes{
      "__cuda_builtin_threadIdx_t", "__cuda_builtin_blockIdx_t",
      "__cuda_builtin_blockDim_t", "__cuda_builtin_gridDim_t"};
  const auto *Class = llvm::find(Classes, classNameOf(Property->getBaseExpr()));
  if (Class == Classes.end())
    return std::nullopt;
  return Coordinate{
      static_cast<Coordinate::Of>(Class - Classes.begin()),
      static_cast<unsigned>(nameOf(Property->getPropertyDecl())[0] - 'x')};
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
  const Expr *Group = Site.Object ? Site.Object : Site.argument(0);
  if (!Group || classNameOf(Group->IgnoreParenImpCasts()) != "thread_block")
    return Intrinsic::None;
  return Name == "sync"          ? Intrinsic::Barrier
         : Name == "thread_rank" ? Intrinsic::BlockRank
                                 : Intrinsic::None;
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

/// The variable from which an address is computed.
static const ValueDecl *baseOf(const Expr *Address, const Unit &TU) {
  constexpr int Deepest = 8;
  for (int Depth = 0; Depth < Deepest; ++Depth) {
    if (Address->getType()->isPointerType())
      Address = definingValue(Address, TU);
    const auto *Unary = dyn_cast<UnaryOperator>(Address);
    const auto *Sum = dyn_cast<BinaryOperator>(Address);
    const Expr *Inner = Unary ? Unary->getSubExpr()
                        : Sum ? Sum->getLHS()
                              : subscriptOf(Address).Base;
    if (!Inner)
      break;
    Address = withoutCasts(Inner);
  }
  return variableOf(Address);
}

bool seedsCompareAndSwap(const Expr *Load, const Unit &TU) {
  return llvm::any_of(
      TU.Code.statementsOf(TU.Code.function(Load)), [&](const Stmt *Node) {
        const std::optional<Call> Site = callOf(Node);
        return Site && intrinsicOf(*Site, TU) == Intrinsic::Atomic &&
               Site->Arguments.size() == 3 && baseOf(Load, TU) &&
               baseOf(Site->Arguments[0], TU) == baseOf(Load, TU);
      });
}

} // namespace clang::cudatidy
