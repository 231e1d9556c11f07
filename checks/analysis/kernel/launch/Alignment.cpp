#include "checks/analysis/kernel/launch/Alignment.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Intrinsics.h"

namespace clang::cudatidy::kernel {

/// A remainder by less than this is about vector loads, and not about blocks.
static constexpr int64_t SmallestSide = 8;

static bool isSmallLiteral(const RawToken &Token) {
  int64_t Number = 0;
  return !Token.Text.getAsInteger(10, Number) && Number < SmallestSide;
}

namespace {
/// The names that each function asserts to be a multiple of something. With
/// NDEBUG an assertion leaves nothing but its tokens.
class AssertedMultiples {
public:
  explicit AssertedMultiples(Unit &TU) : TU(TU) {}

  bool contain(const FunctionDecl *Function, StringRef Name) {
    const auto [Known, IsNew] = Names.try_emplace(Function);
    if (IsNew && Function)
      for (const RawToken &Token : bodyTokens(TU, Function))
        if (const RawToken *Open = &Token + 1;
            Token.is("assert") && Open->is("(") && Open->Partner)
          for (const RawToken *Each = Open + 1; Each < Open->Partner; ++Each)
            if (const RawToken *Next = Each + (Each[1].is(")") ? 2 : 1);
                Next->is("%") && !isSmallLiteral(Next[1]))
              Known->second.insert(Each->Text);
    return Known->second.contains(Name);
  }

private:
  Unit &TU;
  std::map<const FunctionDecl *, llvm::StringSet<>> Names;
};
} // namespace

/// Whether a condition tests a remainder of a variable.
static bool hasRemainderTest(const ValueDecl *Variable, const Unit &TU) {
  return Variable &&
         llvm::any_of(TU.Code.references(Variable), [&](const Expr *Use) {
           const auto *Rest =
               dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Use));
           if (!Rest || Rest->getOpcode() != BO_Rem ||
               asWritten(Rest->getLHS()) != Use)
             return false;
           if (const auto *Divisor =
                   dyn_cast<IntegerLiteral>(asWritten(Rest->getRHS()));
               Divisor && Divisor->getValue().slt(SmallestSide))
             return false;
           const Stmt *Test = TU.Code.writtenParent(Rest);
           const auto *Compared = dyn_cast_or_null<BinaryOperator>(Test);
           return isa_and_nonnull<IfStmt, UnaryOperator>(Test) ||
                  (Compared &&
                   (Compared->isEqualityOp() || Compared->isLogicalOp()));
         });
}

/// Whether a factor, which may be a constant, divides a number.
static bool isMultipleOf(const Term &Number, const Term &Factor) {
  const int64_t Fixed = Factor.constant().value_or(0);
  if (Fixed > 0 && Number.commonFactor() % Fixed == 0)
    return true;
  return Number == Factor ||
         (Number.fixedPart() == 0 &&
          llvm::all_of(Number.addends(), [&](const Term::Addend &Each) {
            const Operation *Made = Each.Of->Of;
            const bool KeepsFactors =
                Made && (Made->Is == BO_Mul ||
                         (Made->Is == BO_And && llvm::isPowerOf2_64(Fixed)));
            return Term::of(Each.Of) == Factor ||
                   (KeepsFactors && (isMultipleOf(Made->Left, Factor) ||
                                     isMultipleOf(Made->Right, Factor)));
          }));
}

static bool isWholeAt(const LaunchUse &Start, const Term &Bound) {
  // A launch with nothing to do says nothing of the others.
  if (Bound == 0)
    return false;
  auto IsFactor = [&](const std::optional<Term> &Size) {
    return Size && Size != Term(1) && isMultipleOf(Bound, *Size);
  };
  // A grid that is not rounded up has no thread beyond the bound.
  auto IsQuotient = [&](const std::optional<Term> &Size) {
    const Operation *Made = Size ? Size->operation() : nullptr;
    return Made && (Made->Is == BO_Div || Made->Is == BO_Shr) &&
           Made->Left == Bound;
  };
  return isMultipleOf(Bound, WarpSize) || llvm::any_of(Start.Block, IsFactor) ||
         llvm::any_of(Start.Grid, IsQuotient) ||
         Start.Path.hasDivisor(Bound, SmallestSide);
}

bool isCheckedMultiple(const FunctionDecl *Kernel, unsigned Parameter,
                       const LaunchUse *Start, Unit &TU) {
  auto IsChecked = [&](const ValueDecl *Variable, const FunctionDecl *Scope) {
    return hasRemainderTest(Variable, TU) ||
           TU.get<AssertedMultiples>().contain(Scope, nameOf(Variable));
  };
  // A test that is only one part of a condition leaves no fact on the path.
  return IsChecked(Kernel->getParamDecl(Parameter), Kernel) ||
         (Start && Parameter < Start->Site.Arguments.size() &&
          IsChecked(variableOf(Start->Site.Arguments[Parameter]),
                    TU.Code.function(Start->Node)));
}

bool isAligned(const FunctionDecl *Kernel, unsigned Parameter,
               ArrayRef<const LaunchUse *> Launches, Unit &TU) {
  return isCheckedMultiple(Kernel, Parameter, nullptr, TU) ||
         llvm::any_of(Launches, [&](const LaunchUse *Start) {
           if (Parameter >= Start->Arguments.size())
             return false;
           const std::optional<Term> &Given =
               Start->Arguments[Parameter].Number;
           return (Given && isWholeAt(*Start, *Given)) ||
                  isCheckedMultiple(Kernel, Parameter, Start, TU);
         });
}

} // namespace clang::cudatidy::kernel
