// The compile commands that clangd uses for the files of a CUDA project.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace clang::cudatidy {

/// Turns the build's command for File into one that Clang understands.
void translateForEditor(tooling::CompileCommand &Entry, StringRef File);

/// Whether translateForEditor made Entry, as a command that reads CUDA.
bool isTranslatedCuda(const tooling::CompileCommand &Entry);

/// The name under which a setupProblem is shown.
constexpr llvm::StringLiteral SetupProblemCode = "setup";

/// Why File's command or options could not be worked out last time, or "".
std::string setupProblem(StringRef File);

/// Adds to a database that guesses the commands of unlisted files. Its guesses
/// read flags as Clang's, which garbles nvcc's, so a CUDA file is given the
/// command of a listed one untouched.
std::unique_ptr<tooling::CompilationDatabase>
lendCudaCommands(std::unique_ptr<tooling::CompilationDatabase> Guessing);

} // namespace clang::cudatidy
