// Where memory of unknown origin must be, going by what is done with it. The
// GPU can reach what a kernel dereferences, and the host what it dereferences
// itself. Managed and mapped memory are on both sides, so one use is no proof.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

class SidesInUse {
public:
  explicit SidesInUse(Unit &TU);

  /// The accesses of a piece of memory, in the order in which they were seen.
  ArrayRef<const Access *> of(const Memory *Target) const;
  /// Where one side dereferences it whenever At happens. Null if there is no
  /// such place, or if the other side dereferences it anywhere.
  const Access *onlyOn(Side Wanted, const Memory *Target,
                       const Event &At) const;
  /// The same for any dereference, whatever the other side does.
  const Access *dereference(Side Wanted, const Memory *Target,
                            const Event &At) const;
  /// Another copy, made whenever At happens, whose kind puts it on the device.
  const Access *copyOnDevice(const Memory *Target, const Event &At) const;
  /// Whether the unit shows any sign of memory that both sides can reach.
  bool mayShareMemory() const { return MayShare; }

private:
  Unit &TU;
  llvm::DenseMap<const Memory *, SmallVector<const Access *, 4>> ByTarget;
  /// Those of copies whose kind puts the memory on the device.
  llvm::DenseMap<const Memory *, SmallVector<const Access *, 2>> Copies;
  bool MayShare;
};

/// The side whose code makes an access. Unknown for a transfer.
Side sideOf(const Access &Use);

/// What leads to a node in the function that the analysis starts from.
const Stmt *outermostSite(const Stmt *Node, const Activation *Context);
/// The same, but stops in the function that holds Other.
const Stmt *siteBeside(const Stmt *Other, const Stmt *Node,
                       const Activation *Context, const Unit &TU);

/// Whether two events lie in the same branches. Code that handles several kinds
/// of memory tells them apart by branching.
bool happenTogether(const Event &Left, const Event &Right, const Unit &TU);

/// A note such as "the GPU uses 'p' here".
Note traceUse(Unit &TU, const Access &Use);

} // namespace clang::cudatidy
