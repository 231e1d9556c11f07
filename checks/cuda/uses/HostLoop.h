// What a loop in host code does, gathered once.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

struct HostLoop {
  HostLoop(const Stmt *Node, Unit &TU);

  /// Whether Value moves on with each round.
  bool drives(const Expr *Value, int Depth = 0) const;
  bool declares(const Expr *Value) const {
    return Declared.contains(variableOf(Value));
  }

  const Stmt *Node;
  llvm::SetVector<const Stmt *> Inside;
  llvm::SmallPtrSet<const Decl *, 8> Declared;
  llvm::SmallPtrSet<const Decl *, 8> Stepped;
  /// The constant in a test of the form `i < 8`.
  std::optional<int64_t> Bound;
  bool UsesDevice = false;
  bool CallsUser = false;
  /// It writes to an element on the device, of a vector that it does not name.
  bool WritesThroughAlias = false;
};

} // namespace clang::cudatidy
