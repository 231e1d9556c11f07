// The macro or function with which a project checks a CUDA status.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// The name that `cuda-tidy.CheckMacro` gives. Declines if there is none, or if
/// it cannot be used at Site.
std::string checkMacroAt(Editor &Edits, const Expr *Site);

} // namespace clang::cudatidy
