// The text of the bound that code puts on an index, for a message or a fix.
// Whether an index may pass the end is for the analysis to say.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

/// For `a[i]`, the `n` of the only `i < n` or `i >= n` in its function, or
/// null.
const Expr *boundOfIndex(const Expr *Element, const Unit &TU);

/// The same for an element that a kernel uses, as the argument of its launch.
const Expr *boundAtLaunch(const Expr *Element, const Expr *Site,
                          const Unit &TU);

} // namespace clang::cudatidy
