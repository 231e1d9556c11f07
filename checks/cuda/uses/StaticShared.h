// The room that a kernel's __shared__ variables of fixed size take.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

class StaticShared {
public:
  explicit StaticShared(Unit &TU) : TU(TU) {}

  /// The least that a kernel and its callees need. A variable that the compiler
  /// may drop does not count.
  int64_t bytesOf(const FunctionDecl *Kernel);

private:
  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, int64_t> Known;
};

} // namespace clang::cudatidy
