#include "checks/analysis/kernel/Trials.h"
#include "checks/analysis/kernel/passes/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::cudatidy::kernel {

using Kind = Fault::Kind;

namespace {
/// The runs of one launch, each made when it is first asked for.
class Trial {
public:
  Trial(const Model &Kernel, const Binding &Bound, Verdict &Out)
      : Kernel(Kernel), Bound(Bound), Out(Out) {}

  void judge();

private:
  const Faults &faultsIn(Sample Which);
  const Fault *find(const Fault &Sought, Sample Which);
  void judgeOpen(const Fault &Seen);
  void judgeSampled(const Fault &Seen);

  const Model &Kernel;
  const Binding &Bound;
  Verdict &Out;
  std::map<Sample, Faults> Results;
};

class Overflows : public Observer {
public:
  explicit Overflows(Verdict &Out) : Out(Out) {}

private:
  void multiply(BlockRun &Run, const Product &Made) override {
    // The limits of the hardware may be enough.
    if (Made.Value.values().High <= Interval::of(Made.Type).High)
      Out.Wraps.try_emplace(Made.At, false);
    if (!Run.Setting.IsBlockKnown ||
        llvm::is_contained(Run.Setting.Grid, std::nullopt))
      return;
    const Lanes Value = Run.Values.of(Made.Value);
    if (Value->Rests != Basis::Known)
      return;
    const auto [Least, Most] = std::ranges::minmax(Value->Numbers);
    bool &Wraps = Out.Wraps[Made.At];
    if (!Interval::of(Made.Type).contains({std::max<int64_t>(Least, 0), Most}))
      for (const unsigned Thread : Run.Now.members())
        Wraps |= (*Value)[Thread] > Interval::of(Made.Type).High;
  }

  Verdict &Out;
};

class DynamicNeeds : public Observer {
public:
  std::pair<const Access *, int64_t> Most;

private:
  void access(BlockRun &Run, const Access &Use) override {
    if (Run.Kernel.Buffers[Use.Buffer].Is != Buffer::Kind::Dynamic ||
        Run.Now.Parted.IsOptional)
      return;
    int64_t Bytes = 1;
    if (const Lanes Offset = Run.Values.of(Use.Offset);
        Offset->Rests == Basis::Known && Run.Setting.IsBlockKnown &&
        !Run.Now.Assumed)
      for (const unsigned Thread : Run.Now.members())
        Bytes = std::max(Bytes, (*Offset)[Thread] + Use.Bytes);
    if (Bytes > Most.second)
      Most = {&Use, Bytes};
  }
};
} // namespace

const Faults &Trial::faultsIn(Sample Which) {
  const auto [Known, IsNew] = Results.try_emplace(Which);
  Faults &Found = Known->second;
  const std::optional<Scenario> Setting =
      IsNew ? sample(Kernel, Bound, Which) : std::nullopt;
  if (!Setting)
    return Found;
  SmallVector<std::unique_ptr<Observer>> Owned;
  if (Which != Sample::Least) {
    Owned.push_back(watchCollisions(Found));
    Owned.push_back(watchRaces(Kernel, Found));
  }
  if (Which == Sample::Open) {
    Owned.push_back(watchBarriers(Found));
    Owned.push_back(std::make_unique<Overflows>(Out));
  }
  if (Bound.Unknowns.empty() ||
      (Which != Sample::Open && Which != Sample::OpenNarrow)) {
    Owned.push_back(watchBounds(Found));
    Owned.push_back(watchUnsetShared(Found));
  }
  const auto Passes =
      llvm::map_to_vector(Owned, [](auto &Each) { return Each.get(); });
  std::deque<Assumption> Kept;
  for (const Triple &Index : blocksToRun(Kernel, *Setting)) {
    BlockRun Run(Kernel, *Setting, Index, Passes, Kept);
    Run.run();
    Out.Work += Run.Values.Work;
    Out.IsOverBudget |= Run.IsOverBudget;
    if (Run.HasTrapped && !Bound.Unknowns.empty())
      Found.clear();
    if (Run.IsOverBudget || Run.HasTrapped)
      break;
  }
  return Found;
}

const Fault *Trial::find(const Fault &Sought, Sample Which) {
  for (const Fault &Each : faultsIn(Which))
    if (Each.Is == Sought.Is && Each.At == Sought.At)
      return &Each;
  return nullptr;
}

void Trial::judgeOpen(const Fault &Seen) {
  // The guess at a block of one row has kept to such an array.
  const bool IsSizedByArray =
      Seen.Is == Kind::MissingBarrier && Seen.Setting->Block[1] == 1 &&
      Kernel.Buffers[*Seen.Buffer].Is == Buffer::Kind::Shared &&
      Seen.Actors[0].Writes != Seen.Actors[1].Writes;
  if (!Seen.Buffer || Bound.Unknowns.empty()) {
    Out.All.push_back(Seen);
  } else if (Seen.Setting->IsBlockKnown || IsSizedByArray ||
             find(Seen, Sample::OpenNarrow)) {
    // A sample has values for all the sizes, so it makes the better witness.
    const Fault *Sampled = find(Seen, Sample::Rising);
    Out.All.push_back(Sampled && Sampled->Between == Seen.Between ? *Sampled
                                                                  : Seen);
    Out.All.back().RestsOn.clear();
  }
}

/// A sample may make a stride shorter than the range that it steps over, where
/// the program has them equal. No stride explains a quotient or a remainder.
static bool mayBeShortStride(const Model &Kernel, const Fault &Seen) {
  auto OffsetAt = [&](Place At) {
    return std::ranges::find(Kernel.Accesses, At, &Access::At)->Offset;
  };
  const Term Offset = OffsetAt(Seen.At);
  const bool Folds =
      llvm::any_of(Offset.addends(), [](const Term::Addend &Each) {
        return Each.Of->Of && Each.Of->Of->Is != BO_Mul;
      });
  return Offset != OffsetAt(Seen.Other) ||
         (!Folds && Seen.Actors[0].Block != Seen.Actors[1].Block);
}

void Trial::judgeSampled(const Fault &Seen) {
  if (Seen.Is == Kind::OutOfBounds || Seen.Is == Kind::UnsetShared) {
    const Fault *Smallest = find(Seen, Sample::Least);
    if (Smallest && find(Seen, Sample::Falling))
      Out.All.push_back(Smallest->Setting->IsBlockKnown ? *Smallest : Seen);
    return;
  }
  if (llvm::any_of(faultsIn(Sample::Open), [&](const Fault &Each) {
        return Each.Buffer == Seen.Buffer ||
               (Each.Buffer && Each.Is == Seen.Is);
      }))
    return;
  const bool IsWithinBlock = Seen.Is == Kind::MissingBarrier &&
                             Kernel.Buffers[*Seen.Buffer].isShared();
  if (!IsWithinBlock && mayBeShortStride(Kernel, Seen))
    return;
  if (const Fault *Small = find(Seen, Sample::Modest);
      Small && (IsWithinBlock || find(Seen, Sample::Falling)))
    Out.All.emplace_back(*Small).IsSampled = true;
}

void Trial::judge() {
  for (const Fault &Each : faultsIn(Sample::Open))
    judgeOpen(Each);
  if (!Bound.Unknowns.empty())
    for (const Fault &Each : faultsIn(Sample::Rising))
      judgeSampled(Each);
}

/// An early read does no harm in a buffer that is seen to be large enough.
static void excusePadded(ArrayRef<Binding> Launches, Faults &All) {
  llvm::SmallDenseSet<Place> Overruns;
  for (const Fault &Each : All)
    if (Each.Is == Kind::OutOfBounds)
      Overruns.insert(Each.At);
  llvm::erase_if(All, [&](const Fault &Seen) {
    return Seen.Is == Kind::ReadBeforeGuard && !Overruns.contains(Seen.At) &&
           llvm::all_of(Launches, [&](const Binding &Each) {
             return Each.HasCaller || Each.Rooms[*Seen.Buffer];
           });
  });
}

Verdict judge(const Model &Kernel, ArrayRef<Binding> Launches) {
  constexpr size_t MostRun = 3;
  constexpr size_t MostRead = 24;
  Verdict Out;
  checkFormulas(Kernel, Launches, Out.All);
  // All else that goes wrong may follow from a wrong index.
  if (!Out.All.empty())
    return Out;
  checkGuards(Kernel, Out.All);
  checkScatters(Kernel, Launches, Out.All);
  size_t Run = 0;
  for (const Binding &Each : Launches.take_front(MostRead)) {
    if (Each.HasCaller)
      continue;
    checkHalving(Kernel, Each, Out.All);
    if (++Run <= MostRun)
      Trial(Kernel, Each, Out).judge();
    else if (!Out.Untried)
      Out.Untried = Each.Start;
  }
  for (const Binding &Each : Launches.take_front(MostRead))
    checkCoverage(Kernel, Each, Out.All);
  checkRows(Kernel, Out.All);
  excusePadded(Launches, Out.All);
  return Out;
}

std::pair<const Access *, int64_t> dynamicNeedOf(const Model &Kernel,
                                                 const Binding &Bound) {
  DynamicNeeds Needs;
  std::deque<Assumption> Kept;
  Observer *const Passes[] = {&Needs};
  if (const std::optional<Scenario> Setting =
          sample(Kernel, Bound, Sample::Open))
    BlockRun(Kernel, *Setting, {}, Passes, Kept).run();
  return Needs.Most;
}

} // namespace clang::cudatidy::kernel
