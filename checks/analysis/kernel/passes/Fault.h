// What the passes find in a kernel.

#pragma once

#include "checks/analysis/kernel/run/BlockRun.h"

namespace clang::cudatidy::kernel {

struct Fault {
  enum class Kind : uint8_t {
    /// At is an access. Other is the guard with `<=` that lets it by, if any.
    OutOfBounds,
    /// At is a guard that lets one more thread by than the grid is sized for.
    OffByOne,
    /// At is a guard that lets an index reach the length of a row, in Other.
    PastRow,
    /// At is the read, and Other the guard.
    ReadBeforeGuard,
    /// At and Other are the tests of two axes.
    JoinedAxes,
    /// At is an access, under a grid that rounds up.
    Unguarded,
    /// For these three, At is the guard that says what the grid has to cover.
    GridRoundsDown,
    GridTooSmall,
    GridTooLarge,
    /// At is the loop of a reduction.
    OddHalving,
    /// For these five, At is a formula or a loop.
    IgnoresThreads,
    SumForProduct,
    WrongBlockSize,
    WrongStride,
    UnusedCounter,
    /// For these, At and Other are the later and the earlier access.
    MissingBarrier,
    ImplicitWarpSync,
    LostUpdate,
    ConflictingStores,
    NeighbourInPlace,
    /// At updates through a loaded index, and Other is an atomic, if any.
    ScatteredUpdate,
    UnsetShared,
    /// For these, At is the call, and Other the condition that parts threads.
    DivergentBarrier,
    DivergentWarpCall,
    /// Count is the mask, and Element the lane.
    LaneOutsideMask,
    /// Count is the width.
    ShuffleWidth,
  };
  struct Actor {
    Triple Block;
    Triple Thread;
    bool Writes = false;
  };

  Kind Is;
  Place At;
  Place Other = 0;
  std::optional<unsigned> Buffer;
  /// The threads at At and at Other.
  SmallVector<Actor, 2> Actors;
  /// An index, and the number that it is held against.
  int64_t Element = 0;
  int64_t Count = 0;
  unsigned Axis = 0;
  /// A statement between two accesses that the whole block reaches.
  Place Between = 0;
  /// The threads are lanes of one warp; or for a barrier, each warp is whole.
  bool IsAboutWarps = false;
  /// For a grid: a further block would write nothing beyond the range.
  bool IsAllGuarded = false;
  /// The grid ends at the limit, so that no thread meets the wrong guard.
  bool IsLatent = false;
  /// It showed only once the unknown sizes were given values.
  bool IsSampled = false;
  /// The terms whose inputs a message should show.
  SmallVector<Term, 2> RestsOn;
  /// Absent if it holds whatever the launch is.
  std::optional<Scenario> Setting;
};

using Faults = std::vector<Fault>;

/// A pass over the runs of one scenario.
class Pass : public Observer {
public:
  explicit Pass(Faults &Out) : Out(Out) {}

protected:
  bool hasFound(Fault::Kind Is, Place At) const {
    return llvm::any_of(
        Out, [&](const Fault &Each) { return Each.Is == Is && Each.At == At; });
  }
  /// Adds a fault that a thread has in an access.
  Fault &add(Fault::Kind Is, const BlockRun &Run, const Access &Use,
             unsigned Thread) {
    Fault &Made = Out.emplace_back(Fault{Is, Use.At, 0, Use.Buffer});
    Made.Actors.push_back(
        {Run.Index, threadIndexOf(Thread, Run.Setting.Block), Use.writes()});
    Made.RestsOn.push_back(Use.Offset);
    for (const Guard *Each : guardsOf(Use.Guards))
      Made.RestsOn.push_back(Each->Condition);
    Made.Setting = Run.Setting;
    return Made;
  }

  Faults &Out;
};

} // namespace clang::cudatidy::kernel
