// Which threads have used each piece of shared memory since the last barrier.

#pragma once

#include "checks/analysis/kernel/ThreadDependence.h"

namespace clang::cudatidy {

class SharedUses {
public:
  /// An update is a write that many threads may rightly make to one place.
  enum class Kind : uint8_t { Read, Write, Update };
  /// From when, and until before when, on the clock of the run.
  using Period = std::pair<unsigned, unsigned>;
  struct Conflict {
    Race Found;
    unsigned FirstTime;
  };

  /// Records a use, and returns an earlier one that it races with.
  std::optional<Conflict> add(const Expr *Node, Kind How, const Team &By,
                              const LaneValues &Address, unsigned Time);
  void syncBlock() { Cells.clear(); }
  void syncWarps(unsigned Time) { WarpsSynced = Time; }

  /// The branches that were followed, but do not lead to the present code.
  SmallVector<Period> Untaken;

private:
  struct Touch {
    const Expr *Node;
    Kind How;
    unsigned Time;
    unsigned Lowest;
    unsigned Highest;
  };

  std::optional<Conflict> between(const VarDecl *Variable, const Touch &Earlier,
                                  const Touch &Later) const;

  llvm::DenseMap<std::pair<const VarDecl *, int64_t>, SmallVector<Touch, 2>>
      Cells;
  unsigned WarpsSynced = 0;
};

} // namespace clang::cudatidy
