// Turns a kernel into its model.

#pragma once

#include "checks/analysis/kernel/model/Model.h"

namespace clang::cudatidy::kernel {

/// What a place in the model stands for.
struct Origin {
  const Stmt *Node = nullptr;
  const FunctionDecl *Function = nullptr;
  /// The call that leads to that function.
  Place Caller = 0;
};

struct Lowered {
  const FunctionDecl *Function;
  Model Kernel;
  std::vector<Origin> Origins{1};
  /// The statements and expressions that were read.
  unsigned Effort = 0;
  bool IsCut = false;

  const Expr *expressionAt(Place At) const {
    return dyn_cast_or_null<Expr>(Origins[At].Node);
  }
  /// The call that leads from the function of Outer to Inner, or else null.
  const Expr *callTo(Place Inner, Place Outer) const;
};

std::unique_ptr<Lowered> lower(const FunctionDecl *Function, Unit &TU);

} // namespace clang::cudatidy::kernel
