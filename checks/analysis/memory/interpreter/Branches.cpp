#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/cuda/types/Types.h"
#include "clang/Basic/Builtins.h"

namespace clang::cudatidy {

/// Whether a condition selects a mode, as opposed to checking a size or bound.
static bool looksLikeFlag(const Expr *Tested) {
  Tested = withoutCasts(Tested);
  const std::optional<Call> Site = callOf(Tested);
  return Tested->getType()->isIntegralOrEnumerationType() &&
         (variableOf(Tested) ||
          (Site && !isInStd(Site->Callee) && !isInThrust(Site->Callee)));
}

void Branches::addGuard(State &Path, bool IsFlag, bool IsOnPath) {
  Guard Inner = Path.Guards ? *Path.Guards : Guard();
  Inner.Outer = Path.Guards;
  ++Inner.Length;
  Inner.HasFlag |= IsFlag;
  Inner.HasBlindFlag |= IsFlag && !IsOnPath;
  Inner.HasFlagInHelper |= IsFlag && Mem.depth() > 0;
  Path.Guards = new (Heap.Arena) Guard(Inner);
}

/// Node is the expression that gave the value, if that was tested as it is.
State Branches::branchOnTruth(const Value &Tested, const Expr *Node,
                              bool IsFlag) {
  const std::optional<Term> IsSet = Mem.truthOf(Tested);
  if (const auto Truth = IsSet ? Now.Path.truthOf(*IsSet) : std::nullopt)
    return *Truth ? State() : std::exchange(Now, {});
  const Expr *Holder = Tested.Target && Node ? withoutCasts(Node) : nullptr;
  const Value Place = Holder && Holder->isGLValue() && variableOf(Holder) &&
                              !Holder->HasSideEffects(TU.AST, false)
                          ? In.Exprs.eval(Holder)
                          : Value();
  const State Before = Now;
  if (Place.Target && Heap.read(Place) == Tested)
    Heap.remember(Place, Value::number(0));
  if (Tested.Target && IsSet)
    Heap.change(Tested.Target, [](Condition &Null) { Null.IsAbsent = true; });
  State Otherwise = std::exchange(Now, Before);
  for (State *Side : {&Now, &Otherwise}) {
    addGuard(*Side, IsFlag, IsSet.has_value());
    if (IsSet)
      Side->Path.assume(*IsSet, Side == &Now, Mem.Kept.PathFacts, IsFlag);
  }
  return Otherwise;
}

/// Whether one side of an unsigned comparison may stand for a number that has
/// wrapped. A signed one has, if nothing else would let it reach the other
/// side.
static bool mayWrap(const Term &Number, const Term &Other,
                    const PathCondition &Path) {
  const Interval Values = Path.valuesOf(Number);
  return Number.fixedPart() < 0 ||
         (Values.Low < 0 && Values.High <= Other.values().Low) ||
         llvm::any_of(
             Number.addends(),
             [](const Term::Addend &Each) { return Each.Multiple < 0; });
}

State Branches::branchOnComparison(BinaryOperatorKind Operator,
                                   const Expr *LeftNode,
                                   const Expr *RightNode) {
  Value Left = In.Exprs.valueOf(LeftNode);
  Value Right = In.Exprs.valueOf(RightNode);
  if (Operator == BO_GT || Operator == BO_LE)
    std::swap(Left, Right);
  const bool IsEquality = BinaryOperator::isEqualityOp(Operator);
  std::optional<Term> Gap;
  if (Left.Target == Right.Target && Left.Number && Right.Number)
    Gap = *Left.Number - *Right.Number;

  // The outcome of `!=` or of `<`.
  Value Outcome;
  const Expr *Named = nullptr;
  if (IsEquality && (Left.isNull() || Right.isNull())) {
    Outcome = Right.isNull() ? Left : Right;
    Named = Right.isNull() ? LeftNode : RightNode;
  } else if (Gap) {
    const bool Wraps = LeftNode->getType()->isUnsignedIntegerType() &&
                       (mayWrap(*Left.Number, *Right.Number, Now.Path) ||
                        mayWrap(*Right.Number, *Left.Number, Now.Path));
    const bool IsHuge =
        std::min(Left.constant().value_or(0), Right.constant().value_or(0)) < 0;
    if (IsEquality && (Gap->constant() || !Wraps))
      Outcome.Number = Gap;
    else if (!Wraps || (Gap->constant() && !IsHuge))
      Outcome.Number = Gap->constant() ? Term(*Gap->constant() < 0)
                                       : Fresh.apply(BO_LT, *Gap, 0);
    else if (!Gap->constant())
      // It says nothing of the numbers, but has the same outcome next time.
      Outcome.Number = Fresh.opaque(IsEquality ? BO_Xor : BO_Cmp, *Left.Number,
                                    *Right.Number);
  }
  // `count == 0` checks a size, where `mode == 2` selects.
  const QualType Compared = withoutCasts(LeftNode)->getType();
  const bool IsFlag =
      IsEquality &&
      (Compared->isRealFloatingType() ||
       (looksLikeFlag(LeftNode) &&
        (Compared->isEnumeralType() || Compared->isBooleanType() ||
         (!Mem.Device && Right.constant().value_or(0) != 0))));
  State Otherwise = branchOnTruth(Outcome, Named, IsFlag);
  if (Operator == BO_EQ || Operator == BO_GE || Operator == BO_LE)
    std::swap(Now, Otherwise);
  return Otherwise;
}

/// The value of `typeid(A) == typeid(B)`, by which templates choose their code.
static std::optional<bool> compareTypes(const Expr *Test,
                                        const ASTContext &AST) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Test);
  if (!Operator || !Operator->isComparisonOp())
    return std::nullopt;
  const auto *Left = dyn_cast<CXXTypeidExpr>(asWritten(Operator->getArg(0)));
  const auto *Right = dyn_cast<CXXTypeidExpr>(asWritten(Operator->getArg(1)));
  if (!Left || !Right || !Left->isTypeOperand() || !Right->isTypeOperand())
    return std::nullopt;
  return ASTContext::hasSameType(Left->getTypeOperand(AST),
                                 Right->getTypeOperand(AST)) ==
         (Operator->getOperator() == OO_EqualEqual);
}

State Branches::branch(const Expr *Test) {
  if (!Now.IsReachable)
    return {};
  const Expr *Inner = Test->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Inner)) {
    const size_t Outer = In.Top->Temporaries.size();
    State Otherwise = branch(Full->getSubExpr());
    for (int Way = 0; Way < 2; ++Way) {
      In.Objs.unwind(In.Top->Temporaries, Outer, Full);
      std::swap(Now, Otherwise);
    }
    In.Top->Temporaries.resize(Outer);
    return Otherwise;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Inner);
      Cast && Cast->getType()->isIntegerType() &&
      Cast->getCastKind() != CK_LValueToRValue &&
      (Cast->getType()->isBooleanType() ||
       Cast->getSubExpr()->getType()->isBooleanType()))
    return branch(Cast->getSubExpr());
  if (const auto *Hint = dyn_cast<CallExpr>(Inner);
      Hint && Hint->getBuiltinCallee() == Builtin::BI__builtin_expect &&
      Hint->getNumArgs() == 2)
    return branch(Hint->getArg(0));
  if (const auto *Not = dyn_cast<UnaryOperator>(Inner);
      Not && Not->getOpcode() == UO_LNot) {
    State Otherwise = branch(Not->getSubExpr());
    return std::exchange(Now, std::move(Otherwise));
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Inner);
      Operator && Operator->isComparisonOp() &&
      Operator->getOperator() != OO_Spaceship &&
      isHandle(withoutCasts(Operator->getArg(0))->getType()) &&
      !isProxy(withoutCasts(Operator->getArg(0))->getType()))
    return branchOnComparison(
        BinaryOperator::getOverloadedOpcode(Operator->getOperator()),
        withoutCasts(Operator->getArg(0)), withoutCasts(Operator->getArg(1)));

  if (const std::optional<bool> Holds = compareTypes(Inner, TU.AST))
    return branchOnTruth(Value::number(*Holds), nullptr, false);

  const auto *Binary = dyn_cast<BinaryOperator>(Inner);
  if (Binary && (Binary->isEqualityOp() || Binary->isRelationalOp()))
    return branchOnComparison(Binary->getOpcode(), Binary->getLHS(),
                              Binary->getRHS());
  if (!Binary || !Binary->isLogicalOp())
    return branchOnTruth(In.Exprs.valueOf(Inner), Inner, looksLikeFlag(Inner));

  // `a || b` is `!(!a && !b)`.
  const bool IsOr = Binary->getOpcode() == BO_LOr;
  State Short;
  for (const Expr *Operand : {Binary->getLHS(), Binary->getRHS()}) {
    State Other = branch(Operand);
    if (!IsOr)
      std::swap(Now, Other);
    In.Stmts.flowInto(Short);
    Now = std::move(Other);
  }
  if (IsOr)
    std::swap(Now, Short);
  return Short;
}

Value Branches::choose(const Expr *Test, llvm::function_ref<Value(bool)> Arm) {
  const Value Cell = Mem.makeObject({}, nullptr);
  State Other = branch(Test);
  for (const bool Outcome : {true, false}) {
    if (Now.IsReachable)
      Heap.write(Cell, Arm(Outcome));
    std::swap(Now, Other);
  }
  Heap.join(Other);
  const Value Chosen = Heap.read(Cell);
  Heap.discard(Cell.Target);
  return Chosen;
}

} // namespace clang::cudatidy
