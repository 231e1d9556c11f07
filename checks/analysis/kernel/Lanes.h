// The value that an expression has in each thread of one block.

#pragma once

#include "checks/cuda/calls/Intrinsics.h"
#include <bitset>

namespace clang::cudatidy {

using Threads = std::bitset<LargestBlock>;

/// Among which threads a value differs.
enum class Spread : uint8_t {
  /// It is the same in the whole block.
  None,
  Warps,
  Lanes,
  /// It may differ or not, like the result of a shuffle. This outranks the
  /// others, so that nothing is concluded from such a value.
  Unclear,
};

struct LaneValues {
  /// One for all threads, one for each, or none if they are not known.
  SmallVector<int64_t, 1> Numbers;
  /// Stands in for Numbers where they are not known.
  Spread Varies = Spread::None;
  /// For an address in a variable. Numbers are then offsets in bytes.
  const VarDecl *Target = nullptr;
  /// It comes from memory, so that nothing ties it to the thread's position.
  /// Such an address is anywhere from its one offset on.
  bool IsData = false;
  /// For a struct, the numbers and pointers that it was made with, by offset.
  std::vector<std::pair<int64_t, std::shared_ptr<const LaneValues>>> Members;

  bool isKnown() const { return !Numbers.empty() && !IsData; }
  int64_t operator[](unsigned Thread) const {
    return Numbers[Numbers.size() == 1 ? 0 : Thread];
  }
};

/// Never changed once made, so two that are one object are one value.
using Lanes = std::shared_ptr<const LaneValues>;

Lanes lanes(LaneValues Values);
inline Lanes uniform(int64_t Number) { return lanes({{Number}}); }
inline Lanes unknown(Spread Varies) { return lanes({{}, Varies}); }

/// The threads that run a piece of code together.
struct Team {
  unsigned BlockSize = 0;
  Threads Active;

  auto members() const {
    return llvm::make_filter_range(
        llvm::seq(BlockSize), [this](unsigned Each) { return Active[Each]; });
  }
  Lanes each(llvm::function_ref<int64_t(unsigned)> Number) const;
  Spread spreadOf(const Lanes &Value) const;
  /// The threads in which a known value is not zero.
  Threads where(const Lanes &Value) const;
  /// Integer arithmetic, in 64 bits.
  Lanes compute(BinaryOperatorKind Operation, const Lanes &Left,
                const Lanes &Right) const;
  /// An address, moved on by a number of elements of that many bytes.
  Lanes advance(const Lanes &Address, const Lanes &Count, int64_t Bytes) const;
  /// The value as a type holds it. It is the same object if nothing is lost.
  Lanes convert(const Lanes &Value, QualType Type, const ASTContext &AST) const;
};

} // namespace clang::cudatidy
