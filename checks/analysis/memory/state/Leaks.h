// Decides whether a pointer that has gone was the last one to an allocation
// or a handle.

#pragma once

#include "checks/analysis/memory/state/Store.h"

namespace clang::cudatidy {

class Leaks {
public:
  Leaks(const Store &Heap, MemoryFacts &Facts) : Heap(Heap), Facts(Facts) {}

  /// Off where pointers may be kept in a way that the store does not show.
  bool AreReported = true;
  bool IsAtExit = false;

  void check(const Value &Dropped, const Stmt *At, const FunctionDecl *Function,
             const ValueDecl *Holder);

private:
  const Store &Heap;
  MemoryFacts &Facts;
};

} // namespace clang::cudatidy
