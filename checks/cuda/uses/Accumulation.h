// How the uses of a local variable build up a sum or a maximum.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// The `+=` or `-=` that is the first use of a variable with no value, or null.
const Expr *additionToUnset(const VarDecl *Sum, Unit &TU);

struct LostTerms {
  const BinaryOperator *Store = nullptr;
  /// The call that adds up the variable over threads.
  const Expr *Total = nullptr;
};

/// For a variable that starts at zero, and that a strided loop only assigns to.
LostTerms overwrittenPartialSum(const VarDecl *Sum, const Unit &TU);

/// The step that keeps in a variable the greater of itself and a value, if that
/// value may be negative. Otherwise null.
const Expr *signedMaximumIn(const VarDecl *Most, const Unit &TU);

/// Whether a type is a library's function object for the greater of two values.
bool isMaximum(QualType Functor, const Unit &TU);

} // namespace clang::cudatidy
