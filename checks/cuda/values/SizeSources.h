// The arithmetic that goes into the sizes of CUDA allocations and copies, found
// by going back from each through variables, helpers and their callers.

#pragma once

#include "checks/cuda/values/Values.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

class SizeSources {
public:
  explicit SizeSources(Unit &TU);

  /// Each operator and conversion, outermost first, with a size that it feeds.
  llvm::MapVector<const Expr *, const Expr *> Steps;

  /// Whether nothing but constants goes into a number.
  bool isFixed(const Expr *Value, unsigned Depth = 0);
  /// What is stored in a variable or added to it, and what a parameter is
  /// given.
  SmallVector<const Expr *> valuesGivenTo(const ValueDecl *Variable);

private:
  void trace(const Expr *Size);

  Unit &TU;
  llvm::DenseSet<const Decl *> Visited;
  llvm::DenseMap<const Decl *, bool> Fixed;
  llvm::DenseMap<const Decl *, SmallVector<const CXXConstructExpr *, 1>>
      Constructions;
};

} // namespace clang::cudatidy
