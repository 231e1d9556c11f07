// The value that a term has in each thread of one block.
//
// An unknown gets a stamp: an arbitrary number whose low half is zero. Sums and
// multiples are then computed as usual, so `w + t + 1` in one thread equals
// `w + t` in the next, whatever w is. Any other operation makes a new stamp.
// Equal stamps mean equal values; different ones mean nothing.

#pragma once

#include "checks/analysis/kernel/launch/Scenario.h"
#include <bitset>

namespace clang::cudatidy::kernel {

using Threads = std::bitset<LargestBlock>;

/// What a value rests on, from the best to the worst.
enum class Basis : uint8_t { Known, Inputs, Data, Unclear };

/// Among which threads a value differs.
enum class Spread : uint8_t {
  None,
  Warps,
  Lanes,
  /// This outranks the others, so that nothing is concluded from such a value.
  Unclear,
};

struct LaneValues {
  /// One for all threads, or one for each.
  SmallVector<int64_t, 1> Numbers{0};
  Basis Rests = Basis::Known;
  /// The sampled unknowns that went into it.
  Taint Samples = 0;
  /// Different stamps may well be one value, as after a division.
  bool IsBlurred = false;

  int64_t operator[](unsigned Thread) const {
    return Numbers[Numbers.size() == 1 ? 0 : Thread];
  }
  bool isKnownIn(unsigned Thread) const {
    return Rests == Basis::Known ||
           (Rests != Basis::Unclear && llvm::isInt<32>((*this)[Thread]));
  }
  /// Takes on what another value rests on.
  void inherit(const LaneValues &Other);
};

/// Never changed once made, so two that are one object are one value.
using Lanes = std::shared_ptr<const LaneValues>;

/// Shortens the numbers if all are equal, and sees if stamps have cancelled.
Lanes lanes(LaneValues Values);
Lanes unclearLanes();
int64_t stamp(int64_t Left, int64_t Right);
/// The known part of a number that may hold stamps, and the rest.
inline int64_t knownPart(int64_t Number) {
  return static_cast<int32_t>(Number);
}
inline int64_t stampPart(int64_t Number) {
  return *fold(BO_Sub, Number, knownPart(Number));
}

/// Adds a multiple of a value to a sum.
void addTo(LaneValues &Sum, const LaneValues &Part, int64_t Multiple);
Lanes compute(BinaryOperatorKind Is, const LaneValues &Left,
              const LaneValues &Right);

/// The threads that run a piece of code together.
struct Team {
  unsigned BlockSize = 0;
  Threads Active;

  auto members() const {
    return llvm::make_filter_range(
        llvm::seq(BlockSize), [this](unsigned Each) { return Active[Each]; });
  }
  Spread spreadOf(const LaneValues &Value) const;
};

} // namespace clang::cudatidy::kernel
