// Which classes have objects in memory that both sides can reach.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// Whether the unit shows any sign that an object of a class, or one that holds
/// it, is put into memory that the GPU can reach.
bool mayBeShared(const CXXRecordDecl *Class, Unit &TU);

} // namespace clang::cudatidy
