// A plain update through a loaded index is right if no two threads load the
// same. So it takes more evidence to call it a race.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

/// Whether a term is data that each thread loads for itself.
static bool isOwnData(const Model &Kernel, const Term &Number) {
  return llvm::any_of(Kernel.sourcesOf(Number), [&](const Atom *Each) {
    const Meaning Means = Kernel.meaningOf(Each);
    return Means.Is == Meaning::Kind::Loaded &&
           Kernel.restsOn(Kernel.Accesses[Means.Index].Offset,
                          Coordinate::Of::Thread);
  });
}

/// The addends of an offset for which a test holds.
static Term partOf(const Term &Offset,
                   llvm::function_ref<bool(const Term &)> Test) {
  Term Found;
  for (const auto &[Of, Multiple] : Offset.addends())
    if (Test(Term::of(Of)))
      Found = Found + Term::of(Of) * Multiple;
  return Found;
}

static bool areAlternatives(const Access &Left, const Access &Right) {
  for (const Guard *Mine : guardsOf(Left.Guards))
    for (const Guard *Theirs : guardsOf(Right.Guards))
      if (Mine->Condition == Theirs->Condition &&
          Mine->Holds != Theirs->Holds && !Mine->IsLoopTest)
        return true;
  return false;
}

/// Whether a launch may have more threads than this on one buffer.
static bool hasMoreThreads(const Model &Kernel, const Binding &Bound,
                           int64_t Count, bool IsShared) {
  Interval Threads = Interval::exactly(1);
  for (const unsigned Axis : llvm::seq(3U)) {
    if (Kernel.reads(Coordinate::Of::Thread, Axis))
      Threads = Threads * Bound.Block[Axis].values();
    if (Kernel.reads(Coordinate::Of::Block, Axis) && !IsShared)
      Threads = Threads * Bound.Grid[Axis].values();
  }
  return Threads.High > Count && (!IsShared || Threads.High <= LargestBlock);
}

/// Whether threads must share places, for there are fewer of those. A bin that
/// is cut from a floating value is taken to be shared too.
static bool hasFewPlaces(const Model &Kernel, ArrayRef<Binding> Launches,
                         const Access &Use, const Term &Data) {
  constexpr int64_t Few = 1 << 12;
  const Buffer &Memory = Kernel.Buffers[Use.Buffer];
  // To count by one in a block's own table is to make a histogram.
  if (llvm::is_contained(Kernel.sourcesOf(Data), Kernel.Rounding.soleAtom()) ||
      (Memory.isShared() && (Use.Value - 1).soleAtom()))
    return true;
  return llvm::any_of(Launches, [&](const Binding &Each) {
    const Interval Values = Data.values() / Use.Bytes;
    int64_t Places = Interval{-Few, Few}.contains(Values)
                         ? Values.High - Values.Low + 1
                         : INT64_MAX;
    if (const auto &Room = Each.Rooms[Use.Buffer];
        Room && Room->After.constant())
      Places = std::min(Places, Room->After.fixedPart() / Use.Bytes);
    return Places <= Few && !Each.HasCaller &&
           hasMoreThreads(Kernel, Each, Places, Memory.isShared());
  });
}

void checkScatters(const Model &Kernel, ArrayRef<Binding> Launches,
                   Faults &Out) {
  auto IsData = [&](const Term &Part) { return isOwnData(Kernel, Part); };
  auto IsCommon = [&](const Term &Part) {
    return !Kernel.restsOn(Part, Coordinate::Of::Thread) &&
           !Kernel.restsOn(Part, Coordinate::Of::Block);
  };
  for (const Access &Use : Kernel.Accesses) {
    const Buffer &Memory = Kernel.Buffers[Use.Buffer];
    if (Use.How != Access::Use::Update || Memory.Is == Buffer::Kind::Local ||
        Use.IsVolatile)
      continue;
    const Term Data = partOf(Use.Offset, IsData);
    const Term Common = partOf(Use.Offset, IsCommon) + Use.Offset.fixedPart();
    const auto Atomic = llvm::find_if(Kernel.Accesses, [&](const Access &Each) {
      if (Each.How != Access::Use::Atomic || Each.Buffer != Use.Buffer ||
          areAlternatives(Use, Each))
        return false;
      const Term Theirs = partOf(Each.Offset, IsData);
      if (Data != 0)
        return Theirs == Data;
      return Theirs != 0 && !Memory.isShared() && !Kernel.Waits &&
             !Kernel.HasProtocol &&
             partOf(Each.Offset, IsCommon) + Each.Offset.fixedPart() == Common;
    });
    if (Atomic != Kernel.Accesses.end()) {
      Out.push_back(
          {Fault::Kind::ScatteredUpdate, Use.At, Atomic->At, Use.Buffer});
      continue;
    }
    if (Data == 0 || Use.Offset != Data + Common || Kernel.HasProtocol)
      continue;
    // Another array that is reached by the same index has more than one writer.
    const auto Sibling =
        llvm::find_if(Kernel.Accesses, [&](const Access &Each) {
          return Each.How == Access::Use::Atomic && Each.Guards == Use.Guards &&
                 partOf(Each.Offset, IsData) * Use.Bytes == Data * Each.Bytes;
        });
    const bool IsPicked =
        llvm::any_of(guardsOf(Use.Guards), [&](const Guard *Each) {
          return !boundOf(Each->Condition, true) &&
                 Kernel.restsOn(Each->Condition, Coordinate::Of::Thread);
        });
    if (Sibling != Kernel.Accesses.end())
      Out.push_back(
          {Fault::Kind::ScatteredUpdate, Use.At, Sibling->At, Use.Buffer});
    else if (!IsPicked && hasFewPlaces(Kernel, Launches, Use, Data))
      Out.push_back({Fault::Kind::ScatteredUpdate, Use.At, 0, Use.Buffer});
  }
}

} // namespace clang::cudatidy::kernel
