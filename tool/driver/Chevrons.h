// nvcc reads `<< <1, 1 >> >` as a launch, and Visual Studio writes it so. Clang
// does not, so such launches are respelled in memory, at equal length, which
// keeps every offset true for the file on disk.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

/// The code with its spaced chevrons closed up, or nothing if it has none.
std::optional<std::string> closeChevrons(StringRef Code);

/// Respells the main file, and each file of the user's that it goes on to
/// include. Call it before the main file is read.
void readSpacedChevrons(Preprocessor &PP);

} // namespace clang::cudatidy
