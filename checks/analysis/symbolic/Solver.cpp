#include "checks/analysis/symbolic/Solver.h"
#include "llvm/Support/TimeProfiler.h"
#include <z3++.h>

namespace clang::cudatidy {

using Results = llvm::SmallDenseMap<const Atom *, std::optional<int64_t>>;

static std::optional<int64_t>
evaluate(const Term &Number, const Assignment &Values, Results &Known) {
  int64_t Sum = Number.fixedPart();
  for (const auto &[Of, Multiple] : Number.addends()) {
    std::optional<int64_t> Part;
    if (const auto *Given = Values.find(Of); Given != Values.end()) {
      Part = Given->second;
    } else if (Known.contains(Of)) {
      Part = Known[Of];
    } else if (Of->Of) {
      const auto Left = evaluate(Of->Of->Left, Values, Known);
      const auto Right = evaluate(Of->Of->Right, Values, Known);
      Known[Of] = Part =
          Left && Right ? fold(Of->Of->Is, *Left, *Right) : std::nullopt;
    }
    if (!Part || llvm::MulOverflow(*Part, Multiple, *Part) ||
        llvm::AddOverflow(Sum, *Part, Sum))
      return std::nullopt;
  }
  return Sum;
}

std::optional<int64_t> evaluate(const Term &Number, const Assignment &Values) {
  Results Known;
  return evaluate(Number, Values, Known);
}

std::optional<bool> Constraint::holdsFor(const Assignment &Values) const {
  const std::optional<int64_t> Number = evaluate(About, Values);
  if (!Number)
    return std::nullopt;
  return That == Says::NotNegative ? *Number >= 0
                                   : (*Number == 0) == (That == Says::Zero);
}

static bool isLinear(const Operation &Made, const Assignment &Fixed) {
  if (Made.Is == BO_Mul && evaluate(Made.Left, Fixed))
    return true;
  return !llvm::is_contained({BO_Mul, BO_Div, BO_Rem}, Made.Is) ||
         evaluate(Made.Right, Fixed);
}

namespace {
/// The linear part of some constraints. On the rest, Z3 can work for hours
/// without counting a step.
class Problem {
public:
  Problem(llvm::ArrayRef<Constraint> All, const Assignment &Fixed,
          const Assignment &Wished);

  std::optional<Assignment> solution();
  /// The fixed values, and enough of a solution to make everything linear.
  Assignment linearWith(const Assignment &Solution) const;

private:
  void add(const Constraint &Wanted);
  /// Adds a wish too, if it can be met.
  void wish(const Atom *Unknown, int64_t Value);
  z3::expr translate(const Term &Number);
  z3::expr translate(const Atom *Which);
  std::optional<z3::expr> translate(const Operation &Made);

  const Assignment &Fixed;
  /// One for each problem, so that no answer depends on an earlier one.
  z3::context Context;
  z3::solver Solver{Context, z3::solver::simple()};
  std::map<const Atom *, z3::expr> Translated;
  llvm::SmallVector<const Atom *> Unknowns;
  llvm::SmallVector<const Operation *> NotLinear;
};
} // namespace

Problem::Problem(llvm::ArrayRef<Constraint> All, const Assignment &Fixed,
                 const Assignment &Wished)
    : Fixed(Fixed) {
  constexpr unsigned MostSteps = 50000;
  Solver.set("rlimit", MostSteps);
  for (const Constraint &Each : All)
    add(Each);
  for (const auto &[Unknown, Value] : Wished)
    wish(Unknown, Value);
}

std::optional<z3::expr> Problem::translate(const Operation &Made) {
  const z3::expr Left = translate(Made.Left);
  const z3::expr Right = translate(Made.Right);
  if (!isLinear(Made, Fixed)) {
    NotLinear.push_back(&Made);
    return std::nullopt;
  }
  const int64_t By = evaluate(Made.Right, Fixed).value_or(-1);
  auto Truth = [&](const z3::expr &Test) {
    return z3::ite(Test, Context.int_val(1), Context.int_val(0));
  };
  // C++ rounds toward zero, and Z3 down.
  auto Quotient = [&] {
    return z3::ite(Left >= 0, Left / Right, -(-Left / Right));
  };
  switch (Made.Is) {
  case BO_Mul:
    return Left * Right;
  case BO_Div:
    return Quotient();
  case BO_Rem:
    return Left - Quotient() * Right;
  case BO_Shr:
    if (By < 0 || By >= std::numeric_limits<int64_t>::digits)
      return std::nullopt;
    return Left / Context.int_val(int64_t{1} << By);
  case BO_And:
    if (By < 0 || !llvm::isMask_64(By))
      return std::nullopt;
    return z3::mod(Left, Right + 1);
  case BO_LT:
    return Truth(Left < Right);
  case BO_LE:
    return Truth(Left <= Right);
  case BO_EQ:
    return Truth(Left == Right);
  case BO_NE:
    return Truth(Left != Right);
  default:
    return std::nullopt;
  }
}

z3::expr Problem::translate(const Atom *Which) {
  if (const auto Value = evaluate(Term::of(Which), Fixed))
    return Context.int_val(*Value);
  if (const auto Known = Translated.find(Which); Known != Translated.end())
    return Known->second;
  std::optional<z3::expr> Made =
      Which->Of ? translate(*Which->Of) : std::nullopt;
  if (!Made) {
    Made = Context.constant(
        Context.int_symbol(static_cast<int>(Translated.size())),
        Context.int_sort());
    Solver.add(*Made >= Context.int_val(Which->Values.Low) &&
               *Made <= Context.int_val(Which->Values.High));
    if (!Which->Of)
      Unknowns.push_back(Which);
  }
  return Translated.emplace(Which, *Made).first->second;
}

z3::expr Problem::translate(const Term &Number) {
  z3::expr Sum = Context.int_val(Number.fixedPart());
  for (const auto &[Of, Multiple] : Number.addends())
    Sum = Sum + translate(Of) * Context.int_val(Multiple);
  return Sum;
}

void Problem::add(const Constraint &Wanted) {
  const z3::expr Number = translate(Wanted.About);
  Solver.add(Wanted.That == Constraint::Says::NotNegative ? Number >= 0
             : Wanted.That == Constraint::Says::Zero      ? Number == 0
                                                          : Number != 0);
}

void Problem::wish(const Atom *Unknown, int64_t Value) {
  if (!Translated.contains(Unknown))
    return;
  z3::expr Met = translate(Unknown) == Context.int_val(Value);
  if (Solver.check(1, &Met) == z3::sat)
    Solver.add(Met);
}

std::optional<Assignment> Problem::solution() {
  if (Solver.check() != z3::sat)
    return std::nullopt;
  const z3::model Found = Solver.get_model();
  Assignment Values = Fixed;
  for (const Atom *Each : Unknowns)
    Values[Each] = Found.eval(translate(Each), true).get_numeral_int64();
  return Values;
}

Assignment Problem::linearWith(const Assignment &Solution) const {
  Assignment Values = Fixed;
  for (const Operation *Each : NotLinear)
    if (!isLinear(*Each, Values))
      for (const Atom *Unknown : Each->Right.unknowns())
        Values.insert({Unknown, Solution.lookup(Unknown)});
  return Values;
}

std::optional<Assignment> solve(llvm::ArrayRef<Constraint> All,
                                const Assignment &Fixed,
                                const Assignment &Wished) {
  auto Completed = [&](Assignment Values) -> std::optional<Assignment> {
    for (const auto &Each : Wished)
      Values.insert(Each);
    // Z3 is free to choose the result of an operation that it was not told.
    if (llvm::all_of(All, [&](const Constraint &Each) {
          return Each.holdsFor(Values) == true;
        }))
      return Values;
    return std::nullopt;
  };
  if (std::optional<Assignment> Plain = Completed(Fixed))
    return Plain;
  if (llvm::any_of(All, [&](const Constraint &Each) {
        return Each.holdsFor(Fixed) == false;
      }))
    return std::nullopt;
  const llvm::TimeTraceScope Timed("Solver");
  Problem Asked(All, Fixed, Wished);
  const std::optional<Assignment> Found = Asked.solution();
  if (!Found)
    return std::nullopt;
  if (std::optional<Assignment> Checked = Completed(*Found))
    return Checked;
  const Assignment More = Asked.linearWith(*Found);
  return More.size() > Fixed.size() ? solve(All, More, Wished) : std::nullopt;
}

} // namespace clang::cudatidy
