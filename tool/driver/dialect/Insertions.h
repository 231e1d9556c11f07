// Supplies the tokens that nvcc can do without, and Clang cannot.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

/// Takes the preprocessor's one watcher of tokens, which clangd needs for
/// itself.
void insertWhatNvccAssumes(Preprocessor &PP);

} // namespace clang::cudatidy
