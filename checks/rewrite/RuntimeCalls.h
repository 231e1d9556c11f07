// Where a fix may not add a call of the CUDA runtime.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// Declines or doubts the fix if the code at Near may run on the GPU, in a
/// callback of a stream, or while a stream is captured.
void requireRuntime(Editor &Edits, const Stmt *Near);

} // namespace clang::cudatidy
