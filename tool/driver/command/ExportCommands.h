// A compilation database that stock clang-tidy and clangd can read.

#pragma once

#include "tool/driver/command/Command.h"

namespace clang::cudatidy {

/// Writes Folder/compile_commands.json, unless that is the build's Own.
llvm::Error exportCommands(ArrayRef<Command> Builds, StringRef Folder,
                           StringRef Own);

} // namespace clang::cudatidy
