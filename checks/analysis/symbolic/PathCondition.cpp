#include "checks/analysis/symbolic/PathCondition.h"
#include "llvm/ADT/STLExtras.h"

namespace clang::cudatidy {

using Says = PathCondition::Fact::Says;

llvm::SmallVector<const PathCondition::Fact *, 16>
PathCondition::facts() const {
  // Older ones are still true, but to read them would cost the square.
  constexpr size_t MostFacts = 48;
  llvm::SmallVector<const Fact *, 16> Found;
  for (const Fact *Each = Latest; Each && Found.size() < MostFacts;
       Each = Each->Earlier)
    Found.push_back(Each);
  return Found;
}

void PathCondition::assume(const Term &Tested, bool Holds, Arena &Facts,
                           bool IsFlag) {
  const Operation *Test = Tested.operation();
  if (Test && (Test->Is == BO_EQ || Test->Is == BO_NE))
    return assume(Test->Left - Test->Right, Holds == (Test->Is == BO_NE), Facts,
                  IsFlag);
  Fact Added{Tested, Holds ? Says::NotZero : Says::Zero, IsFlag};
  if (Test && Test->Is == BO_LT) {
    Added.About =
        Holds ? Test->Right - Test->Left - 1 : Test->Left - Test->Right;
    Added.That = Says::NotNegative;
  }
  add(std::move(Added), Facts);
}

void PathCondition::add(Fact Added, Arena &Facts) {
  Added.Earlier = Latest;
  Added.Position = Latest ? Latest->Position + 1 : 0;
  Latest = new (Facts.Allocate()) Fact(std::move(Added));
}

void PathCondition::join(PathCondition Other) {
  while (Latest && Other.Latest && Latest != Other.Latest) {
    const Fact *&Longer =
        Latest->Position >= Other.Latest->Position ? Latest : Other.Latest;
    Longer = Longer->Earlier;
  }
  if (!Other.Latest)
    Latest = nullptr;
}

/// The multiples that a number and a fact have of the latest atom in both.
static std::pair<int64_t, int64_t> sharedMultiples(const Term &Number,
                                                   const Term &Known) {
  // Beyond these, to cancel the atom could overflow.
  constexpr uint64_t Largest = uint64_t{1} << 24;
  constexpr uint64_t LargestFixed = uint64_t{1} << 38;
  if (llvm::AbsoluteValue(Number.fixedPart()) >= LargestFixed ||
      llvm::AbsoluteValue(Known.fixedPart()) >= LargestFixed)
    return {};
  for (const auto &[Of, Mine] : llvm::reverse(Number.addends()))
    if (const int64_t Theirs = Known.multipleOf(Of);
        Theirs != 0 && llvm::AbsoluteValue(Mine) < Largest &&
        llvm::AbsoluteValue(Theirs) < Largest)
      return {Mine, Theirs};
  return {};
}

Interval PathCondition::valuesOf(const Term &Number) const {
  Interval Found = Number.values();
  if (Number.constant())
    return Found;
  for (const Fact *Each : facts()) {
    const auto [Mine, Theirs] = sharedMultiples(Number, Each->About);
    if (Mine == 0)
      continue;
    // The number is a multiple of the fact's term, and this rest.
    const int64_t Sign = Theirs > 0 ? 1 : -1;
    const Term Scaled = (Number * Theirs - Each->About * Mine) * Sign;
    const Interval Rest = Scaled.values() / (Theirs * Sign);
    const bool GrowsWithIt = Mine * Sign > 0;
    if (Each->That == Says::NotZero) {
      // What is neither zero nor negative is at least one.
      if (Each->About.values().Low != 0 || Theirs != 1)
        continue;
      const Interval AtOne = Rest + Interval::exactly(Mine);
      if (GrowsWithIt)
        Found.Low = std::max(Found.Low, AtOne.Low);
      else
        Found.High = std::min(Found.High, AtOne.High);
      continue;
    }
    if (GrowsWithIt || Each->That == Says::Zero)
      Found.Low = std::max(Found.Low, Rest.Low);
    if (!GrowsWithIt || Each->That == Says::Zero)
      Found.High = std::min(Found.High, Rest.High);
  }
  return Found;
}

std::optional<bool> PathCondition::truthOf(const Term &Tested) const {
  const Operation *Test = Tested.operation();
  if (Test && (Test->Is == BO_EQ || Test->Is == BO_NE)) {
    const std::optional<bool> Differ = truthOf(Test->Left - Test->Right);
    return Differ ? std::optional(*Differ == (Test->Is == BO_NE)) : Differ;
  }
  if (Test && Test->Is == BO_LT) {
    const Interval Gap = valuesOf(Test->Left - Test->Right);
    return Gap.High < 0 || Gap.Low >= 0 ? std::optional(Gap.High < 0)
                                        : std::nullopt;
  }
  const Interval Values = valuesOf(Tested);
  if (Values.Low == 0 && Values.High == 0)
    return false;
  if (Values.Low > 0 || Values.High < 0 ||
      llvm::any_of(
          facts(),
          [&](const Fact *Each) {
            return Each->That == Says::NotZero &&
                   (Each->About == Tested || Each->About + Tested == 0);
          }))
    return true;
  return std::nullopt;
}

std::optional<bool> PathCondition::truthOf(const Fact &Tested) const {
  if (Tested.That != Says::NotNegative) {
    const std::optional<bool> IsSet = truthOf(Tested.About);
    return IsSet ? std::optional(*IsSet == (Tested.That == Says::NotZero))
                 : std::nullopt;
  }
  const Interval Values = valuesOf(Tested.About);
  return Values.High < 0 || Values.Low >= 0 ? std::optional(Values.Low >= 0)
                                            : std::nullopt;
}

std::optional<Term> PathCondition::upperBound(const Term &Number,
                                              unsigned Id) const {
  const Term Later = Number - Number.upTo(Id);
  for (const Fact *Each : facts()) {
    const auto [Mine, Theirs] = sharedMultiples(Later, Each->About);
    if (Each->That == Says::NotZero || Mine * Theirs >= 0 || Mine % Theirs != 0)
      continue;
    Term Raised = Number - Each->About * (Mine / Theirs);
    if (Raised == Raised.upTo(Id))
      return Raised;
  }
  const int64_t Most = valuesOf(Later).High;
  return Most == INT64_MAX ? std::nullopt
                           : std::optional(Number.upTo(Id) + Most);
}

bool PathCondition::hasDivisor(const Term &Number, int64_t Least) const {
  return llvm::any_of(facts(), [&](const Fact *Each) {
    if (Each->That != Says::Zero)
      return false;
    if (const Operation *Rest = Each->About.operation()) {
      const Term Divisor = Rest->Right + (Rest->Is == BO_And ? 1 : 0);
      const std::optional<int64_t> Known = Divisor.constant();
      return Rest->Left == Number && Known.value_or(Least) >= Least &&
             (Rest->Is == BO_Rem ||
              (Rest->Is == BO_And && llvm::isPowerOf2_64(Known.value_or(1))));
    }
    // As in `n / 256 * 256 == n`.
    return llvm::any_of(std::array{Number + Each->About, Number - Each->About},
                        [&](const Term &Equal) {
                          return Equal.addends().size() == 1 &&
                                 Equal.fixedPart() == 0 &&
                                 Equal.addends()[0].Of->Of &&
                                 Equal.commonFactor() >= Least;
                        });
  });
}

} // namespace clang::cudatidy
