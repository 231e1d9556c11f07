// Mends a copy of a container object inside the body of a macro, such as
// `cudaMemcpy(to, &vec, sizeof(vec), kind)` where `vec` is a parameter.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// Whether Value is `&x` or `sizeof(x)` of a vector, spelled in a macro's body.
bool isSpelledInMacro(Unit &TU, const Expr *Value);

/// Turns such a value into the address or the size of the elements. It declines
/// unless every use of the macro needs the same edit.
void useElementsInMacro(Editor &Edits, const Expr *Value);

} // namespace clang::cudatidy
