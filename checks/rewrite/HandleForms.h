// Turns raw pointers, device_ptrs and iterators into one another.

#pragma once

#include "checks/cuda/uses/MixedHandles.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

void convertHandle(Editor &Edits, const HandleOperand &Value,
                   Handle::Form Wanted);

/// Gives a variable the type of its value, if that suits all of its uses.
bool retypeHandle(Editor &Edits, const VarDecl *Variable);

} // namespace clang::cudatidy
