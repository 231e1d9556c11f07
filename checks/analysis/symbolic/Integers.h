// Arithmetic on known integers, and on ranges of them. Host and device code
// both compute with these.

#pragma once

#include "clang/AST/OperationKinds.h"
#include <cstdint>
#include <optional>

namespace clang::cudatidy {

/// How many bits an integer type has, and whether one is its sign.
struct Width {
  unsigned Bits = 64;
  bool IsSigned = true;

  /// A number as a variable of this width holds it.
  int64_t wrap(int64_t Number) const;
};

/// The result in 64 bits, which wrap. Nothing where C++ defines none.
std::optional<int64_t> fold(BinaryOperatorKind Operation, int64_t Left,
                            int64_t Right);

/// Low and High are included. The ends of int64_t stand for no bound.
struct Interval {
  int64_t Low = INT64_MIN;
  int64_t High = INT64_MAX;

  static Interval of(Width Type);
  static Interval exactly(int64_t Number) { return {Number, Number}; }

  Interval operator+(Interval Other) const;
  Interval operator*(Interval Other) const;
  /// Rounds toward zero, as C++ does. The divisor is positive.
  Interval operator/(int64_t Divisor) const;
  bool contains(Interval Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
};

} // namespace clang::cudatidy
