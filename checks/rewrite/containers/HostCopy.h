// Has a host loop work on a host copy of a device vector.

#pragma once

#include "checks/core/Claim.h"
#include "checks/cuda/uses/HostLoop.h"

namespace clang::cudatidy {

Claim workOnHostCopy(Unit &TU, const HostLoop &Loop, const Expr *Vector,
                     ArrayRef<const Expr *> Accesses);

} // namespace clang::cudatidy
