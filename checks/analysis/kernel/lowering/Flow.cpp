#include "checks/analysis/kernel/lowering/Flow.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy::kernel {

void Flow::emit(Step Next) {
  if (Now.IsLive && !IsTrial && !Open.empty())
    Kernel.Regions[Open.back().Region].Body.push_back(std::move(Next));
}

Value Flow::newObject() {
  Now.Held.add(Objects);
  return {Value::Kind::Local, Objects++};
}

unsigned Flow::open(Region::Kind Is, Place At) {
  const unsigned Index = Kernel.Regions.size();
  emit(Enter{Index});
  Kernel.Regions.push_back({Is, At});
  Kernel.Regions.back().FirstAtom = Kernel.Terms.latest() + 1;
  Open.push_back({Index});
  return Index;
}

void Flow::leaveIf(const Term &Condition, bool When, unsigned Target, Place At,
                   bool IsLoopTest) {
  const std::optional<int64_t> Known = Condition.constant();
  if (!Now.IsLive || (Known && (*Known != 0) != When))
    return;
  if (const Operation *Test = Condition.operation()) {
    if (Test->Is == BO_EQ && Test->Right == 0 && Test->Left.operation() &&
        Interval{0, 1}.contains(Test->Left.values()))
      return leaveIf(Test->Left, !When, Target, At, IsLoopTest);
    // Either half of `a || b` decides that it holds.
    if (Test->Is == (When ? BO_LOr : BO_LAnd)) {
      leaveIf(Test->Left, When, Target, At, IsLoopTest);
      return leaveIf(Test->Right, When, Target, At, IsLoopTest);
    }
    if (BinaryOperator::isLogicalOp(Test->Is))
      return region([&](unsigned Stay) {
        leaveIf(Test->Left, !When, Stay, At, IsLoopTest);
        leaveIf(Test->Right, When, Target, At, IsLoopTest);
      });
  }
  auto Guarded = [&](bool Holds) {
    if (Known)
      return Now.Guards;
    const unsigned Depth = Now.Guards ? Now.Guards->Depth + 1 : 1;
    return static_cast<const Guard *>(&Kernel.Guards.emplace_back(
        Guard{Condition, Holds, At, IsLoopTest, Now.Guards, Depth}));
  };
  bool EndsLoop = false;
  for (OpenRegion &Each : llvm::reverse(Open)) {
    if (Each.Region == Target) {
      emit(Leave{Target, static_cast<unsigned>(Each.Arrivals.size()), Condition,
                 When, At, IsLoopTest});
      Each.EndsLoop |= EndsLoop;
      Each.Arrivals.push_back({Now.Held, Guarded(When)});
      break;
    }
    if (Region &Left = Kernel.Regions[Each.Region];
        Left.Is == Region::Kind::Loop) {
      EndsLoop = true;
      Left.HasOtherExits |= !IsLoopTest;
    }
  }
  Now.Guards = Guarded(!When);
  Now.IsLive = !Known;
}

std::optional<Value> Flow::valueIn(const State &Path, const Part &Which) {
  const Object *Whole = Path.Held.find(Which.Object);
  if (!Whole)
    return std::nullopt;
  if (!Which.Offset)
    return Whole->Rest;
  if (!Whole->Rest && !Whole->Cells.contains(*Which.Offset))
    return std::nullopt;
  return Path.Held.read({Value::Kind::Local, Which.Object, *Which.Offset},
                        Which.Bytes, Kernel);
}

void Flow::setPart(const Part &Which, const Value &Held) {
  if (Which.Offset)
    Now.Held.write({Value::Kind::Local, Which.Object, *Which.Offset},
                   Which.Bytes, Held, Kernel);
  else
    Now.Held.change(Which.Object)->Rest = Held.Number;
}

Term Flow::addMerged(unsigned Index, ArrayRef<Term> Ways) {
  Region &Meeting = Kernel.Regions[Index];
  Term Made = Kernel.unknown({Meaning::Kind::Merged, Index,
                              static_cast<unsigned>(Meeting.Merged.size())});
  Meeting.Merged.push_back(Made.soleAtom());
  for (const auto &[Values, Each] : llvm::zip_equal(Meeting.Arrivals, Ways))
    Values.push_back(Each);
  return Made;
}

void Flow::mergePart(OpenRegion &Closed, const Part &Which) {
  SmallVector<std::optional<Value>> Ways;
  for (const State &Each : Closed.Arrivals)
    Ways.push_back(valueIn(Each, Which));
  const auto *Set = llvm::find_if(Ways, [](auto &Each) { return Each; });
  if (Set == Ways.end())
    return;
  // A path that leaves a variable unset does not go on to read it.
  Value Result = **Set;
  SmallVector<Term> Numbers;
  bool IsOneTarget = true;
  for (const std::optional<Value> &Each : Ways) {
    Numbers.push_back(Each.value_or(Result).Number);
    IsOneTarget &= Each.value_or(Result).isBeside(Result);
  }
  if (!IsOneTarget) {
    for (const std::optional<Value> &Each : Ways)
      if (Each && Each->Is == Value::Kind::Memory)
        Kernel.Buffers[Each->Target].IsLost = true;
    Result = Kernel.unknown({});
  } else if (!llvm::all_equal(Numbers) ||
             (Closed.EndsLoop && Result.Number.newest() >=
                                     Kernel.Regions[Closed.Region].FirstAtom)) {
    Result.Number = addMerged(Closed.Region, Numbers);
  }
  setPart(Which, Result);
}

static const Guard *commonGuard(const Guard *Left, const Guard *Right) {
  while (Left != Right) {
    const Guard *&Deeper =
        !Right || (Left && Left->Depth >= Right->Depth) ? Left : Right;
    Deeper = Deeper->Outer;
  }
  return Left;
}

/// Now holds the objects as they were at the start of the region.
void Flow::merge(OpenRegion &Closed) {
  Now.IsLive = !Closed.Arrivals.empty();
  Kernel.Regions[Closed.Region].Arrivals.resize(Closed.Arrivals.size());
  if (!Now.IsLive)
    return;
  Now.Guards = Closed.Arrivals.front().Guards;
  for (const State &Each : Closed.Arrivals)
    Now.Guards = commonGuard(Now.Guards, Each.Guards);
  const Locals Before = Now.Held;
  for (const unsigned Id : Before.ids()) {
    std::map<int64_t, int64_t> Cells;
    bool HasChanged = false;
    for (const State &Each : Closed.Arrivals)
      HasChanged |= Each.Held.find(Id) != Before.find(Id);
    if (!HasChanged)
      continue;
    for (const State &Each : Closed.Arrivals)
      for (const auto &[Offset, Cell] : Each.Held.find(Id)->Cells)
        Cells.try_emplace(Offset, Cell.Bytes);
    *Now.Held.change(Id) = {};
    mergePart(Closed, {Id});
    for (const auto &[Offset, Bytes] : Cells)
      mergePart(Closed, {Id, Offset, Bytes});
  }
}

void Flow::region(Body Lower, Region::Kind Is, Place At) {
  if (!Now.IsLive)
    return;
  Locals Before = Now.Held;
  const unsigned Index = open(Is, At);
  Lower(Index);
  leave(Index);
  OpenRegion Closed = std::move(Open.back());
  Open.pop_back();
  Now.Held = std::move(Before);
  merge(Closed);
}

std::vector<Flow::Part> Flow::changedBy(Body Lower) {
  const State Before = Now;
  const size_t Regions = Kernel.Regions.size();
  const size_t Guards = Kernel.Guards.size();
  const auto Arrived =
      llvm::to_vector<0>(llvm::map_range(Open, [](const OpenRegion &Each) {
        return std::pair(Each.Arrivals.size(), Each.EndsLoop);
      }));
  {
    const llvm::SaveAndRestore Trying(IsTrial, true);
    Lower(Open.back().Region);
  }
  std::vector<Part> Changed;
  for (const unsigned Id : Before.Held.ids()) {
    const Object &Old = *Before.Held.find(Id);
    const Object *New = Now.Held.find(Id);
    if (!Now.IsLive || New == &Old)
      continue;
    std::map<int64_t, Object::Cell> Cells = New->Cells;
    Cells.insert(Old.Cells.begin(), Old.Cells.end());
    if (New->Rest != Old.Rest)
      Changed.push_back({Id});
    for (const auto &[Offset, Cell] : Cells) {
      Part Which{Id, Offset, Cell.Bytes};
      const std::optional<Value> Was = valueIn(Before, Which);
      const std::optional<Value> Is = valueIn(Now, Which);
      Which.ChangesTarget = Was && Is && !Was->isBeside(*Is);
      if (Was != Is)
        Changed.push_back(Which);
    }
  }
  for (const auto &[Each, Was] : llvm::zip(Open, Arrived)) {
    Each.Arrivals.resize(Was.first);
    Each.EndsLoop = Was.second;
  }
  Kernel.Regions.resize(Regions);
  Kernel.Guards.resize(Guards);
  Now = Before;
  return Changed;
}

void Flow::loop(Place At, Body Lower) {
  region([&](unsigned Exit) {
    if (IsTrial)
      return Lower(Exit);
    const std::vector<Part> Changed = changedBy(Lower);
    const unsigned Index = open(Region::Kind::Loop, At);
    Region &Made = Kernel.Regions[Index];
    Made.Exit = Exit;
    Made.OuterLoop = Loop;
    Made.Arrivals.resize(2);
    const llvm::SaveAndRestore Inside(Loop, Index);
    const State Entry = Now;
    SmallVector<Value> Carried;
    for (const Part &Each : Changed) {
      Value Start = valueIn(Entry, Each).value_or(Kernel.Terms.mix(0, 0));
      if (Each.ChangesTarget) {
        if (Start.Is == Value::Kind::Memory)
          Kernel.Buffers[Start.Target].IsLost = true;
        Start = Kernel.unknown({});
      }
      Start.Number = addMerged(Index, {Start.Number, Start.Number});
      setPart(Each, Start);
      Carried.push_back(Start);
    }
    Lower(Exit);
    for (const auto &[Each, Start, Next] :
         llvm::zip(Changed, Carried, Made.Arrivals[1])) {
      const Value End = valueIn(Now, Each).value_or(Start);
      Next =
          End.isBeside(Start) && Now.IsLive ? End.Number : Kernel.unknown({});
    }
    emit(Leave{Index, 1, 1, true, 0, false});
    Open.pop_back();
    Now.IsLive = false;
  });
}

} // namespace clang::cudatidy::kernel
