// A size in bytes as it is written: a count times the size of an element.

#pragma once

#include "checks/cuda/values/Values.h"

namespace clang::cudatidy {

struct ByteSize {
  /// Reads a product, also behind variables that never change.
  ByteSize(const Expr *Bytes, const Unit &TU);

  const Expr *Bytes;
  /// The first factor that is a `sizeof`, or null.
  const UnaryExprOrTypeTraitExpr *SizeOf = nullptr;
  /// The other factors, which make up the count.
  SmallVector<const Expr *, 3> Factors;

  /// The type that SizeOf measures.
  QualType measured() const { return SizeOf->getTypeOfArgument(); }
  /// Whether it is a `sizeof` and no more.
  bool isOfOne() const { return SizeOf && Factors.empty(); }
  /// The count, if that is one factor.
  const Expr *count() const {
    return Factors.size() == 1 ? Factors[0] : nullptr;
  }
  /// Whether any part of it is a `sizeof`.
  bool hasSizeOf() const;
  /// Whether any part of it asks for the size() of a variable or member.
  bool asksSizeOf(const ValueDecl *Vector) const;

private:
  void addFactors(const Expr *Value, const Unit &TU);
  bool hasPart(llvm::function_ref<bool(const Stmt *)> Test) const;
};

/// The object in `object.size()`, or null.
const Expr *sizedObject(const Stmt *Node);

/// The `sizeof` of a container in a byte count, also behind a variable or a
/// helper.
const UnaryExprOrTypeTraitExpr *containerSizeIn(const Expr *Bytes, Unit &TU);

} // namespace clang::cudatidy
