// On which side the function objects that an algorithm is given can be called.

#pragma once

#include "checks/cuda/calls/Algorithms.h"

namespace clang::cudatidy {

/// The first argument that could not be called on that side, or null.
const Expr *functorUnfitFor(Side Wanted, const AlgorithmCall &Site,
                            const Unit &TU);

} // namespace clang::cudatidy
