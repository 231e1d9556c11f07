// A compilation database that stock clang-tidy and clangd can read.

#pragma once

#include "tool/driver/Project.h"

namespace clang::cudatidy {

/// Writes Folder/compile_commands.json, unless that is the project's own.
llvm::Error exportCommands(const Project &Checked, StringRef Folder);

} // namespace clang::cudatidy
