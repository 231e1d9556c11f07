// The fixes for each way in which a container reaches device code.

#pragma once

#include "checks/core/Claim.h"
#include "checks/core/Unit.h"

namespace clang::cudatidy {

struct ContainerFix {
  Claim Share;
  /// Whether the device code is seen to write to the elements.
  bool Writes = false;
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

} // namespace clang::cudatidy
