// A binding with values for its unknowns.
//
// No single choice proves anything of sizes that are not known. A fault counts
// if it shows with none chosen, or with choices that have little in common.

#pragma once

#include "checks/analysis/kernel/launch/Binding.h"
#include "checks/analysis/kernel/launch/BlockGuess.h"

namespace clang::cudatidy::kernel {

enum class Sample : uint8_t {
  /// Only the block gets a size.
  Open,
  /// The same, with a block of two warps where the launch does not say.
  OpenNarrow,
  /// A few blocks' worth, and each unknown more than the one before.
  Rising,
  /// The other way round, with the largest block.
  Falling,
  /// Small and equal.
  Modest,
  /// The least that the grid needs, and one for the rest.
  Least,
};

/// Whether the counts that the grid divides fill its last block.
enum class Fit : uint8_t { AsGridAllows, Whole, Ragged };

/// A set of a binding's unknowns, other than those of the block.
using Taint = uint64_t;

struct Scenario {
  const Binding *Bound;
  Assignment Values;
  Triple Block;
  Extent Grid;
  bool IsBlockKnown;

  std::optional<int64_t> valueOf(const Term &Number) const {
    return evaluate(Number, Values);
  }
  Taint taintOf(const Term &Number) const;
  /// The kernel's own unknowns, in the first thread of a block.
  Assignment forFirstThread(const Model &Kernel, const Triple &Index) const;
};

/// Nothing if the host's path allows no such launch.
std::optional<Scenario> sample(const Model &Kernel, const Binding &Bound,
                               Sample Kind, Fit Counts = Fit::AsGridAllows);

} // namespace clang::cudatidy::kernel
