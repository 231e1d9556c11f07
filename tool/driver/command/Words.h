// Splits command lines and response files into words, as a shell would.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

std::vector<std::string> wordsOf(StringRef Text);

/// Depth is the number of response files that lead to this one.
Expected<std::vector<std::string>> readResponseFile(const std::string &Path,
                                                    unsigned Depth);

/// Replaces each `@file` with its words. Unlike LLVM's own expansion, it keeps
/// to the limits in Files.h.
Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Words, StringRef Directory,
                    unsigned Depth = 0);

} // namespace clang::cudatidy
