// A guard says which indices have work, and a grid which ones have a thread.
// Where both come from one count, they have to agree.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

using Of = Coordinate::Of;

namespace {
/// A guard on the position in the grid, and an access that it lets by.
struct Range {
  const Guard *Test;
  Bound Limit;
  unsigned Axis;
  const Access *Use;
};

/// How a range and a grid compare in one scenario.
struct Reach {
  Scenario Setting;
  /// The indices that a block takes, and that no block takes.
  int64_t Span;
  int64_t Shortfall;
  /// The first of those.
  int64_t Index;
};
} // namespace

static std::optional<Range> rangeOf(const Model &Kernel, const Guard *Test,
                                    const Access &Use) {
  const std::optional<Bound> Limit = boundOf(Test->Condition, Test->Holds);
  if (!Limit || !Kernel.isPure(Test->Condition) ||
      Kernel.restsOn(Limit->Limit, Of::Block))
    return std::nullopt;
  std::optional<Range> Found;
  for (const unsigned Axis : llvm::seq(3U))
    if (Kernel.restsOn(Limit->Index, Of::Block, Axis)) {
      if (Found)
        return std::nullopt;
      Found = {Test, *Limit, Axis, &Use};
    }
  return Found;
}

static std::vector<Range> rangesOf(const Model &Kernel) {
  std::vector<Range> All;
  llvm::SmallPtrSet<const Guard *, 16> Seen;
  for (const Access &Use : Kernel.Accesses)
    if (Use.writes())
      for (const Guard *Test : guardsOf(Use.Guards))
        if (Seen.insert(Test).second)
          if (const std::optional<Range> Found = rangeOf(Kernel, Test, Use))
            All.push_back(*Found);
  return All;
}

static Assignment firstThreadOf(const Model &Kernel, const Scenario &Setting,
                                unsigned Axis, int64_t Block) {
  Triple Index{};
  Index[Axis] = Block;
  return Setting.forFirstThread(Kernel, Index);
}

static Taint taintOf(const Model &Kernel, const Scenario &Setting,
                     const Term &Number) {
  Taint Found = 0;
  for (const Atom *Each : Number.unknowns())
    if (const Meaning Means = Kernel.meaningOf(Each);
        Means.Is == Meaning::Kind::Input)
      Found |= Setting.taintOf(Setting.Bound->Inputs[Means.Index]);
  return Found;
}

static std::optional<Reach> reachOf(const Model &Kernel, const Range &Wanted,
                                    const std::optional<Scenario> &Setting) {
  if (!Setting || !Setting->Grid[Wanted.Axis] ||
      taintOf(Kernel, *Setting, Wanted.Limit.gap()) !=
          Setting->taintOf(Setting->Bound->Grid[Wanted.Axis]))
    return std::nullopt;
  const int64_t Blocks = *Setting->Grid[Wanted.Axis];
  const Assignment Beyond =
      firstThreadOf(Kernel, *Setting, Wanted.Axis, Blocks);
  const auto Gap = evaluate(Wanted.Limit.gap(), Beyond);
  const auto Index = evaluate(Wanted.Limit.Index, Beyond);
  const auto Last =
      evaluate(Wanted.Limit.gap(),
               firstThreadOf(Kernel, *Setting, Wanted.Axis, Blocks - 1));
  if (!Gap || !Last || !Index || *Gap <= *Last)
    return std::nullopt;
  Reach Found{*Setting, *Gap - *Last, -*Gap, *Index};
  if (Found.Shortfall <= 0)
    return Found;
  // Some thread of the missing block must get past the other guards too.
  Assignment Fixed = Beyond;
  Assignment Wished;
  std::vector<Constraint> Guards;
  for (const unsigned Axis : llvm::seq(3U)) {
    const Term Thread = Kernel.coordinate(Of::Thread, Axis);
    Fixed.erase(Thread.soleAtom());
    Wished[Thread.soleAtom()] = 0;
    Guards.push_back({Term(Setting->Block[Axis] - 1) - Thread,
                      Constraint::Says::NotNegative});
  }
  for (const Guard *Each : guardsOf(Wanted.Use->Guards))
    if (Kernel.restsOn(Each->Condition, Of::Block, Wanted.Axis) &&
        Kernel.isPure(Each->Condition))
      Guards.push_back({Each->Condition, Each->Holds ? Constraint::Says::NotZero
                                                     : Constraint::Says::Zero});
  return solve(Guards, Fixed, Wished) ? std::optional(Found) : std::nullopt;
}

/// Whether the kernel holds another index against the same limit, as it does
/// when each thread takes several items.
static bool hasOtherRange(const Model &Kernel, const Range &Mine) {
  return llvm::any_of(Kernel.Guards, [&](const Guard &Each) {
    const std::optional<Bound> Other = boundOf(Each.Condition, Each.Holds);
    return Other && Other->Limit == Mine.Limit.Limit &&
           Other->Index != Mine.Limit.Index &&
           Kernel.restsOn(Other->Index, Of::Block, Mine.Axis);
  });
}

/// Whether some write goes the other way, as in a swap of the two ends.
static bool writesBackwards(const Model &Kernel, unsigned Axis) {
  return llvm::any_of(Kernel.Accesses, [&](const Access &Each) {
    return Each.writes() &&
           Each.Offset.multipleOf(
               Kernel.coordinate(Of::Thread, Axis).soleAtom()) < 0;
  });
}

static bool guardsAllWrites(const Model &Kernel, const Range &Mine) {
  return llvm::all_of(Kernel.Accesses, [&](const Access &Each) {
    return !Each.writes() ||
           Kernel.Buffers[Each.Buffer].Is != Buffer::Kind::Global ||
           llvm::is_contained(guardsOf(Each.Guards), Mine.Test);
  });
}

static void addFault(Fault::Kind Is, const Range &Wanted, const Reach &Seen,
                     Faults &Out) {
  Fault &Made = Out.emplace_back(
      Fault{Is, Wanted.Test->At, Wanted.Use->At, Wanted.Use->Buffer});
  Made.Axis = Wanted.Axis;
  Made.Element = Seen.Index;
  Made.Count = Seen.Index + Seen.Shortfall;
  Made.RestsOn = {Wanted.Limit.gap()};
  Made.Setting = Seen.Setting;
}

/// With `<=`, the thread at the limit is one that the last block happens to
/// have.
static void addOffByOne(const Range &Wanted, const Reach &Whole,
                        const std::optional<Reach> &Ragged, Faults &Out) {
  const Reach &Seen = Ragged && Ragged->Shortfall <= 0 ? *Ragged : Whole;
  addFault(Fault::Kind::OffByOne, Wanted, Seen, Out);
  Out.back().Element = Out.back().Count - 1;
  Out.back().IsLatent = Seen.Shortfall > 0;
}

static void checkUnguarded(const Model &Kernel, const Binding &Bound,
                           const std::optional<Scenario> &Ragged, Faults &Out) {
  const Operation *Division = divisionIn(Bound.Grid[0]);
  if (!Ragged || !roundsUp(Bound.Grid[0]) || Bound.HasCaller ||
      !Ragged->Grid[0] || Ragged->valueOf(Division->Right) != Ragged->Block[0])
    return;
  const Input *Count = nullptr;
  std::optional<int64_t> Items;
  for (const auto &[Each, Given] : llvm::zip(Kernel.Inputs, Bound.Inputs))
    if (const Term Rest = Division->Left - Given;
        Each.IsInteger && !Each.IsAligned && !Given.constant() &&
        (Rest.constant() || (Rest - Division->Right).constant())) {
      Count = &Each;
      Items = Ragged->valueOf(Given);
    }
  if (!Items || *Items % Ragged->Block[0] == 0)
    return;
  Assignment Values = firstThreadOf(Kernel, *Ragged, 0, *Ragged->Grid[0] - 1);
  Values[Kernel.coordinate(Of::Thread, 0).soleAtom()] =
      *Items % Ragged->Block[0];
  for (const Access &Use : Kernel.Accesses) {
    if (Kernel.Buffers[Use.Buffer].Is != Buffer::Kind::Global || Use.Guards ||
        Bound.Rooms[Use.Buffer] || !Kernel.isPure(Use.Offset) ||
        evaluate(Use.Offset, Values) != *Items * Use.Bytes)
      continue;
    Fault &Made =
        Out.emplace_back(Fault{Fault::Kind::Unguarded, Use.At, 0, Use.Buffer});
    Made.Actors.push_back(
        {{*Ragged->Grid[0] - 1}, {*Items % Ragged->Block[0]}, Use.writes()});
    Made.Element = Made.Count = *Items;
    Made.RestsOn = {Term::of(Count->Is)};
    Made.Setting = Ragged;
    return;
  }
}

/// A grid that is off by more than a block.
static void checkScale(const Model &Kernel, const Range &Wanted,
                       const Reach &Whole, Faults &Out) {
  constexpr int64_t FarTooMany = 32;
  const Binding &Bound = *Whole.Setting.Bound;
  const std::optional<Binding::Room> &Room = Bound.Rooms[Wanted.Use->Buffer];
  if (hasOtherRange(Kernel, Wanted) || writesBackwards(Kernel, Wanted.Axis) ||
      !guardsAllWrites(Kernel, Wanted) || (Room && Room->Before != 0))
    return;
  const int64_t Work = Whole.Index + Whole.Shortfall;
  if (Whole.Shortfall >= Whole.Span) {
    const auto Other =
        reachOf(Kernel, Wanted, sample(Kernel, Bound, Sample::Falling));
    // A grid such as `blocks - 1` leaves a block to other code on purpose.
    if (Other && Other->Shortfall > 0 &&
        Whole.Shortfall >
            (-Bound.Grid[Wanted.Axis].fixedPart() * Whole.Span) + 1)
      addFault(Fault::Kind::GridTooSmall, Wanted, Whole, Out);
  } else if (!Bound.Grid[Wanted.Axis].constant() &&
             Whole.Setting.IsBlockKnown && Work >= Whole.Span &&
             Whole.Index / FarTooMany >= Work) {
    addFault(Fault::Kind::GridTooLarge, Wanted, Whole, Out);
  }
}

void checkCoverage(const Model &Kernel, const Binding &Bound, Faults &Out) {
  if (!Bound.Start)
    return;
  const auto Aligned = sample(Kernel, Bound, Sample::Rising, Fit::Whole);
  const auto Uneven = sample(Kernel, Bound, Sample::Rising, Fit::Ragged);
  checkUnguarded(Kernel, Bound, Uneven, Out);
  for (const Range &Each : rangesOf(Kernel)) {
    const std::optional<Reach> Whole = reachOf(Kernel, Each, Aligned);
    if (!Whole || Kernel.reads(Of::GridSize, Each.Axis))
      continue;
    const std::optional<Reach> Ragged = reachOf(Kernel, Each, Uneven);
    if (Each.Limit.IsInclusive && Whole->Shortfall == 1 &&
        !Each.Limit.Limit.constant()) {
      addOffByOne(Each, *Whole, Ragged, Out);
      continue;
    }
    const Term &Blocks = Bound.Grid[Each.Axis];
    // A launch that takes one part of the work is told where that part starts.
    const bool IsChunk =
        Blocks.constant() &&
        llvm::any_of(Each.Limit.Index.addends(), [&](const Term::Addend &Part) {
          return Kernel.meaningOf(Part.Of).Is == Meaning::Kind::Input;
        });
    // Whatever the callers pass, this shows a wish to cover any count.
    const bool IsRoundedTwice =
        divisionIn(Blocks) && roundsUp(divisionIn(Blocks)->Left);
    if ((Bound.HasCaller && !IsRoundedTwice) || IsChunk || !Ragged)
      continue;
    if (Ragged->Shortfall > 0 && Ragged->Shortfall < Ragged->Span &&
        Whole->Shortfall < Whole->Span) {
      addFault(Fault::Kind::GridRoundsDown, Each, *Ragged, Out);
      Out.back().IsAllGuarded = guardsAllWrites(Kernel, Each);
    } else {
      checkScale(Kernel, Each, *Whole, Out);
    }
  }
}

} // namespace clang::cudatidy::kernel
