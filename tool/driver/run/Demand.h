// Which units the results of some others rest on, and which of those are not up
// to date.

#pragma once

#include "tool/driver/run/Linker.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

class Demand {
public:
  Demand(Linker &Link, ArrayRef<Linked *> Wanted);

  /// The wanted ones, and then those behind them.
  ArrayRef<Linked *> units() const { return Needed.getArrayRef(); }
  /// Those to analyse next, callees first. With none, all results stand.
  std::vector<Linked *> next() const;
  /// Those that are still not up to date after many tries.
  ArrayRef<Linked *> unsettled() const { return Unsettled.getArrayRef(); }

private:
  void need(Linked &Unit);
  void needAllOf(Linked &Unit);
  void follow(Linked &Asker, unsigned Position);
  void markStale(Linked &Unit);

  Linker &Link;
  llvm::SetVector<Linked *> Needed;
  llvm::SetVector<Linked *> Stale;
  llvm::SetVector<Linked *> Unsettled;
  /// The questions that matter, by unit and position.
  llvm::SetVector<std::pair<Linked *, unsigned>> Questions;
  llvm::DenseMap<const Linked *, SmallVector<const Linked *, 2>> Askers;
};

/// Gives ranks so that callees tend to come before their callers, and marks
/// them. Returns the plain C++ files among them, which no run has as jobs.
std::vector<Linked *> foresee(Linker &Link, Neighbours &Around,
                              ArrayRef<Linked *> Wanted);

/// Drops the findings that another unit reports where they are.
void dropEchoes(FileResult &Result, ArrayRef<const Linked *> Behind);

} // namespace clang::cudatidy
