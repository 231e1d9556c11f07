// Finds the compile commands in what a build has printed. It runs nothing.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace clang::cudatidy {

/// The build is taken to have started in the first of Starts that has its
/// files.
std::vector<tooling::CompileCommand>
commandsInLog(StringRef Log, ArrayRef<std::string> Starts);

} // namespace clang::cudatidy
