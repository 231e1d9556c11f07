// Copies that go the wrong way by the evidence of the code around them, and not
// by where their memory was allocated.

#pragma once

#include "checks/analysis/memory/facts/SidesInUse.h"

namespace clang::cudatidy {

/// An operand whose uses put it on the other side than the kind does.
struct Misplaced {
  Role Operand;
  SmallVector<const Access *, 2> Shown;
};

std::optional<Misplaced> misplacedByUse(const ApiUse &Copy, Unit &TU);

/// Whether a copy between the two sides has one address for both.
bool copiesOntoItself(const ApiUse &Copy, const Unit &TU);

/// For an upload of memory that holds nothing yet, which the host reads next:
/// the GPU's write that it destroys before anything has read it. Otherwise
/// null.
const Access *resultLostBy(const ApiUse &Copy, Unit &TU);

/// With both pointers on the wrong side, either they or the kind are back to
/// front. Nothing if the code around does not tell.
std::optional<bool> areOperandsSwapped(const ApiUse &Copy,
                                       const MemoryFacts &Facts);

} // namespace clang::cudatidy
