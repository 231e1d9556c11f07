#include "checks/cuda/uses/KernelAttributes.h"
#include "checks/core/Mentions.h"
#include "checks/core/linking/Elsewhere.h"
#include "checks/cuda/calls/Calls.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

/// Whether code that is not in the AST, such as another file, may name it.
static bool hasUnseenMentions(const FunctionDecl *Kernel, Unit &TU) {
  const FunctionDecl *Written = patternOf(Kernel);
  if (!Written->hasBody() ||
      (Kernel->isExternallyVisible() &&
       llvm::any_of(Written->redecls(), [&](const Decl *Each) {
         return !TU.Sources.isInMainFile(Each->getLocation());
       })))
    return true;
  llvm::SmallPtrSet<const RawToken *, 4> Seen;
  auto See = [&](SourceLocation Loc) {
    Seen.insert(TU.Raw.at(TU.Sources.getSpellingLoc(Loc)));
  };
  for (const FunctionDecl *Each : Written->redecls())
    See(Each->getLocation());
  for (const Launch *Start : TU.get<Calls>().launchesOf(Kernel))
    See(Start->Name->getExprLoc());
  for (const Expr *Use : TU.Code.references(Kernel))
    See(Use->getExprLoc());
  // Each instance of a template has attributes of its own.
  if (const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate())
    for (const FunctionDecl *Instance : Template->specializations())
      for (const Expr *Use : TU.Code.references(Instance))
        See(Use->getExprLoc());
  return llvm::any_of(allMentions(TU, Written), [&](const RawToken *Name) {
    return !Seen.contains(Name);
  });
}

/// The call that a function's name or address goes straight into.
static std::optional<Call> callTaking(const Stmt *Name, const Unit &TU) {
  do
    Name = TU.Code.parent(Name);
  while (isa_and_nonnull<ParenExpr, CastExpr, UnaryOperator,
                         MaterializeTemporaryExpr>(Name));
  return callOf(Name);
}

static bool setsNoLimit(StringRef Api) {
  return llvm::is_contained(
      {"cudaFuncGetAttributes", "cudaFuncGetName", "cudaFuncSetCacheConfig",
       "cudaFuncSetSharedMemConfig",
       "cudaOccupancyAvailableDynamicSMemPerBlock",
       "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
       "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
       "cudaOccupancyMaxActiveClusters", "cudaOccupancyMaxPotentialBlockSize",
       "cudaOccupancyMaxPotentialClusterSize"},
      Api);
}

std::optional<int64_t> mostSetTo(KernelAttribute Wanted,
                                 const FunctionDecl *Kernel, Unit &TU) {
  if (TU.get<Elsewhere>().standIn(Kernel) || hasUnseenMentions(Kernel, TU))
    return std::nullopt;
  int64_t Most = 0;
  for (const Expr *Use : TU.Code.references(Kernel)) {
    const std::optional<Call> Site = callTaking(Use, TU);
    const std::optional<Launch> Start =
        Site ? launchOf(Site->Node, TU) : std::nullopt;
    if (Start && Start->Name == Use)
      continue;
    if (!Site || TU.isUsers(Site->Callee->getLocation()))
      return std::nullopt;
    if (setsNoLimit(nameOf(Site->Callee)))
      continue;
    if (nameOf(Site->Callee) != "cudaFuncSetAttribute" || !Site->argument(2))
      return std::nullopt;
    const std::optional<int64_t> Which = constantOf(Site->argument(1), TU);
    if (Which && Which != llvm::to_underlying(Wanted))
      continue;
    const std::optional<int64_t> Given = constantOf(Site->argument(2), TU);
    if (!Which || !Given)
      return std::nullopt;
    Most = std::max(Most, *Given);
  }
  return Most;
}

std::array<std::optional<int64_t>, 3>
declaredClusterOf(const FunctionDecl *Kernel, const Unit &TU) {
  const auto *Sizes =
      Kernel->getMostRecentDecl()->getAttr<CUDAClusterDimsAttr>();
  if (!Sizes || !Sizes->getX())
    return {};
  auto Read = [&](const Expr *Size) { return Size ? constantOf(Size, TU) : 1; };
  return {Read(Sizes->getX()), Read(Sizes->getY()), Read(Sizes->getZ())};
}

} // namespace clang::cudatidy
