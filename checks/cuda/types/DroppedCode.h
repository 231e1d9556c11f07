// The types of expressions that Clang dropped after an error, read from tokens.
//
// A failed cast or subscript leaves nothing in the AST, and any error empties
// the instance of a template. This reads a variable and the members, calls and
// subscripts that follow it, which is enough to see what such code was given.

#pragma once

#include "checks/cuda/types/TypedOperand.h"

namespace clang::cudatidy {

struct DroppedCode {
  explicit DroppedCode(Unit &TU);

  /// For `a.b[i]`, each of `a`, `a.b` and `a.b[i]`.
  std::vector<TypedOperand> Operands;
  /// The local variables of emptied instances, which no statement leads to.
  std::vector<const VarDecl *> Locals;
};

} // namespace clang::cudatidy
