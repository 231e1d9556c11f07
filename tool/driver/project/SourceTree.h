// What can be learnt about a project from its folders alone.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace clang::cudatidy {

constexpr llvm::StringLiteral BuildScripts[] = {"CMakeLists.txt", "meson.build",
                                                "Makefile"};

bool isSourceFile(StringRef Path);
bool isHeaderFile(StringRef Path);

/// Visits the files in Folder and below, until Visit returns false. It leaves
/// out the Skipped paths, hidden folders and CMake's own.
void walk(StringRef Folder, const llvm::StringSet<> &Skipped,
          llvm::function_ref<bool(const std::string &)> Visit);

/// The sources and headers that such a walk finds and git does not ignore, in
/// order of path.
std::vector<std::string> codeFilesIn(StringRef Folder, bool Recursive = true);

/// The top folder of the project that holds File.
std::string projectRootOf(StringRef File);
/// The same by its repository or build files alone, and no lower than Least.
std::string markedRootOf(StringRef File, StringRef Least);

} // namespace clang::cudatidy
