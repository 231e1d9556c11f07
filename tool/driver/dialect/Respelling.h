// nvcc reads some text that Clang does not, such as `<< <1, 1 >> >` for a
// launch. It is respelled in memory, token by token and at equal length, which
// keeps every offset true for the file on disk.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

/// Respells the main file, and each file of the user's that it goes on to
/// include. Call it before the main file is read.
void readNvccSpellings(Preprocessor &PP);

} // namespace clang::cudatidy
