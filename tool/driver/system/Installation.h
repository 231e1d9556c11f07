// Where the running program finds the files that were installed with it.

#pragma once

#include "clang/Basic/LLVM.h"
#include <string>

namespace clang::cudatidy {

StringRef version();

/// The folder that holds bin and share.
std::string installationPrefix();

/// A file or folder under share/cuda-tidy, which lies beside bin.
std::string installedPath(const Twine &Relative);

/// The manual's page for the check with this name.
std::string pageOf(StringRef Check);

/// The folder with Clang's own headers.
StringRef clangResourceDirectory();

/// Differs between any two builds of the program.
const std::string &buildStamp();
/// Takes on the stamp of the cuda-tidy beside this program, to read its cache.
void shareCacheWithCommandLine();

/// The name on this system of a header that code for Windows includes. That is
/// in Folder, unless this is empty, or is one of the tool's stand-ins.
std::string windowsSpellingOf(StringRef Name, StringRef Folder);

} // namespace clang::cudatidy
