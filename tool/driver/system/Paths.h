// The forms of paths that the tool compares and stores.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <vector>

namespace clang::cudatidy {

/// Path as seen from Base, or from the working directory, with links resolved
/// if it exists.
std::string absolutePath(StringRef Path, StringRef Base = "");

/// Whether Path is Folder or lies in it. Both must be absolute.
bool isWithin(StringRef Path, StringRef Folder);

/// Path relative to Folder if it lies in it, and otherwise unchanged.
std::string relativeTo(StringRef Path, StringRef Folder);

/// Path as a file URI, or as a relative one if it is relative.
std::string uriOf(StringRef Path);

/// The path in Folder that Windows would take Name for, which is as long. It is
/// Name, with forward slashes, if there is none.
std::string spellingOnDisk(StringRef Name, StringRef Folder);

/// The names in a folder, in order. There are none if it cannot be read.
std::vector<std::string> namesInFolder(const Twine &Folder);
/// The same for names with versions in them, from the highest.
std::vector<std::string> newestFirstIn(const Twine &Folder);

/// The folder above the `bin` that holds a program, with links followed.
std::string prefixOf(StringRef Program);

/// The folders above Path, nearest first.
SmallVector<StringRef> foldersAbove(StringRef Path);

} // namespace clang::cudatidy
