// Finds PyTorch's headers in the active Python environment. It only looks at
// files, and runs no Python.

#pragma once

#include "tool/driver/project/IncludeScan.h"

namespace clang::cudatidy {

/// If a file includes PyTorch, and its command does not say where that is, adds
/// the flags that torch.utils.cpp_extension would.
void addInstalledTorch(Command &Build, IncludeScan &Scan);

} // namespace clang::cudatidy
