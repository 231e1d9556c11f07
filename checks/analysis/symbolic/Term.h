// The one form of a number: a sum of multiples of atoms, so that
// `n * sizeof(double)` can be seen to exceed `n * sizeof(float)`.

#pragma once

#include "checks/analysis/symbolic/Integers.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <string>

namespace clang::cudatidy {

struct Operation;

/// An unknown, or the result of an operation that is not linear.
struct Atom {
  /// Atoms are numbered in the order in which they are made.
  unsigned Id;
  /// The Id of the latest unknown that it depends on.
  unsigned Newest;
  /// From the width of its type, or from its operands.
  Interval Values;
  /// Null for an unknown.
  const Operation *Of = nullptr;
  /// How many operations lie inside one another in it.
  unsigned Depth = 0;
};

class Term {
public:
  struct Addend {
    const Atom *Of;
    int64_t Multiple;

    bool operator==(const Addend &) const = default;
    bool operator<(const Addend &Other) const {
      return std::pair(Of->Id, Multiple) <
             std::pair(Other.Of->Id, Other.Multiple);
    }
  };

  Term(int64_t Value = 0) : Fixed(Value) {}
  static Term of(const Atom *Which);

  std::optional<int64_t> constant() const;
  int64_t fixedPart() const { return Fixed; }
  /// In the order of their atoms.
  llvm::ArrayRef<Addend> addends() const { return Addends; }
  int64_t multipleOf(const Atom *Which) const;
  /// The atom in a term that is nothing else, or null.
  const Atom *soleAtom() const;
  /// The operation in a term that is nothing but its result, or null.
  const Operation *operation() const;
  /// The greatest number that divides it whatever the atoms are.
  int64_t commonFactor() const;
  /// The constant, and the part that has only unknowns up to an Id.
  Term upTo(unsigned Id) const;

  /// The Id of the latest unknown that it depends on.
  unsigned newest() const;
  /// The unknowns that it depends on, oldest first.
  llvm::SmallVector<const Atom *> unknowns() const;

  Term operator+(const Term &Other) const;
  Term operator-(const Term &Other) const { return *this + Other * -1; }
  Term operator*(int64_t Factor) const;
  /// Nothing if the division might leave a remainder.
  std::optional<Term> dividedBy(int64_t Divisor) const;

  Interval values() const;
  /// Whether it is the greater, taking each atom for a positive count.
  bool exceeds(const Term &Other) const;
  /// Whether it is not the smaller, on the same understanding.
  bool reaches(const Term &Other) const;
  /// Whether some value of the atoms could make the two the same.
  bool mayEqual(const Term &Other) const;

  /// Such as `4*n + 8`. Operations that lie more than Depth deep are left out.
  std::string spell(llvm::function_ref<std::string(const Atom *)> Name,
                    unsigned Depth = 1) const;

  bool operator==(const Term &) const = default;
  bool operator<(const Term &Other) const {
    return std::tie(Addends, Fixed) < std::tie(Other.Addends, Other.Fixed);
  }

private:
  llvm::SmallVector<Addend, 1> Addends;
  int64_t Fixed;
};

/// Such as a product, a quotient, a remainder or a comparison.
struct Operation {
  BinaryOperatorKind Is;
  Term Left;
  Term Right;

  bool operator<(const Operation &Other) const {
    return std::tie(Is, Left, Right) <
           std::tie(Other.Is, Other.Left, Other.Right);
  }
};

} // namespace clang::cudatidy
