// Two threads of a block use one place in turn, with no barrier between.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

namespace {
class Races : public Pass {
public:
  Races(const Model &Kernel, Faults &Out);

private:
  /// The threads that made one access to one place.
  struct Visit {
    const Access *Use;
    const Assumption *Assumed;
    unsigned Time;
    uint16_t Lowest;
    uint16_t Highest;
    /// The place is only the start of where loaded data may lead.
    bool IsScattered;
  };
  struct Conflict {
    Visit Earlier;
    unsigned First;
    unsigned Second;
  };
  /// Offsets often differ only in their stamps, which the default hash drops.
  struct OffsetInfo : llvm::DenseMapInfo<int64_t> {
    static unsigned getHashValue(int64_t At) {
      return llvm::DenseMapInfo<uint64_t>::getHashValue(At);
    }
  };
  struct Watched {
    bool IsOn = false;
    bool HasOneOffset = true;
    int64_t Narrowest = INT64_MAX;
    const Access *Collective = nullptr;
    unsigned CollectiveTime = 0;
    llvm::DenseMap<int64_t, SmallVector<Visit, 2>, OffsetInfo> Cells;
  };

  void access(BlockRun &Run, const Access &Use) override;
  void wait(BlockRun &Run, const Wait &Call) override;
  void skip(BlockRun &Run, unsigned Loop) override {
    if (Run.Kernel.Regions[Loop].Waits)
      forget();
  }
  void endBlock(BlockRun &) override {
    startAfresh();
    IsParted = false;
  }

  void findSignals(const Model &Kernel);
  void forget();
  void startAfresh();
  void useAsScratch(BlockRun &Run, const Access &Use);
  void consider(const Visit &Earlier, const Visit &Later, bool IsShared,
                std::optional<Conflict> &Best);
  void report(BlockRun &Run, const Access &Use, const Conflict &Found);

  std::vector<Watched> Buffers;
  unsigned WarpsSynced = 0;
  unsigned WarpsMet = 0;
  /// A race within a warp has been reported since the last barrier.
  bool HasWarpRace = false;
  /// The reads that can live with a stale value.
  llvm::DenseSet<const Access *> Peeks;
  /// The accesses by which a thread learns that others are done.
  llvm::DenseSet<const Access *> Signals;
  /// Since the last barrier, only some lanes of a warp have met.
  bool AreLanesParted = false;
  /// The last barrier was for some warps only.
  bool IsParted = false;
  /// Of the present access, to find paths that can coincide.
  unsigned Tries = 0;
};
} // namespace

/// An index that is kept in range with `min` loads a value that is then
/// dropped.
static bool isClamped(const Term &Offset) {
  return llvm::any_of(Offset.addends(), [](const Term::Addend &Each) {
    const Operation *Choice = Each.Of->Of;
    return Choice && Choice->Is == BO_Mul && boundOf(Choice->Left, true);
  });
}

/// Such a position may be anywhere, like one that is loaded.
static bool restsOnFloatingInput(const Model &Kernel, const Term &Offset) {
  const SmallVector<const Atom *> Sources = Offset.unknowns();
  return llvm::is_contained(Sources, Kernel.Rounding.soleAtom()) &&
         llvm::any_of(Sources, [&](const Atom *Each) {
           const Meaning Means = Kernel.meaningOf(Each);
           return Means.Is == Meaning::Kind::Input &&
                  !Kernel.Inputs[Means.Index].IsInteger;
         });
}

Races::Races(const Model &Kernel, Faults &Out)
    : Pass(Out), Buffers(Kernel.Buffers.size()) {
  if (Kernel.HasProtocol)
    findSignals(Kernel);
  std::vector<const Access *> First(Buffers.size());
  for (const Access &Each : Kernel.Accesses) {
    const Buffer &Memory = Kernel.Buffers[Each.Buffer];
    Watched &Notes = Buffers[Each.Buffer];
    Notes.IsOn = Memory.IsWritten &&
                 (Memory.isShared() ||
                  (Memory.Is == Buffer::Kind::Global && !Kernel.HasProtocol));
    Notes.Narrowest = std::min(Notes.Narrowest, Each.Bytes);
    if (!First[Each.Buffer])
      First[Each.Buffer] = &Each;
    Notes.HasOneOffset &=
        First[Each.Buffer]->Offset == Each.Offset && !Memory.isShared();
    if (!Notes.IsOn)
      continue;
    // A whole record is often loaded for a few of its members.
    constexpr int64_t WidestVector = 16;
    if (!Each.writes() && !Memory.isShared() &&
        (isClamped(Each.Offset) || Each.Bytes > WidestVector))
      Peeks.insert(&Each);
    // To look at a counter, and so decide whether to update it.
    if (Each.How == Access::Use::Atomic)
      for (const Guard *Test : guardsOf(Each.Guards))
        for (const Atom *Source : Test->Condition.unknowns())
          if (const Meaning Means = Kernel.meaningOf(Source);
              Means.Is == Meaning::Kind::Loaded &&
              Kernel.Accesses[Means.Index].Buffer == Each.Buffer &&
              Kernel.Accesses[Means.Index].Offset == Each.Offset)
            Peeks.insert(&Kernel.Accesses[Means.Index]);
  }
}

/// A flag that a loop spins on, or a ticket that tells who came last.
void Races::findSignals(const Model &Kernel) {
  for (const Guard &Test : Kernel.Guards)
    for (const Atom *Source : Test.Condition.unknowns())
      if (const Meaning Means = Kernel.meaningOf(Source);
          Means.Is == Meaning::Kind::Loaded
              ? Test.IsLoopTest && Kernel.Accesses[Means.Index].IsVolatile
              : Means.Is == Meaning::Kind::Drawn && !Test.IsLoopTest &&
                    Kernel.Accesses[Means.Index].Offset.constant() &&
                    !boundOf(Test.Condition, Test.Holds))
        Signals.insert(&Kernel.Accesses[Means.Index]);
}

/// The other lanes may meet these at a `__syncwarp` in their own branch.
static bool partsAWarp(const BlockRun &Run) {
  const Threads Absent = Run.absent();
  return llvm::any_of(Run.Now.members(), [&](unsigned Thread) {
    return Absent[Thread ^ 1] || Absent[Thread ^ (WarpSize / 2)];
  });
}

void Races::forget() {
  for (Watched &Each : Buffers)
    Each.Cells.clear();
}

void Races::startAfresh() {
  forget();
  for (Watched &Each : Buffers)
    Each.Collective = nullptr;
  HasWarpRace = AreLanesParted = false;
  WarpsSynced = WarpsMet = 0;
}

void Races::wait(BlockRun &Run, const Wait &Call) {
  if (Call.Is == Wait::Kind::Barrier) {
    startAfresh();
    IsParted = Run.absent().any();
    return;
  }
  if (Call.Is == Wait::Kind::Unseen) {
    forget();
    for (Watched &Each : Buffers)
      if (Each.CollectiveTime + 1 != Run.Clock)
        Each.Collective = nullptr;
    return;
  }
  (Call.Is == Wait::Kind::WarpSync ? WarpsSynced : WarpsMet) = Run.Clock;
  AreLanesParted |= Call.Is == Wait::Kind::WarpSync &&
                    Call.Mask == Term(UINT32_MAX) && partsAWarp(Run);
  // The block may be a single warp.
  if (!Run.Setting.IsBlockKnown)
    forget();
}

static bool areAtOdds(const Access &Earlier, const Access &Later,
                      bool IsShared) {
  using Use = Access::Use;
  if (Earlier.How == Later.How && Later.How != Use::Update)
    return Later.How == Use::Write && IsShared && Earlier.Value != Later.Value;
  // To look at a global counter while others add to it is common, and meant.
  return IsShared || std::minmax(Earlier.How, Later.How) !=
                         std::minmax<Use>(Use::Read, Use::Atomic);
}

void Races::consider(const Visit &Earlier, const Visit &Later, bool IsShared,
                     std::optional<Conflict> &Best) {
  constexpr unsigned MostTries = 24;
  if (!areAtOdds(*Earlier.Use, *Later.Use, IsShared) ||
      (Earlier.IsScattered && Later.IsScattered))
    return;
  for (const unsigned First : {Earlier.Lowest, Earlier.Highest})
    for (const unsigned Second : {Later.Lowest, Later.Highest}) {
      const bool IsInWarp = First / WarpSize == Second / WarpSize;
      if (First == Second || Tries > MostTries ||
          (IsInWarp && (AreLanesParted || Earlier.Time < WarpsSynced)) ||
          (Best &&
           (IsInWarp || Best->First / WarpSize != Best->Second / WarpSize)))
        continue;
      if (canCoincide({{Earlier.Assumed, First}, {Later.Assumed, Second}},
                      IsShared ? Doubt::Picks : Doubt::Size))
        Best = {Earlier, First, Second};
      else
        ++Tries;
    }
}

void Races::report(BlockRun &Run, const Access &Use, const Conflict &Found) {
  const Access &Earlier = *Found.Earlier.Use;
  const Model &Kernel = Run.Kernel;
  Watched &Notes = Buffers[Use.Buffer];
  const bool IsInWarp = Found.First / WarpSize == Found.Second / WarpSize &&
                        Use.How != Access::Use::Collective;
  if (IsInWarp && std::exchange(HasWarpRace, true))
    return;
  const Place Between = Run.wholeBlockSince(Found.Earlier.Time);
  Fault::Kind Is = Fault::Kind::MissingBarrier;
  if (IsInWarp &&
      (Use.IsVolatile || Earlier.IsVolatile || Found.Earlier.Time < WarpsMet))
    Is = Fault::Kind::ImplicitWarpSync;
  else if (!Kernel.Buffers[Use.Buffer].isShared() &&
           (Between == 0 ||
            ((Use.Offset - Earlier.Offset).constant().value_or(0) != 0 &&
             Kernel.restsOn(Use.Offset, Coordinate::Of::Block))))
    Is = Fault::Kind::NeighbourInPlace;
  if (!hasFound(Is, Use.At)) {
    Fault &Made = add(Is, Run, Use, Found.Second);
    Made.Other = Earlier.At;
    Made.Between = Between;
    Made.IsAboutWarps = IsInWarp;
    Made.Actors.push_back({Run.Index,
                           threadIndexOf(Found.First, Run.Setting.Block),
                           Earlier.writes()});
  }
  // One barrier mends all that came before.
  if (Is == Fault::Kind::MissingBarrier)
    forget();
  else if (Is == Fault::Kind::NeighbourInPlace)
    Notes.IsOn = false;
}

void Races::useAsScratch(BlockRun &Run, const Access &Use) {
  Watched &Notes = Buffers[Use.Buffer];
  const Access *Earlier = std::exchange(Notes.Collective, &Use);
  const unsigned Time = std::exchange(Notes.CollectiveTime, Run.Clock);
  const unsigned Last = Run.Now.BlockSize - 1;
  // The two arms of a choice exclude each other.
  if (Earlier && Earlier->Offset == Use.Offset &&
      Run.Kernel.isPure(Use.Offset) && Last >= WarpSize &&
      (!Earlier->Guards ||
       llvm::is_contained(guardsOf(Use.Guards), Earlier->Guards)))
    report(Run, Use, {{Earlier, nullptr, Time}, Last, 0});
}

void Races::access(BlockRun &Run, const Access &Use) {
  constexpr int64_t MostParts = 4;
  constexpr unsigned WorkPerThread = 6;
  Watched &Notes = Buffers[Use.Buffer];
  const bool IsShared = Run.Kernel.Buffers[Use.Buffer].isShared();
  if (Signals.contains(&Use))
    return forget();
  if (!Notes.IsOn || IsParted || (Use.IsVolatile && !IsShared) ||
      Peeks.contains(&Use))
    return;
  if (Use.How == Access::Use::Collective)
    return useAsScratch(Run, Use);
  const Lanes Offset = Run.Values.of(Use.Offset);
  const bool IsUniform = Offset->Numbers.size() == 1;
  if (Offset->Rests == Basis::Unclear || (Notes.HasOneOffset && !IsUniform))
    return;
  const bool IsScattered =
      IsShared &&
      (Offset->Rests == Basis::Data ||
       (Offset->Rests == Basis::Inputs && !IsUniform &&
        restsOnFloatingInput(Run.Kernel, Use.Offset))) &&
      (IsUniform ||
       !llvm::all_equal(llvm::map_range(Offset->Numbers, stampPart)));
  // An argument may say where a part of the array starts.
  if (IsScattered && llvm::any_of(Use.Offset.addends(), [&](const auto &Each) {
        return Run.Kernel.meaningOf(Each.Of).Is == Meaning::Kind::Input;
      }))
    return;
  SmallVector<std::pair<int64_t, uint16_t>, 0> Places;
  for (const unsigned Thread : Run.Now.members())
    Places.emplace_back(
        IsScattered ? knownPart((*Offset)[Thread]) : (*Offset)[Thread], Thread);
  if (!llvm::is_sorted(Places))
    llvm::sort(Places);
  Run.Values.Work += WorkPerThread * Places.size();

  SmallVector<std::pair<int64_t, Visit>, 0> Visits;
  for (const auto &[At, Thread] : Places)
    if (!Visits.empty() && Visits.back().first == At)
      Visits.back().second.Highest = Thread;
    else if (At < INT64_MAX - INT32_MAX && At > INT64_MIN)
      Visits.push_back(
          {At,
           {&Use, Run.Now.Assumed, Run.Clock, Thread, Thread, IsScattered}});
  // Threads that all write one place are a matter of their own.
  if (!IsScattered &&
      (Use.How == Access::Use::Write || Use.How == Access::Use::Update))
    llvm::erase_if(Visits, [](const auto &Each) {
      return Each.second.Lowest != Each.second.Highest;
    });
  const int64_t Parts = std::min(Use.Bytes / Notes.Narrowest, MostParts);
  std::optional<Conflict> Found;
  Tries = 0;
  for (const auto &[At, Mine] : Visits)
    for (const int64_t Part : llvm::seq(Parts))
      if (const auto Cell = Notes.Cells.find(At + (Part * Notes.Narrowest));
          Cell != Notes.Cells.end())
        for (const Visit &Earlier : Cell->second)
          consider(Earlier, Mine, IsShared, Found);
  if (Found)
    report(Run, Use, *Found);
  for (const auto &[At, Mine] : Visits)
    for (const int64_t Part : llvm::seq(Parts)) {
      SmallVector<Visit, 2> &Cell = Notes.Cells[At + (Part * Notes.Narrowest)];
      llvm::erase_if(Cell, [&](const Visit &Earlier) {
        return Earlier.Use->How == Use.How && Earlier.Lowest == Mine.Lowest &&
               Earlier.Highest == Mine.Highest;
      });
      // A few readers stand for all.
      if (Cell.size() < MostParts || Use.writes())
        Cell.push_back(Mine);
    }
}

std::unique_ptr<Observer> watchRaces(const Model &Kernel, Faults &Out) {
  return std::make_unique<Races>(Kernel, Out);
}

} // namespace clang::cudatidy::kernel
