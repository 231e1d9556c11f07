// Whether code only reads a device vector, so that a const one would do.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

bool isVectorOnlyRead(const VarDecl *Vector, Unit &TU);

} // namespace clang::cudatidy
