#include "checks/cuda/calls/Effects.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

namespace clang::cudatidy {

/// The library's functions that only look, though they are not const.
static bool onlyLooks(StringRef Name) {
  return isQuery(memberUseOf(Name)) ||
         llvm::is_contained(
             {"abs", "addressof", "c_str", "device_pointer_cast", "distance",
              "forward", "get", "make_counting_iterator",
              "make_transform_iterator", "make_tuple", "make_zip_iterator",
              "max", "min", "move", "on", "raw_pointer_cast"},
             Name);
}

static SideEffect effectOfLibraryCall(const Call &Site, ASTContext &AST) {
  const FunctionDecl *Callee = Site.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const OverloadedOperatorKind Operator = Callee->getOverloadedOperator();
  if ((Operator == OO_LessLess && (isInStd(Callee) || isInThrust(Callee))) ||
      llvm::is_contained({"printf", "fprintf", "puts"}, nameOf(Callee)))
    return SideEffect::Output;
  const unsigned Builtin = Callee->getBuiltinID();
  const bool Assigns =
      CXXOperatorCallExpr::isAssignmentOp(Operator) ||
      llvm::is_contained(
          {OO_PlusPlus, OO_MinusMinus, OO_GreaterGreater, OO_Call}, Operator);
  const bool Looks =
      Operator != OO_None || (Method && Method->isConst()) ||
      Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>() ||
      (Builtin && AST.BuiltinInfo.isConstWithoutErrnoAndExceptions(Builtin)) ||
      Callee == AST.getcudaConfigureCallDecl() || onlyLooks(nameOf(Callee));
  return Looks && !Assigns ? SideEffect::None : SideEffect::Any;
}

namespace {
class EffectWalk {
public:
  explicit EffectWalk(Unit &TU) : TU(TU) {}

  /// Within a callee, what only its own variables see does not count.
  SideEffect of(const Stmt *Node, const FunctionDecl *Callee) {
    if (!Node ||
        isa<UnaryExprOrTypeTraitExpr, LambdaExpr, PseudoObjectExpr>(Node))
      return SideEffect::None;
    SideEffect Worst = ownEffectOf(Node, Callee);
    for (const Stmt *Child : Node->children())
      if (Worst != SideEffect::Any)
        Worst = std::max(Worst, of(Child, Callee));
    return Worst;
  }

  SideEffect ofCalling(const FunctionDecl *Function) {
    const FunctionDecl *Body = Function->getDefinition();
    if (Function->isTrivial())
      return SideEffect::None;
    if (!Body || !Body->getBody() || isKernel(Body) ||
        Body->isVirtualAsWritten())
      return SideEffect::Any;
    if (const auto [Entry, IsNew] = Known.try_emplace(Body, SideEffect::Any);
        !IsNew)
      return Entry->second;
    const SideEffect Found = of(Body->getBody(), Body);
    return Known[Body] = Found;
  }

private:
  static bool isOwn(const Expr *Place, const FunctionDecl *Callee) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Place));
    return Variable && Variable->hasLocalStorage() &&
           Variable->getDeclContext() == Callee &&
           !Variable->getType()->isReferenceType();
  }

  SideEffect ownEffectOf(const Stmt *Node, const FunctionDecl *Callee) {
    if (const std::optional<Call> Site = callOf(Node))
      return TU.isUsers(Site->Callee->getLocation()) &&
                     !Site->Callee->getBuiltinID()
                 ? ofCalling(Site->Callee)
                 : effectOfLibraryCall(*Site, TU.AST);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Node);
        Made && TU.isUsers(Made->getConstructor()->getLocation()))
      return ofCalling(Made->getConstructor());
    const auto *Step = dyn_cast<UnaryOperator>(Node);
    const auto *Store = dyn_cast<BinaryOperator>(Node);
    const auto *Load = dyn_cast<ImplicitCastExpr>(Node);
    const bool Acts =
        (Step && Step->isIncrementDecrementOp() &&
         !isOwn(Step->getSubExpr(), Callee)) ||
        (Store && Store->isAssignmentOp() && !isOwn(Store->getLHS(), Callee)) ||
        (Load && Load->getSubExpr()->getType().isVolatileQualified()) ||
        isa<CallExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, AsmStmt>(Node) ||
        (!Callee && isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(Node));
    return Acts ? SideEffect::Any : SideEffect::None;
  }

  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, SideEffect> Known;
};
} // namespace

SideEffect sideEffectOf(const Stmt *Node, Unit &TU) {
  return TU.get<EffectWalk>().of(Node, nullptr);
}

bool mayDisturb(TokenSpan Code, TokenSpan Watched, Unit &TU) {
  auto IsWatched = [&](const RawToken &Token) {
    return Token.isWord() && !Token.isQualified() &&
           llvm::any_of(Watched, [&](const RawToken &Each) {
             return Each.is(Token.Text);
           });
  };
  return llvm::any_of(Code, [&](const RawToken &Token) {
    if (IsWatched(Token) && isChanged({&Token, &Token}))
      return true;
    const RawToken *Open = &Token + 1;
    if (!Token.isWord() || !Open->is("(") || !Open->Partner)
      return false;
    bool IsUsers = false;
    for (const FunctionDecl *Each :
         TU.Code.declared<FunctionDecl>(Token.Text)) {
      if (TU.get<EffectWalk>().ofCalling(Each) == SideEffect::Any)
        return true;
      IsUsers = true;
    }
    // A library's function or a macro can change only what it is given.
    return !IsUsers && !onlyLooks(Token.Text) &&
           (IsWatched((&Token)[Token.isQualified() ? -2 : 0]) ||
            llvm::any_of(itemsIn(Open), [&](TokenSpan Item) {
              return IsWatched(*Item.Last) &&
                     (Item.First == Item.Last || Item.Last[-1].is("&"));
            }));
  });
}

namespace {
struct StreamUsers {
  explicit StreamUsers(Unit &TU) {
    for (const Expr *Value : TU.Code.all<Expr>())
      if (variableOf(Value) && isStreamType(Value->getType()))
        Functions.insert(TU.Code.function(Value));
  }

  llvm::SmallPtrSet<const FunctionDecl *, 8> Functions;
};
} // namespace

bool usesStreams(const FunctionDecl *Function, Unit &TU) {
  return Function && TU.get<StreamUsers>().Functions.contains(Function);
}

} // namespace clang::cudatidy
