// What the numbers of a unit are used to count. A number that is multiplied by
// a sizeof, sizes an array, or bounds or scales an index counts elements, and
// so does whatever it was made from.

#pragma once

#include "checks/cuda/values/Values.h"

namespace clang::cudatidy {

struct CountUse {
  const Expr *At;
  /// The type of what is counted. Null for a use that hints at bytes.
  QualType Of;
  /// For such a use, what the number is divided by. Zero where it is divided by
  /// a sizeof, or compared with a size.
  int64_t Divisor = 0;
  /// It is the count by itself, and not a factor or an addend of it.
  bool IsWhole = true;
};

class CountUses {
public:
  explicit CountUses(Unit &TU);

  /// The uses of a variable, member, accessor, enumerator or macro constant.
  ArrayRef<CountUse> of(const Expr *Number) const;
  /// Whether a number is one of those.
  bool isNamed(const Expr *Number) const { return nameFor(Number).first; }
  /// What is stored in it, passed for it or returned by it.
  SmallVector<const Expr *> sourcesOf(const Expr *Number);

private:
  /// A declaration or a macro's token, and for a library's member its object.
  using Name = std::pair<const void *, const void *>;

  Name nameFor(const Expr *Number) const;
  void add(const Expr *Number, CountUse Use);
  void addArithmetic(const BinaryOperator *Binary);
  void addIndexes();
  void addLengths();

  Unit &TU;
  llvm::DenseMap<Name, SmallVector<CountUse, 2>> Uses;
  llvm::DenseMap<const Decl *, SmallVector<const Expr *, 1>> Initializers;
};

/// The factors of a product as it is written, without their casts.
SmallVector<const Expr *, 4> factorsOf(const Expr *Product);

} // namespace clang::cudatidy
