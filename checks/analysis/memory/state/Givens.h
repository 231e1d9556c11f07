// What a function gets from its caller, while it is followed for its summary.
// It runs as if called with objects that nothing else can reach, and each thing
// that it reads there is noted with the way to it.

#pragma once

#include "checks/analysis/memory/state/Store.h"

namespace clang::cudatidy {

class Givens {
public:
  Givens(Store &Heap, Atoms &Fresh) : Heap(Heap), Fresh(Fresh) {}

  /// Notes where an unknown pointer or number comes from, and returns it.
  Value adopt(const Value &Unknown, Provenance From);
  /// What the caller has left in a cell. Nothing if that may have changed.
  std::optional<Value> initialAt(const Value &Place,
                                 llvm::function_ref<Value()> Conjure);

  /// By Id, so an owner comes before what its cells point to.
  std::map<unsigned, Block *> Blocks;
  std::vector<std::pair<const Atom *, Provenance>> Numbers;

private:
  Store &Heap;
  Atoms &Fresh;
  std::map<std::pair<unsigned, int64_t>, Value> Initial;
};

} // namespace clang::cudatidy
