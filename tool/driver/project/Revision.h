// How a git checkout differs from an earlier revision.
//
// `git diff` and `git status` run the filters, hooks and monitors that a
// repository configures. So git only lists names and hashes here, and the files
// are compared with those directly.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"
#include <set>

namespace clang::cudatidy {

/// The files of the checkout around Folder that were added, edited or removed
/// since its HEAD parted from Revision, committed or not, as absolute paths.
/// Submodules count, and what git ignores does not. Only the files that pass
/// Matters are looked at.
Expected<std::set<std::string>>
filesChangedSince(StringRef Revision, StringRef Folder,
                  llvm::function_ref<bool(StringRef)> Matters);

} // namespace clang::cudatidy
