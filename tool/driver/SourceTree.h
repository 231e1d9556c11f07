// What can be learnt about a project from its folders alone.

#pragma once

#include "clang/Basic/LLVM.h"
#include <string>
#include <vector>

namespace clang::cudatidy {

bool isSourceFile(StringRef Path);
bool isHeaderFile(StringRef Path);

/// The sources and headers in Folder, in order of path. Hidden folders and
/// CMake's own are left out.
std::vector<std::string> codeFilesIn(StringRef Folder, bool Recursive = true);

/// The top folder of the project that holds File.
std::string projectRootOf(StringRef File);

} // namespace clang::cudatidy
