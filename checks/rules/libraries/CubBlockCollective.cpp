#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {
namespace {

/// Whether only some threads, or only some launches, may get to a node.
bool isInBranch(const Stmt *Node, const Unit &TU) {
  const FunctionDecl *Function = TU.Code.function(Node);
  for (const Stmt *Outer = Node; Outer; Outer = TU.Code.parent(Outer))
    if (isa<IfStmt, SwitchStmt, ConditionalOperator, LambdaExpr>(Outer))
      return true;
  return !Function ||
         llvm::any_of(TU.Code.statementsOf(Function), [&](const Stmt *Each) {
           return isa<ReturnStmt, BreakStmt, ContinueStmt>(Each) &&
                  TU.Sources.isBeforeInTranslationUnit(Each->getBeginLoc(),
                                                       Node->getBeginLoc());
         });
}

/// Whether a call is told how many of the threads take part.
bool takesCount(const Collective &Made, Unit &TU) {
  return llvm::any_of(TU.get<Calls>().All, [&](const Call &Site) {
    return Site.Callee->getDeclContext() == Made.Class &&
           TU.Code.owner(Site.Node) == TU.Code.owner(Made.Node) &&
           llvm::any_of(Site.Callee->parameters(), [](const ParmVarDecl *Each) {
             return llvm::is_contained({"num_valid", "valid_items"},
                                       nameOf(Each));
           });
  });
}

bool isUsedInBranch(const Collective &Made, Unit &TU) {
  return llvm::any_of(TU.get<Calls>().All, [&](const Call &Site) {
    return Site.Callee->getDeclContext() == Made.Class &&
           TU.Code.owner(Site.Node) == TU.Code.owner(Made.Node) &&
           isInBranch(Site.Node, TU);
  });
}

const Collective *misfitOf(const LaunchUse &Start, Unit &TU) {
  const Extent Block = extentOf(Start.Block);
  if (!volumeOf(Block) || Start.IsGuarded)
    return nullptr;
  for (const Collective &Each : TU.get<Collectives>().All) {
    if (!declaresSameEntity(TU.Code.function(Each.Node), Start.Site.Callee) ||
        llvm::equal(Block, Each.Shape))
      continue;
    // A warp that uses shuffles has no storage to speak of.
    if (Each.IsOfWarp) {
      if (Each.Storage && isSharedVariable(variableOf(Each.Storage)) &&
          sizeOf(Each.Storage->getType(), TU.AST) > 1 &&
          volumeOf(Block) > Each.Shape[0] && !isInBranch(Each.Node, TU) &&
          !isUsedInBranch(Each, TU))
        return &Each;
      continue;
    }
    // With storage for each row of threads, each row may be a group of its own.
    const bool MayBePerRow =
        Block[0] == Each.Shape[0] && Each.Storage && !variableOf(Each.Storage);
    const bool IsPartial = Block[0] < Each.Shape[0] &&
                           Block[1] == Each.Shape[1] &&
                           Block[2] == Each.Shape[2] && takesCount(Each, TU);
    if (!MayBePerRow && !IsPartial && !isInBranch(Each.Node, TU))
      return &Each;
  }
  return nullptr;
}

/// The store or the atomic that a value goes into, by way of arithmetic.
const Expr *storeOf(const Expr *Use, const Unit &TU) {
  for (const Expr *Inner = Use;;) {
    const auto *Outer = dyn_cast_or_null<Expr>(TU.Code.parent(Inner));
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Outer);
    if (Binary && Binary->isAssignmentOp())
      return isa<ArraySubscriptExpr, UnaryOperator>(asWritten(Binary->getLHS()))
                 ? Binary
                 : nullptr;
    if (const std::optional<Call> Site = callOf(Outer))
      return intrinsicOf(*Site, TU) == Intrinsic::Atomic ? Outer : nullptr;
    if (!isa_and_nonnull<CastExpr, ParenExpr>(Outer) &&
        !(Binary && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())))
      return nullptr;
    Inner = Outer;
  }
}

StringRef classOf(const Call &Site) {
  return nameOf(dyn_cast<CXXRecordDecl>(Site.Callee->getDeclContext()));
}

std::string spellShape(const Extent &Sizes) {
  return formatv("{0} x {1} x {2}", *Sizes[0], *Sizes[1], *Sizes[2]);
}

class CubBlockCollectiveCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    if (TU.get<Collectives>().All.empty())
      return;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Launches,
                [&](const LaunchUse &Start) { return misfitOf(Start, TU); })) {
      const Collective &Made = *misfitOf(Found.Seen, TU);
      report(Found.Where,
             formatv(Made.IsOfWarp
                         ? "{0} is launched with {1} threads, but its cub::{2} "
                           "has storage for one warp of {3}"
                         : "{0} is launched with {1} threads, but its cub::{2} "
                           "is made for {3}",
                     quote(Found.Seen.Site.Callee),
                     spellShape(extentOf(Found.Seen.Block)), nameOf(Made.Class),
                     Made.IsOfWarp ? std::to_string(Made.Shape[0])
                                   : spellShape({Made.Shape[0], Made.Shape[1],
                                                 Made.Shape[2]})))
          .note(Made.Node->getBeginLoc(), "it is used here")
          .notes(traceCalls(TU, Found.Seen, Found.Where).Notes);
    }
    for (const Call &Site : TU.get<Calls>().All)
      if (Site.Object && isInCub(Site.Callee) &&
          !Site.Node->getType()->isVoidType() &&
          llvm::is_contained({"BlockReduce", "WarpReduce"}, classOf(Site)))
        inspectResult(TU, Site);
  }

  void inspectResult(Unit &TU, const Call &Site) {
    const VarDecl *Result = TU.Code.initialized(Site.Node);
    if (!Result || !isOnlyRead(Result, TU))
      return;
    for (const Expr *Use : TU.Code.references(Result))
      if (const Expr *Store = storeOf(Use, TU);
          Store && !isInBranch(Store, TU)) {
        report(Use, formatv("every thread uses {0}, but only {1} 0 has the "
                            "result of cub::{2}",
                            quote(Result),
                            classOf(Site) == "WarpReduce" ? "lane" : "thread",
                            classOf(Site)))
            .note(
                Site.Node->getBeginLoc(),
                classOf(Site) == "WarpReduce"
                    ? "hand it to the other lanes with __shfl_sync"
                    : "have thread 0 store this in shared memory, and read it "
                      "after a barrier");
        return;
      }
  }
};

} // namespace

extern const Rule CubBlockCollective{
    "cuda-cub-block-collective", Enabled::ByDefault, Fixes::None,
    "A CUB collective does not fit its launch, or its result is misread.",
    make<CubBlockCollectiveCheck>};

} // namespace clang::cudatidy
