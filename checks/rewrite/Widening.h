// Arithmetic in 32 bits whose result is widened afterwards, and the edit that
// widens it first.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

bool isIntegerOf(unsigned Bits, const Expr *Value, const Unit &TU);

struct LateWidening {
  const Expr *Product;
  /// The sum that holds the product.
  const Expr *Whole;
  /// The conversion to 64 bits, or the subscript that implies one. Null if the
  /// sum stays narrow.
  const Expr *By = nullptr;
  /// The cast that the author wrote, if any.
  const ExplicitCastExpr *Written = nullptr;
};

/// What becomes of a product, or a shift to the left, of 32 bits.
LateWidening lateWideningOf(const Expr *Product, const Unit &TU);

/// Casts the first factor of each product to the type that By gives, and drops
/// the cast that came too late.
void widenEarly(Editor &Edits, const LateWidening &Seen);
/// The same with a given type, where the sum may still be narrow.
void widenEarly(Editor &Edits, const LateWidening &Seen, StringRef Type);

} // namespace clang::cudatidy
