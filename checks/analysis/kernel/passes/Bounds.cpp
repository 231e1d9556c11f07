// Accesses outside their buffer, and reads of shared memory that is not set.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

namespace {
class Bounds : public Pass {
public:
  using Pass::Pass;

private:
  void access(BlockRun &Run, const Access &Use) override;
};

class UnsetShared : public Pass {
public:
  using Pass::Pass;

private:
  void access(BlockRun &Run, const Access &Use) override;
  void wait(BlockRun &Run, const Wait &Call) override {
    // Warps with jobs of their own do not run in the order of the source.
    IsOff |= Call.Is == Wait::Kind::Unseen || Run.absent().any();
  }
  void skip(BlockRun &Run, unsigned Loop) override {
    for (const Access &Each : Run.Kernel.Accesses)
      if (Each.writes() && Run.Kernel.isInLoop(Each, Loop))
        Unfollowed.insert(Each.Buffer);
  }
  void endBlock(BlockRun &) override {
    Written.clear();
    Unfollowed.clear();
  }

  /// By buffer, a bit for each byte.
  llvm::SmallDenseMap<unsigned, llvm::BitVector> Written;
  llvm::SmallDenseSet<unsigned> Unfollowed;
  bool IsOff = false;
};
} // namespace

/// Whether what is loaded can only raise an offset, if it is not negative.
static bool onlyAddsData(const Model &Kernel, const Term &Offset) {
  return llvm::all_of(Offset.addends(), [&](const Term::Addend &Each) {
    return Each.Multiple > 0 || Kernel.isPure(Term::of(Each.Of));
  });
}

/// The guard with `<=` that a thread only just passes.
static Place guardAtItsLimit(BlockRun &Run, const Access &Use,
                             unsigned Thread) {
  for (const Guard *Each : guardsOf(Use.Guards))
    if (const std::optional<Bound> Test = boundOf(Each->Condition, Each->Holds);
        Test && Test->IsInclusive && !Test->Index.constant() &&
        Use.Offset == Test->Index * Use.Bytes &&
        (*Run.Values.of(Test->gap()))[Thread] == -1)
      return Each->At;
  return 0;
}

void Bounds::access(BlockRun &Run, const Access &Use) {
  const Scenario &Setting = Run.Setting;
  const std::optional<Binding::Room> &Room = Setting.Bound->Rooms[Use.Buffer];
  if (!Room || Use.How == Access::Use::Collective ||
      hasFound(Fault::Kind::OutOfBounds, Use.At))
    return;
  const std::optional<int64_t> Before = Setting.valueOf(Room->Before);
  const std::optional<int64_t> After = Setting.valueOf(Room->After);
  const Lanes Offset = Run.Values.of(Use.Offset);
  // With data added, the part that comes from the thread must fit by itself.
  const bool HasData = Offset->Rests == Basis::Data && Room->After.constant() &&
                       Run.Kernel.Buffers[Use.Buffer].isShared() &&
                       onlyAddsData(Run.Kernel, Use.Offset);
  if (!Before || !After || (Offset->Rests != Basis::Known && !HasData))
    return;
  // Sizes that have nothing to do with each other prove nothing.
  const bool IsRelated = Offset->Samples == Setting.taintOf(Room->After);
  const bool MayBeNegative =
      Offset->Samples == 0 && !HasData && Setting.taintOf(Room->Before) == 0;
  constexpr unsigned MostTries = 4;
  unsigned Tries = 0;
  bool HasFitted = false;
  for (const unsigned Thread : Run.Now.members()) {
    const int64_t First =
        HasData ? knownPart((*Offset)[Thread]) : (*Offset)[Thread];
    const bool IsPastEnd = First > *After - Use.Bytes;
    HasFitted |= !IsPastEnd;
    if (!(IsPastEnd && IsRelated && (HasFitted || !HasData)) &&
        !(First < -*Before && MayBeNegative))
      continue;
    if (++Tries > MostTries)
      return;
    if (!Run.canReach(Thread, Doubt::Mode))
      continue;
    Fault &Found = add(Fault::Kind::OutOfBounds, Run, Use, Thread);
    Found.Element = IsPastEnd ? llvm::divideCeilSigned(First, Use.Bytes)
                              : llvm::divideFloorSigned(First, Use.Bytes);
    Found.Count = *After / Use.Bytes;
    if (Found.Element == Found.Count)
      Found.Other = guardAtItsLimit(Run, Use, Thread);
    return;
  }
}

void UnsetShared::access(BlockRun &Run, const Access &Use) {
  constexpr int64_t MostBytes = 1 << 18;
  const Buffer &Memory = Run.Kernel.Buffers[Use.Buffer];
  if (IsOff || !Memory.isShared() || Memory.IsLost ||
      !Run.Setting.IsBlockKnown || Unfollowed.contains(Use.Buffer))
    return;
  const Lanes Offset = Run.Values.of(Use.Offset);
  const bool Reads =
      Use.How == Access::Use::Read ||
      (Use.How == Access::Use::Atomic && !Run.Kernel.HasProtocol);
  if (Offset->Rests != Basis::Known || Use.How == Access::Use::Collective) {
    if (Use.writes())
      Unfollowed.insert(Use.Buffer);
    return;
  }
  llvm::BitVector &Set = Written[Use.Buffer];
  Set.resize(std::min(Memory.Bytes.value_or(MostBytes), MostBytes));
  auto IsInside = [&](unsigned Thread) {
    return (*Offset)[Thread] >= 0 &&
           (*Offset)[Thread] <= Set.size() - Use.Bytes;
  };
  // Some lanes often read what is not set, and then drop it.
  const unsigned First = *Run.Now.members().begin();
  if (Reads &&
      llvm::all_of(Run.Now.members(),
                   [&](unsigned Thread) {
                     return IsInside(Thread) &&
                            Set.find_first_in((*Offset)[Thread],
                                              (*Offset)[Thread] + Use.Bytes) <
                                0;
                   }) &&
      Run.canReach(First, Doubt::None)) {
    add(Fault::Kind::UnsetShared, Run, Use, First).Element =
        (*Offset)[First] / Use.Bytes;
    Unfollowed.insert(Use.Buffer);
  }
  if (Use.writes())
    for (const unsigned Thread : Run.Now.members())
      if (IsInside(Thread))
        Set.set((*Offset)[Thread], (*Offset)[Thread] + Use.Bytes);
}

std::unique_ptr<Observer> watchBounds(Faults &Out) {
  return std::make_unique<Bounds>(Out);
}

std::unique_ptr<Observer> watchUnsetShared(Faults &Out) {
  return std::make_unique<UnsetShared>(Out);
}

} // namespace clang::cudatidy::kernel
