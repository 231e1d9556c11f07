// Byte counts that measure a vector's elements in place of its object.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// Turns the `sizeof` of a container into the size of the elements of Vector.
void countElementBytes(Editor &Edits, const UnaryExprOrTypeTraitExpr *SizeOf,
                       const Expr *Vector, const Expr *Site);

/// Declines if a vector was declared empty and nothing sizes it before Site.
void declineIfEmpty(Editor &Edits, const Expr *Vector, const Expr *Site);

} // namespace clang::cudatidy
