#include "checks/cuda/uses/VectorReads.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/StmtCXX.h"

namespace clang::cudatidy {

namespace {
/// Follows a vector, and the iterators and proxies that come from it.
class VectorReads {
public:
  explicit VectorReads(Unit &TU) : TU(TU) {}

  bool only(const VarDecl *Variable) {
    return !Visited.insert(Variable).second ||
           llvm::all_of(TU.Code.references(Variable),
                        [&](const Expr *Use) { return only(Use); });
  }

private:
  bool only(const Expr *Value) {
    const QualType Type = Value->getType();
    const bool IsProxy = !proxiedElement(Type).isNull();
    if (Type->isArithmeticType() && Value->isPRValue())
      return true;
    if (IsProxy && isWrittenTo(Value, TU))
      return false;
    if (const VarDecl *Variable = TU.Code.initialized(Value))
      return onlyThrough(Variable, Type);
    const Stmt *Parent = TU.Code.writtenParent(Value);
    if (isa_and_nonnull<MemberExpr>(Parent))
      Parent = TU.Code.parent(Parent);
    if (!Parent || isa<RecoveryExpr, LambdaExpr>(Parent))
      return false;
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Parent);
        Loop && asWritten(Loop->getRangeInit()) == asWritten(Value))
      return proxiedElement(Loop->getLoopVariable()->getType()).isNull() ||
             only(Loop->getLoopVariable());
    if (const auto Site = callOf(Parent))
      return onlyIn(*Site, Value);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Parent))
      return IsProxy || isCopyToOtherType(Made->getType(), Type);
    return IsProxy || !isa<Expr, ReturnStmt>(Parent);
  }

  /// A copy of the same type marks a sink, which should move and not refer.
  static bool isCopyToOtherType(QualType Target, QualType Source) {
    return containerOf(Target) &&
           !ASTContext::hasSameUnqualifiedType(Target, Source);
  }

  bool onlyThrough(const VarDecl *Variable, QualType Given) {
    const QualType Type = Variable->getType();
    if (containerOf(Type) && !Type->isReferenceType())
      return isCopyToOtherType(Type, Given);
    if (Type->isPointerType() && Type->getPointeeType().isConstQualified())
      return true;
    if (!proxiedElement(Given).isNull() && proxiedElement(Type).isNull())
      return true;
    return Type->getContainedAutoType() && only(Variable);
  }

  bool onlyIn(const Call &Site, const Expr *Value) {
    const StringRef Name = nameOf(Site.Callee);
    const size_t Index =
        llvm::find_if(Site.Arguments,
                      [&](const Expr *Each) {
                        return asWritten(Each) == asWritten(Value);
                      }) -
        Site.Arguments.begin();
    const bool IsProxy = !proxiedElement(Value->getType()).isNull();
    if (const auto Algorithm = algorithmCallOf(Site); Algorithm && !IsProxy) {
      size_t Slot = Index - (Algorithm->Policy ? 1 : 0);
      if (Algorithm->operand(Slot) == Operand::Last)
        --Slot;
      return llvm::is_contained(
                 {Operand::First, Operand::Input, Operand::Lookup},
                 Algorithm->operand(Slot)) &&
             (!Algorithm->has(Algorithm::ReturnsInput) || only(Site.Node));
    }
    const bool IsLibrary = !TU.isUsers(Site.Callee->getLocation());
    const OverloadedOperatorKind Operator =
        Site.Callee->getOverloadedOperator();
    if (IsLibrary && Operator != OO_Equal &&
        (IsProxy ? Operator == OO_Amp
                 : Operator != OO_None || Name.starts_with("make_") ||
                       reachesElements(Site.memberUse()) ||
                       llvm::is_contained(
                           {"get", "raw_pointer_cast", "distance"}, Name)))
      return Site.Node->getType()->isBooleanType() || only(Site.Node);
    if (Index == Site.Arguments.size())
      return isa<CXXMethodDecl>(Site.Callee) &&
             cast<CXXMethodDecl>(Site.Callee)->isConst();
    if (Index >= Site.Callee->getNumParams())
      return IsProxy;
    const QualType Taken = Site.Callee->getParamDecl(Index)->getType();
    if (IsProxy)
      return proxiedElement(Taken).isNull() || Operator != OO_None;
    if (Operator == OO_Equal)
      return Site.Object && isCopyToOtherType(asWritten(Site.Object)->getType(),
                                              Value->getType());
    return (containerOf(Taken) || Taken->isPointerType()) &&
           Taken->isPointerOrReferenceType() &&
           Taken->getPointeeType().isConstQualified();
  }

  Unit &TU;
  llvm::SmallPtrSet<const VarDecl *, 4> Visited;
};

} // namespace

bool isVectorOnlyRead(const VarDecl *Vector, Unit &TU) {
  return VectorReads(TU).only(Vector);
}

} // namespace clang::cudatidy
