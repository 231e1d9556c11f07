#include "checks/analysis/symbolic/Atoms.h"
#include "clang/AST/Expr.h"

namespace clang::cudatidy {

/// A running sum would otherwise grow with every statement.
static constexpr size_t MostAddends = 16;
static constexpr int64_t WidestShift = 62;

Term Atoms::within(Interval Values) {
  assert(Values.Low <= Values.High && "an unknown has some value");
  if (Values.Low == Values.High)
    return Values.Low;
  return Term::of(&All.emplace_back(Atom{latest() + 1, latest() + 1, Values}));
}

static Interval valuesOf(const Operation &Made) {
  const Interval Left = Made.Left.values();
  const Interval Right = Made.Right.values();
  const int64_t Divisor = Made.Right.constant().value_or(0);
  if (Made.Is == BO_Comma)
    return {};
  if (Made.Is == BO_Mul)
    return Left * Right;
  if (Made.Is == BO_Div && Divisor > 0)
    return Left / Divisor;
  if (Made.Is == BO_Shr && Divisor > 0 && Divisor <= WidestShift &&
      Left.Low >= 0)
    return Left / (int64_t{1} << Divisor);
  if (Made.Is == BO_Rem && Divisor > 0)
    return {Left.Low < 0 ? 1 - Divisor : 0, Divisor - 1};
  if (Made.Is == BO_And && Right.Low >= 0)
    return {0, Right.High};
  if (BinaryOperator::isComparisonOp(Made.Is) ||
      BinaryOperator::isLogicalOp(Made.Is))
    return {0, 1};
  return {Left.Low >= 0 && Right.Low >= 0 ? 0 : INT64_MIN};
}

Term Atoms::resultOf(Operation Made) {
  // Those who read a term recurse into it.
  constexpr unsigned Deepest = 200;
  unsigned Depth = 1;
  for (const Term *Operand : {&Made.Left, &Made.Right})
    for (const Term::Addend &Each : Operand->addends())
      Depth = std::max(Depth, Each.Of->Depth + 1);
  if (Depth > Deepest)
    return within(valuesOf(Made));
  const auto [Known, IsNew] = Results.try_emplace(std::move(Made));
  if (IsNew) {
    const Operation &Kept = Known->first;
    Known->second = &All.emplace_back(
        Atom{latest() + 1, std::max(Kept.Left.newest(), Kept.Right.newest()),
             valuesOf(Kept), &Kept, Depth});
  }
  return Term::of(Known->second);
}

Term Atoms::product(const Term &Left, const Term &Right) {
  if (Left.addends().size() * Right.addends().size() > MostAddends)
    return resultOf({BO_Mul, std::min(Left, Right), std::max(Left, Right)});
  Term Sum =
      Left * Right.fixedPart() + (Right - Right.fixedPart()) * Left.fixedPart();
  for (const Term::Addend &First : Left.addends())
    for (const Term::Addend &Second : Right.addends()) {
      const auto [Older, Newer] = std::minmax(First, Second);
      Sum = Sum + resultOf({BO_Mul, Term::of(Older.Of), Term::of(Newer.Of)}) *
                      First.Multiple * Second.Multiple;
    }
  return Sum;
}

Term Atoms::apply(BinaryOperatorKind Is, const Term &Left, const Term &Right) {
  const int64_t By = Right.constant().value_or(-1);
  if (Is == BO_Add || Is == BO_Sub) {
    Term Sum = Is == BO_Add ? Left + Right : Left - Right;
    // `n - n % c` is `n / c * c`, which shows its factor.
    for (const auto &[Of, Multiple] : SmallVector<Term::Addend>(Sum.addends()))
      if (const Operation *Rest = Of->Of;
          Rest && Rest->Is == BO_Rem && Multiple == -1 &&
          Rest->Left.soleAtom() && Sum.multipleOf(Rest->Left.soleAtom()) == 1)
        Sum = Sum + Term::of(Of) - Rest->Left +
              product(resultOf({BO_Div, Rest->Left, Rest->Right}), Rest->Right);
    return Sum.addends().size() > MostAddends ? within(Sum.values()) : Sum;
  }
  if (Is == BO_Mul)
    return product(Left, Right);
  if (Is == BO_Shl && By >= 0 && By <= WidestShift)
    return Left * (int64_t{1} << By);
  // A negative constant may be a large unsigned one.
  if (Left.constant() >= 0 && By >= 0)
    if (const std::optional<int64_t> Known = fold(Is, Left.fixedPart(), By))
      return *Known;
  if (Is == BO_Div || Is == BO_Rem)
    if (const std::optional<Term> Exact = Left.dividedBy(By))
      return Is == BO_Div ? *Exact : 0;
  return resultOf({Is, Left, Right});
}

Term Atoms::convert(const Term &Number, Width Type) {
  constexpr unsigned WideEnough = 32;
  if (Number.constant())
    return Type.wrap(Number.fixedPart());
  return Type.Bits >= WideEnough || Interval::of(Type).contains(Number.values())
             ? Number
             : within(Interval::of(Type));
}

} // namespace clang::cudatidy
