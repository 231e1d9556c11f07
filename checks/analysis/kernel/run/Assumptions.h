// What must be so for a thread to be on a path whose conditions are not known.

#pragma once

#include "checks/analysis/kernel/run/Lanes.h"

namespace clang::cudatidy::kernel {

/// How far-fetched it is to assume a condition, from the least to the most.
enum class Doubt : uint8_t {
  None,
  /// A flag among the inputs.
  Mode,
  /// A size that is not known.
  Size,
  /// The order of loaded values.
  Data,
  /// A test that may single out one thread, as a search for a key does.
  Picks,
  Unclear,
};

struct Assumption {
  struct Way {
    Threads Taken;
    const Assumption *Assumed;
  };

  /// It is negative if IsOrder, and else zero; or the opposite of that.
  Lanes Gap;
  bool IsOrder = false;
  bool Holds = true;
  Doubt Level = Doubt::Unclear;
  const Assumption *Outer = nullptr;
  /// Where paths have met, it is one of these instead.
  std::vector<Way> Either;
};

struct Presence {
  const Assumption *Assumed;
  unsigned Thread;
};

/// Whether threads can be on their paths in one and the same launch, with no
/// assumption more doubtful than Most.
bool canCoincide(ArrayRef<Presence> All, Doubt Most);

Doubt doubtOf(const LaneValues &Gap, bool IsOrder, const Team &Among);

} // namespace clang::cudatidy::kernel
