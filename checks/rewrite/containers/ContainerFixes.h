// The fixes for each way in which a container reaches device code.

#pragma once

#include "checks/core/Claim.h"
#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

struct ContainerFix {
  ContainerFix(Claim Share, bool Writes = false)
      : Share(share(std::move(Share))), Writes(Writes) {}

  SharedClaim Share;
  /// Whether the device code is seen to write to the elements.
  bool Writes;
};

/// Replaces a kernel's parameter with its parts, in every declaration, use and
/// launch that this unit sees.
ContainerFix flattenKernelParameter(Unit &TU, const FunctionDecl *Kernel,
                                    unsigned Index);

/// Makes a function object's member a pointer, wherever the object is built.
ContainerFix flattenMember(Unit &TU, const FieldDecl *Member);

/// Has a lambda capture the parts of variables, or of members of `this`.
Claim flattenCaptures(Unit &TU, const LambdaExpr *Lambda,
                      ArrayRef<const ValueDecl *> Captured);

/// Makes the outer one of nested vectors a host container, in all Spellings.
Claim keepRowsOnHost(Unit &TU, QualType Nested,
                     ArrayRef<UserCode::WrittenType> Spellings);

/// Gives a kernel that asks for a pointer the elements of a container. Argument
/// is that container, or else the address of Object.
Claim passElements(Unit &TU, const Launch &Start, const Expr *Argument,
                   const Expr *Object);

} // namespace clang::cudatidy
