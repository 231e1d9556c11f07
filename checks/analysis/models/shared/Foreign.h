// What a library function is taken to do when no model knows it. That follows
// from its types and from where it is declared, never from its name.

#pragma once

#include "checks/analysis/memory/state/Model.h"

namespace clang::cudatidy {

/// The arguments have been evaluated.
Value callForeign(Machine &Mem, const Call &Site, ArrayRef<Value> Arguments);

/// An argument without the casts to the base classes that an operator takes.
const Expr *wholeObject(const Expr *Argument);

} // namespace clang::cudatidy
