// Decides whether a pointer that has gone was the last one to an allocation.

#pragma once

#include "checks/analysis/memory/state/Store.h"

namespace clang::cudatidy {

class Leaks {
public:
  Leaks(const Store &Heap, std::vector<Loss> &Found)
      : Heap(Heap), Found(Found) {}

  /// Off where pointers may be kept in a way that the store does not show.
  bool AreReported = true;
  bool IsAtExit = false;

  void check(const Value &Dropped, const Stmt *At, const FunctionDecl *Function,
             const ValueDecl *Holder);

private:
  const Store &Heap;
  std::vector<Loss> &Found;
};

} // namespace clang::cudatidy
