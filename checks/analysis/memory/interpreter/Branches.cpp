#include "checks/analysis/memory/interpreter/Interpreter.h"

namespace clang::cudatidy {

/// Whether a condition selects a mode, as opposed to checking a size or bound.
static bool looksLikeFlag(const Expr *Tested) {
  Tested = withoutCasts(Tested);
  const std::optional<Call> Site = callOf(Tested);
  return Tested->getType()->isIntegralOrEnumerationType() &&
         (variableOf(Tested) ||
          (Site && !isInStd(Site->Callee) && !isInThrust(Site->Callee)));
}

void Interpreter::addGuard(State &Path, bool IsFlag) {
  Guard Inner = Path.Guards ? *Path.Guards : Guard();
  Inner.Outer = Path.Guards;
  ++Inner.Length;
  Inner.HasFlag |= IsFlag;
  Inner.HasFlagInHelper |= IsFlag && Top->Depth > 0;
  Path.Guards = new (Heap.Arena) Guard(Inner);
}

static std::optional<bool> truthOf(const Value &Tested, const State &Path) {
  if (Tested.Target)
    return Tested.MayBeNull || Tested.Target->Is == Memory::Kind::Unseen ||
                   Tested.Target->Is == Memory::Kind::Elements
               ? std::nullopt
               : std::optional(true);
  if (!Tested.Number)
    return std::nullopt;
  const Term &Number = *Tested.Number;
  if (Number == 0)
    return false;
  if (Number.minimum() > 0 || (Number * -1).minimum() > 0)
    return true;
  const bool *Assumed = Path.Assumed.find(Number.soleUnknown());
  return Assumed ? std::optional(*Assumed) : std::nullopt;
}

State Interpreter::branchOnTruth(const Value &Tested, const Expr *Node,
                                 bool IsFlag) {
  static constexpr bool Yes = true;
  static constexpr bool No = false;
  if (const std::optional<bool> Truth = truthOf(Tested, Now))
    return *Truth ? State() : std::exchange(Now, {});
  const State Before = Now;
  const bool IsNamed = Tested.Target && Node &&
                       variableOf(withoutCasts(Node)) &&
                       Heap.read(LoadedFrom) == Tested;
  const Term::Unknown Which =
      Tested.amount() ? Tested.Number->soleUnknown() : 0;
  if (IsNamed)
    Heap.remember(LoadedFrom, Value::number(0));
  if (Which)
    Now.Assumed.set(Which, &No, Heap.Arena);
  State Otherwise = std::exchange(Now, Before);
  addGuard(Now, IsFlag);
  addGuard(Otherwise, IsFlag);
  if (Which)
    Now.Assumed.set(Which, &Yes, Heap.Arena);
  return Otherwise;
}

State Interpreter::branchOnComparison(BinaryOperatorKind Operator,
                                      const Expr *LeftNode,
                                      const Expr *RightNode) {
  Value Left = valueOf(LeftNode);
  Value Right = valueOf(RightNode);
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
  } else if (Gap && IsEquality) {
    Outcome.Number = truthOf(Value::number(Gap), Now)
                         ? *Gap
                         : Heap.Fresh.result(BO_NE, *Gap, 0);
  } else if (Gap && !(LeftNode->getType()->isUnsignedIntegerType() &&
                      std::min(Left.constant().value_or(0),
                               Right.constant().value_or(0)) < 0)) {
    Outcome.Number = Gap->minimum() >= 0 ? 0
                     : (*Gap * -1).minimum() > 0
                         ? 1
                         : Heap.Fresh.result(BO_LT, *Gap, 0);
  }
  // `count == 0` checks a size, where `mode == 2` selects.
  const QualType Compared = withoutCasts(LeftNode)->getType();
  const bool IsFlag =
      IsEquality &&
      (Compared->isRealFloatingType() ||
       (looksLikeFlag(LeftNode) &&
        (Compared->isEnumeralType() || Compared->isBooleanType() ||
         (!Device && Right.constant().value_or(0) != 0))));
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

State Interpreter::branch(const Expr *Test) {
  if (!Now.IsReachable)
    return {};
  const Expr *Inner = Test->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Inner)) {
    const size_t Outer = Top->Temporaries.size();
    State Otherwise = branch(Full->getSubExpr());
    for (int Way = 0; Way < 2; ++Way) {
      unwind(Top->Temporaries, Outer, Full);
      std::swap(Now, Otherwise);
    }
    Top->Temporaries.resize(Outer);
    return Otherwise;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Inner);
      Cast && Cast->getType()->isIntegerType() &&
      Cast->getCastKind() != CK_LValueToRValue &&
      (Cast->getType()->isBooleanType() ||
       Cast->getSubExpr()->getType()->isBooleanType()))
    return branch(Cast->getSubExpr());
  if (const auto *Not = dyn_cast<UnaryOperator>(Inner);
      Not && Not->getOpcode() == UO_LNot) {
    State Otherwise = branch(Not->getSubExpr());
    return std::exchange(Now, std::move(Otherwise));
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Inner);
      Operator && Operator->isComparisonOp() &&
      Operator->getOperator() != OO_Spaceship &&
      isHandle(withoutCasts(Operator->getArg(0))->getType()) &&
      !thrustInstance(withoutCasts(Operator->getArg(0))->getType(),
                      "device_reference"))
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
    return branchOnTruth(valueOf(Inner), Inner, looksLikeFlag(Inner));

  // `a || b` is `!(!a && !b)`.
  const bool IsOr = Binary->getOpcode() == BO_LOr;
  State Short;
  for (const Expr *Operand : {Binary->getLHS(), Binary->getRHS()}) {
    State Other = branch(Operand);
    if (!IsOr)
      std::swap(Now, Other);
    flowInto(Short);
    Now = std::move(Other);
  }
  if (IsOr)
    std::swap(Now, Short);
  return Short;
}

Value Interpreter::choose(const Expr *Test,
                          llvm::function_ref<Value(bool)> Arm) {
  const Value Cell = makeObject({}, nullptr);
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
