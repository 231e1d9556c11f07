#include "checks/cuda/uses/StaticShared.h"
#include "checks/core/Sides.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

/// Whether the compiler may find that a condition has the given outcome.
static bool mayFoldTo(bool Outcome, const Expr *Test, const Unit &TU) {
  if (!Test)
    return false;
  if (const std::optional<int64_t> Known = constantOf(Test, TU))
    return (*Known != 0) == Outcome;
  if (const auto *Both = dyn_cast<BinaryOperator>(asWritten(Test));
      Both && Both->isLogicalOp())
    return mayFoldTo(Outcome, Both->getLHS(), TU) ||
           mayFoldTo(Outcome, Both->getRHS(), TU);
  // A helper is inlined, and its arguments may be constants.
  const SmallVector<const Stmt *> Parts = nodesIn(Test);
  return !isKernel(TU.Code.function(Test)) &&
         llvm::all_of(Parts, [&](const Stmt *Part) {
           const auto *Name = dyn_cast<DeclRefExpr>(Part);
           return !Name || isa<ParmVarDecl>(Name->getDecl()) ||
                  constantOf(Name, TU);
         });
}

static bool mayAlwaysReturn(const Stmt *Node, const Unit &TU) {
  const auto *Branch = dyn_cast<IfStmt>(Node);
  return Branch && Branch->getThen() &&
         mayFoldTo(true, Branch->getCond(), TU) &&
         llvm::any_of(nodesIn(Branch->getThen()), llvm::IsaPred<ReturnStmt>);
}

static bool mayBeDeadCode(const Stmt *Node, const Unit &TU) {
  for (; const Stmt *Parent = TU.Code.parent(Node); Node = Parent) {
    const auto *Branch = dyn_cast<IfStmt>(Parent);
    const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
    const auto *Switch = dyn_cast<SwitchStmt>(Parent);
    const Expr *Test = Branch   ? Branch->getCond()
                       : Choice ? Choice->getCond()
                                : nullptr;
    const Stmt *Otherwise = Branch   ? Branch->getElse()
                            : Choice ? Choice->getFalseExpr()
                                     : nullptr;
    if (isa<UnaryExprOrTypeTraitExpr>(Parent) ||
        (Node != Test && mayFoldTo(Node == Otherwise, Test, TU)) ||
        (Switch && (mayFoldTo(true, Switch->getCond(), TU) ||
                    mayFoldTo(false, Switch->getCond(), TU))))
      return true;
    if (const auto *Block = dyn_cast<CompoundStmt>(Parent);
        Block &&
        std::any_of(
            Block->body_begin(), llvm::find(Block->body(), Node),
            [&](const Stmt *Earlier) { return mayAlwaysReturn(Earlier, TU); }))
      return true;
  }
  return false;
}

/// Whether a use of a variable only stores to it, or discards it.
static bool readsNothing(const Expr *Use, const Unit &TU) {
  const Stmt *Parent = TU.Code.writtenParent(Use);
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Parent))
    return asWritten(Element->getBase()) == Use && readsNothing(Element, TU);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Parent))
    return isa<FieldDecl>(Member->getMemberDecl()) && readsNothing(Member, TU);
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(Parent))
    return Cast->getType()->isVoidType();
  const auto *Store = dyn_cast_or_null<BinaryOperator>(Parent);
  return Store && Store->getOpcode() == BO_Assign &&
         asWritten(Store->getLHS()) == Use;
}

int64_t StaticShared::bytesOf(const FunctionDecl *Kernel) {
  const auto [Entry, IsNew] = Known.try_emplace(Kernel);
  if (!IsNew)
    return Entry->second;
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  for (SmallVector<const FunctionDecl *> Pending{Kernel}; !Pending.empty();) {
    const FunctionDecl *Function = Pending.pop_back_val()->getDefinition();
    if (!Function || !Seen.insert(Function).second ||
        !TU.isUsers(Function->getLocation()) ||
        !TU.get<Sides>().isParsedFor(Side::Device, Function))
      continue;
    for (const Stmt *Node : TU.Code.statementsOf(Function)) {
      if (const std::optional<Call> Site = callOf(Node);
          Site && !isKernel(Site->Callee) &&
          TU.isUsers(Site->Callee->getLocation()) && !mayBeDeadCode(Node, TU))
        Pending.push_back(Site->Callee);
      const auto *Name = dyn_cast<DeclRefExpr>(Node);
      const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (isSharedVariable(Variable) && !Variable->hasExternalStorage() &&
          !Variable->isInvalidDecl() && !Seen.contains(Variable) &&
          !readsNothing(Name, TU) && !mayBeDeadCode(Name, TU)) {
        Seen.insert(Variable);
        Entry->second += TU.AST.getTypeSizeInCharsIfKnown(Variable->getType())
                             .value_or(CharUnits::Zero())
                             .getQuantity();
      }
    }
  }
  return Entry->second;
}

} // namespace clang::cudatidy
