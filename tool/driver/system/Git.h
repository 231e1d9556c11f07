// Runs git so that a checkout's own configuration cannot make it run anything.
// That holds for commands that only list, and never read a file's contents.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

/// What git prints, or else the first line of its complaint.
Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Arguments);

} // namespace clang::cudatidy
