// Sizes, counts and offsets as sums of multiples of unknowns, so that
// `n * sizeof(double)` can be seen to exceed `n * sizeof(float)`.

#pragma once

#include "llvm/ADT/SmallVector.h"
#include <compare>
#include <cstdint>
#include <map>
#include <optional>

namespace clang::cudatidy {

class Term {
public:
  /// Zero stands for no unknown. Odd ones are never negative.
  using Unknown = uint32_t;

  Term(int64_t Value = 0) : Fixed(Value) {}
  static Term of(Unknown Which);

  std::optional<int64_t> constant() const;
  /// The unknown in an amount that is nothing else, or zero.
  Unknown soleUnknown() const;
  /// The greatest number that divides it whatever the unknowns are.
  int64_t commonFactor() const;

  Term operator+(const Term &Other) const;
  Term operator-(const Term &Other) const { return *this + Other * -1; }
  Term operator*(int64_t Factor) const;
  /// Nothing if the division might leave a remainder.
  std::optional<Term> dividedBy(int64_t Divisor) const;

  /// Whether it is the greater, taking each unknown for a positive count.
  bool exceeds(const Term &Other) const;
  /// The least that it can be, if that is certain.
  std::optional<int64_t> minimum() const;
  /// Whether some value of the unknowns could make the two the same.
  bool mayEqual(const Term &Other) const;

  bool operator==(const Term &) const = default;
  bool operator<(const Term &Other) const {
    return std::tie(Terms, Fixed) < std::tie(Other.Terms, Other.Fixed);
  }

private:
  friend class Unknowns;

  llvm::SmallVector<std::pair<Unknown, int64_t>, 1> Terms;
  int64_t Fixed;
};

/// Hands out unknowns. The same operation on the same amounts gets the same
/// one.
class Unknowns {
public:
  Term any() { return Term::of(Next += 2); }
  Term count() { return Term::of((Next += 2) + 1); }
  Term product(const Term &Left, const Term &Right);
  Term result(int Operation, const Term &Left, const Term &Right);

private:
  Term::Unknown Next = 0;
  std::map<std::tuple<int, Term, Term>, Term> Results;
};

} // namespace clang::cudatidy
