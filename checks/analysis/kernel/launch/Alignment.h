// Which sizes of a kernel are whole numbers of warps or blocks by design.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy::kernel {

/// Whether the kernel, or the code that launches it, asserts or tests that a
/// parameter is a multiple of something.
bool isCheckedMultiple(const FunctionDecl *Kernel, unsigned Parameter,
                       const LaunchUse *Start, Unit &TU);

/// Whether that is so, or a launch shows it. A test against such a bound need
/// not part the threads.
bool isAligned(const FunctionDecl *Kernel, unsigned Parameter,
               ArrayRef<const LaunchUse *> Launches, Unit &TU);

} // namespace clang::cudatidy::kernel
