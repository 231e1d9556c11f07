// The errors that Clang gives for code that nvcc accepts, and after which the
// AST is still whole. Those that would leave a hole are headed off in
// NvccRules.cpp.

#pragma once

#include "clang/Sema/Sema.h"

namespace clang::cudatidy {

/// Whether the code in hand is hidden from the host compiler, which is stricter
/// than nvcc's own front end.
bool isDeviceOnly(const Sema &Clang);

/// Whether to drop an error and its notes. Call it as the error is reported.
bool isWaived(const Diagnostic &Error, Sema &Clang);

} // namespace clang::cudatidy
