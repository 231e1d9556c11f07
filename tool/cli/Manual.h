// The commands that describe the tool, and check nothing.

#pragma once

#include "tool/cli/Options.h"

namespace clang::cudatidy {

/// Prints the page of the check with this name.
llvm::Error explain(StringRef Check, raw_ostream &Out);

/// Prints the checks, or the whole configuration, that the first path gets.
llvm::Error describeConfiguration(Options &Asked, raw_ostream &Out);

/// Prints the release, and the Clang and the toolkit that a run would use.
void printVersions(StringRef CudaPath, raw_ostream &Out);

} // namespace clang::cudatidy
