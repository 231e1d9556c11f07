// Which bounds of a kernel are whole numbers of warps or blocks by design, so
// that a test against one need not part the threads.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

SmallVector<const ParmVarDecl *>
alignedParameters(const FunctionDecl *Kernel,
                  ArrayRef<const LaunchUse *> Launches, Unit &TU);

} // namespace clang::cudatidy
