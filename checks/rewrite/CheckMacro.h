// The macro or function with which a project checks a CUDA status.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// The name that `cuda-tidy.CheckMacro` gives. Declines if there is none, or if
/// it cannot be used at Site.
std::string checkMacroAt(Editor &Edits, const Expr *Site);

/// A statement that calls the CUDA runtime near a piece of host code, with the
/// check that the project uses there. Declines in code that the GPU may run.
std::string runtimeStatement(Editor &Edits, const Twine &Call,
                             const Stmt *Near);

/// For a fix that adds work on the default stream, which the project's own
/// streams may not wait for. Declines in code that the GPU may run.
void useDefaultStream(Editor &Edits, const Stmt *Near);

} // namespace clang::cudatidy
