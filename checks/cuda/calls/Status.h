// The cudaError_t that a call returns, and whether anything looks at it.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

bool returnsStatus(const Call &Site);

/// Whether a type is the status of a CUDA library, whose zero is success.
bool isLibraryStatus(QualType Type, const Unit &TU);

/// Whether it calls cudaGetLastError or cudaPeekAtLastError.
bool asksForLastError(const Call &Site, const Unit &TU);

/// Whether an expression is a whole statement. A cast to void counts as a use.
bool isDiscarded(const Expr *Value, const Unit &TU);

} // namespace clang::cudatidy
