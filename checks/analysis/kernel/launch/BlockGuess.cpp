#include "checks/analysis/kernel/launch/BlockGuess.h"

namespace clang::cudatidy::kernel {

static bool writesFirstPartToo(const Model &Kernel, const Access &Later) {
  const Term First = Later.Offset - Later.Offset.fixedPart();
  return llvm::any_of(Kernel.Accesses, [&](const Access &Each) {
    return Each.Buffer == Later.Buffer && Each.writes() &&
           Each.Guards == Later.Guards && Each.Offset == First;
  });
}

/// A kernel that has `threadIdx.x == 0` alone act for its block has one row.
static bool hasOneRow(const Model &Kernel) {
  return llvm::any_of(Kernel.Accesses, [&](const Access &Each) {
    auto IsTested = [&](unsigned Axis) {
      return llvm::any_of(guardsOf(Each.Guards), [&](const Guard *Test) {
        // A bound on x lets many threads by.
        return Kernel.restsOn(Test->Condition, Coordinate::Of::Thread, Axis) &&
               (Axis > 0 || !boundOf(Test->Condition, Test->Holds));
      });
    };
    return Each.How == Access::Use::Write && Each.Offset.constant() &&
           Kernel.Buffers[Each.Buffer].isShared() && IsTested(0) &&
           !IsTested(1) && !IsTested(2);
  });
}

static int64_t mostThreadsAlong(const Model &Kernel, unsigned Axis) {
  if (Axis > 0 && hasOneRow(Kernel))
    return 1;
  // A smaller ratio is more likely a few items for each thread.
  constexpr int64_t SmallestSide = 4;
  const Atom *Thread =
      Kernel.coordinate(Coordinate::Of::Thread, Axis).soleAtom();
  int64_t Most = Thread->Values.High + 1;
  for (const Access &Each : Kernel.Accesses) {
    const int64_t Stride = Each.Offset.multipleOf(Thread);
    if (Stride <= 0)
      continue;
    for (const auto &[Of, Multiple] : Each.Offset.addends())
      if (!Of->Of && Multiple / Stride >= SmallestSide &&
          (Kernel.restsOn(Term::of(Of), Coordinate::Of::Thread) ||
           Kernel.restsOn(Term::of(Of), Coordinate::Of::Block)))
        Most = std::min(Most, Multiple / Stride);
    if (const Buffer &Memory = Kernel.Buffers[Each.Buffer];
        Memory.isShared() && Memory.Bytes >= Stride &&
        llvm::none_of(guardsOf(Each.Guards), [&](const Guard *Test) {
          return !Test->IsLoopTest ||
                 Kernel.restsOn(Test->Condition, Coordinate::Of::Thread);
        }))
      Most = std::min(Most, *Memory.Bytes / Stride);
    // One array may be cut into parts that each have an element for a thread.
    if (!Kernel.Buffers[Each.Buffer].isShared() || !Each.writes())
      continue;
    if (const int64_t Part = Each.Offset.fixedPart() / Stride;
        Part >= WarpSize ||
        (Part >= SmallestSide && writesFirstPartToo(Kernel, Each)))
      Most = std::min(Most, Part);
  }
  // A row may be padded, or have a halo.
  return static_cast<int64_t>(llvm::bit_floor<uint64_t>(Most));
}

Triple guessBlock(const Model &Kernel, const Extent &Given, int64_t Threads) {
  Threads = std::min(Threads, Kernel.MostThreads.value_or(LargestBlock));
  Triple Block{1, 1, 1};
  SmallVector<unsigned, 3> Open;
  int64_t Left = Threads;
  for (const unsigned Axis : llvm::seq(3U))
    if (Given[Axis]) {
      Block[Axis] = *Given[Axis];
      Left /= std::max<int64_t>(Block[Axis], 1);
    } else if (Kernel.reads(Coordinate::Of::Thread, Axis) ||
               Kernel.reads(Coordinate::Of::BlockSize, Axis)) {
      Open.push_back(Axis);
    }
  for (const unsigned Axis : Open) {
    int64_t Size = Left;
    if (Axis != Open.back())
      Size = Axis == 0 ? std::min<int64_t>(Left, WarpSize) : Left / 2;
    Block[Axis] = std::clamp<int64_t>(Size, 1, mostThreadsAlong(Kernel, Axis));
    Left /= Block[Axis];
  }
  return Block;
}

} // namespace clang::cudatidy::kernel
