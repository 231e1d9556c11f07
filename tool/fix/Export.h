// Findings and fixes in the format of clang-apply-replacements.

#pragma once

#include "checks/core/Finding.h"
#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

/// That tool applies every edit that it is given, so the file holds only fixes
/// that are allowed and that fit together, and each edit once.
llvm::Error exportFixes(ArrayRef<Finding> Findings, bool AllowsUnsafe,
                        StringRef Path);

} // namespace clang::cudatidy
