// Puts changes on disk: all of them, or none.

#pragma once

#include "tool/fix/Changes.h"

namespace clang::cudatidy {

/// Replaces each file atomically, keeping its mode and owner. Then runs the
/// shell command Verify, unless it is empty, and restores the files if it
/// fails or is interrupted.
llvm::Error writeChanges(const Changes &Made, StringRef Verify);

} // namespace clang::cudatidy
