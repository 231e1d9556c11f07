// Has a CUDA call work on the elements of a container, and not on its object.

#pragma once

#include "checks/core/Claim.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

/// An argument that stands for a container object and not for its elements.
struct Misuse {
  Role Use;
  const Expr *Argument;
  /// The argument, past casts and variables that only hold it.
  const Expr *Value;
  /// The container, where the argument is one or is its address.
  const Expr *Object;
  Container Kind;
  /// Set where the container is a member of what the argument points to.
  const FieldDecl *Member = nullptr;
};

/// SizeOf is that of a container in the call's size, or null.
Claim useElements(Unit &TU, const ApiCall &Site, ArrayRef<Misuse> Misuses,
                  const UnaryExprOrTypeTraitExpr *SizeOf);

} // namespace clang::cudatidy
