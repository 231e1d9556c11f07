// Evaluates a model's terms for all the threads of one block, when they are
// asked for.

#pragma once

#include "checks/analysis/kernel/run/Lanes.h"

namespace clang::cudatidy::kernel {

class Valuation {
public:
  Valuation(const Model &Kernel, const Scenario &Setting, const Triple &Block);

  Lanes of(const Term &Number);
  void set(const Atom *Merged, Lanes Value);
  /// What is loaded from now on need not be what was loaded before.
  void noteWrite(unsigned Buffer) { ++Versions[Buffer]; }
  /// To be given to startRound, for a loop that starts now.
  size_t mark() const { return Filled.size(); }
  /// Forgets what rests on the atoms of a loop.
  void startRound(size_t Mark, unsigned FirstAtom);

  /// About the number of operations on one thread's value, so far.
  uint64_t Work = 0;

private:
  const Lanes &of(const Atom *Which);
  Lanes ofUnknown(const Atom *Unknown);
  Lanes ofCoordinate(Coordinate::Of Is, unsigned Axis);
  Lanes ofHost(const Term &Number, int64_t Name) const;

  const Model &Kernel;
  const Scenario &Setting;
  const Triple Block;
  std::vector<Lanes> Known;
  std::vector<const Atom *> Filled;
  std::vector<int64_t> Versions;
  /// What is loaded in one round need not be what the next one finds.
  int64_t Rounds = 0;
};

/// The position in its block of the thread with a rank.
Triple threadIndexOf(unsigned Rank, const Triple &Block);

} // namespace clang::cudatidy::kernel
