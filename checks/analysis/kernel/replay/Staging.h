// A launch that should show a fault on a GPU. Unlike a witness, it has a value
// for every input and a size for every buffer.

#pragma once

#include "checks/analysis/kernel/passes/Fault.h"

namespace clang::cudatidy::kernel {

struct Staging {
  struct Room {
    enum class Source : uint8_t {
      /// The launch gives it.
      Known,
      /// A guard or the grid shows what the author takes it to be.
      Implied,
      /// It is meant to be more than enough.
      Ample,
    };

    int64_t Before;
    int64_t After;
    Source From;
  };

  Triple Grid;
  Triple Block;
  std::optional<int64_t> SharedBytes;
  /// For the kernel's inputs and coordinates.
  Assignment Values;
  /// By buffer.
  std::vector<Room> Rooms;
  /// Where the fault should show, and the other side of a race.
  SmallVector<Place, 2> Accesses;
  std::optional<unsigned> Buffer;
};

/// Launches are those of the kernel, for a fault that holds in any.
std::optional<Staging> stage(const Model &Kernel, const Fault &Seen,
                             ArrayRef<Binding> Launches);

} // namespace clang::cudatidy::kernel
