// Whether a pointer is ever freed or handed on, going by each place that names
// it. This follows no paths, so the length of the code does not matter.

#pragma once

#include "checks/cuda/calls/RuntimeApi.h"

namespace clang::cudatidy {

/// Whether code in another unit might use a member or a global.
bool isOpenToOtherUnits(const ValueDecl *Holder, const Unit &TU);

/// An allocation that nothing frees or keeps, in a function that makes at least
/// as many others that are freed.
struct Forgotten {
  const ApiCall *Allocation;
  /// A local pointer, or a member.
  const Expr *Pointer;
  const Expr *LastUse;
  const Expr *SiblingFreedBy;
};

std::vector<Forgotten> forgottenBuffers(Unit &TU);

} // namespace clang::cudatidy
