#include "checks/cuda/values/Values.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

const Expr *addressedBy(const Expr *Value) {
  Value = withoutCasts(Value);
  if (const auto *Site = dyn_cast<CallExpr>(Value);
      Site && nameOf(Site->getDirectCallee()) == "addressof" &&
      isInStd(Site->getDirectCallee()))
    return Site->getArg(0)->IgnoreParens();
  const auto *Address = dyn_cast<UnaryOperator>(Value);
  return Address && Address->getOpcode() == UO_AddrOf
             ? Address->getSubExpr()->IgnoreParens()
             : nullptr;
}

bool isOnlyRead(const VarDecl *Variable, const Unit &TU) {
  return Variable->getType().isConstQualified() ||
         Variable->getType()->isReferenceType() || !TU.Code.mayChange(Variable);
}

const Expr *definingValue(const Expr *Value, const Unit &TU) {
  constexpr int LongestChain = 8;
  Value = withoutCasts(Value);
  for (int Step = 0; Step < LongestChain; ++Step) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Value));
    if (!Variable || isa<ParmVarDecl>(Variable) || !Variable->hasInit() ||
        !(Variable->isLocalVarDecl() ||
          Variable->getType().isConstQualified()) ||
        !isOnlyRead(Variable, TU))
      break;
    Value = withoutCasts(Variable->getInit());
  }
  return Value;
}

const Expr *computedValue(const Expr *Value, const Unit &TU) {
  Value = definingValue(Value, TU);
  const auto *Site = dyn_cast<CallExpr>(Value);
  const FunctionDecl *Helper = Site ? Site->getDirectCallee() : nullptr;
  if (!Helper || !TU.isUsers(Helper->getLocation()) ||
      Helper->isVirtualAsWritten())
    return Value;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Helper->getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return Return && Return->getRetValue() ? withoutCasts(Return->getRetValue())
                                         : Value;
}

std::optional<int64_t> constantOf(const Expr *Value, const Unit &TU) {
  Value = definingValue(Value, TU);
  Expr::EvalResult Result;
  if (Value->isValueDependent() || !Value->EvaluateAsInt(Result, TU.AST))
    return std::nullopt;
  // Small enough that sums of offsets cannot overflow.
  constexpr unsigned Widest = 48;
  const std::optional<int64_t> Number = Result.Val.getInt().tryExtValue();
  return Number && llvm::isIntN(Widest, *Number) ? Number : std::nullopt;
}

bool isAddressOfHolder(const Expr *Value) {
  const Expr *Object = addressedBy(Value);
  return Object &&
         (Object->getType()->isPointerType() || containerOf(Object->getType()));
}

Subscript subscriptOf(const Expr *Element) {
  if (const auto *Plain = dyn_cast<ArraySubscriptExpr>(Element))
    return {Plain->getBase(), Plain->getIdx()};
  const auto *Site = dyn_cast<CXXOperatorCallExpr>(Element);
  if (Site && Site->getOperator() == OO_Subscript && Site->getNumArgs() == 2)
    return {Site->getArg(0), Site->getArg(1)};
  return {};
}

/// The array or vector whose first element a pointer argument points at.
static const Expr *sequenceBehind(const Expr *Pointer) {
  Pointer = withoutCasts(Pointer);
  if (Pointer->getType()->isArrayType())
    return Pointer;
  if (const std::optional<Call> Site = callOf(Pointer)) {
    const StringRef Name = nameOf(Site->Callee);
    if (Site->memberUse() == MemberUse::Data && Site->Object)
      return asWritten(Site->Object);
    if (Name == "raw_pointer_cast" && Site->Arguments.size() == 1)
      return sequenceBehind(Site->Arguments.front());
    if (Name == "get" && Site->Object)
      return sequenceBehind(Site->Object);
  }
  return nullptr;
}

/// The sequence in `&sequence[0]`.
static const Expr *sequenceStartingAt(const Expr *Item) {
  const auto [Sequence, Index] = subscriptOf(Item);
  const auto *Literal =
      Index ? dyn_cast<IntegerLiteral>(asWritten(Index)) : nullptr;
  return Literal && Literal->getValue() == 0 ? asWritten(Sequence) : nullptr;
}

const Expr *objectBehind(const Expr *Pointer) {
  const Expr *Addressed = addressedBy(Pointer);
  const Expr *Sequence =
      Addressed ? sequenceStartingAt(Addressed) : sequenceBehind(Pointer);
  return Sequence ? Sequence : Addressed;
}

bool restsOnSizeOf(const Stmt *Value, unsigned Depth) {
  constexpr unsigned Deepest = 12;
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Value);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Value || Depth > Deepest || isa<UnaryExprOrTypeTraitExpr>(Value))
    return Value != nullptr;
  if (Variable)
    return restsOnSizeOf(Variable->getInit(), Depth + 1);
  return llvm::any_of(Value->children(), [&](const Stmt *Child) {
    return restsOnSizeOf(Child, Depth + 1);
  });
}

} // namespace clang::cudatidy
