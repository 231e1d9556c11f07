// Where an iterator expression points, as far as its spelling and the
// initializers of its variables show. It does not follow control flow.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

struct Position {
  /// A container, or else a pointer or iterator whose origin is not seen.
  const Expr *Base = nullptr;
  bool InContainer = false;
  /// Whether Offset counts from end() and not from begin().
  bool FromEnd = false;
  bool Reversed = false;
  std::optional<int64_t> Offset = 0;
};

/// An adaptor has the position of the iterator by which it is compared.
Position positionOf(const Expr *Iterator, Unit &TU);

/// What a position that is based on a parameter means for one call.
std::optional<Position> positionAtCall(const Position &Inside, const Call &Site,
                                       Unit &TU);

/// The calls of the function that has the position's base as a parameter.
ArrayRef<const Call *> callsDeciding(const Position &Inside, Unit &TU);

enum class Identity : uint8_t { Same, Different, Unknown };

/// Whether two positions have one base.
Identity compareBases(const Position &Left, const Position &Right, Unit &TU);

} // namespace clang::cudatidy
