#include "checks/analysis/kernel/run/BlockRun.h"

namespace clang::cudatidy::kernel {

static constexpr uint64_t Budget = 3'000'000;

void Parting::Cause::add(const Cause &Other) {
  if (Other.Varies != Spread::None && Varies != Spread::Lanes &&
      (Varies != Spread::Warps || Other.Varies == Spread::Lanes))
    *this = Other;
}

BlockRun::BlockRun(const Model &Kernel, const Scenario &Setting,
                   const Triple &Index, ArrayRef<Observer *> Passes,
                   std::deque<Assumption> &Kept)
    : Kernel(Kernel), Setting(Setting), Index(Index),
      Values(Kernel, Setting, Index), Passes(Passes), Kept(Kept) {
  Now.BlockSize = Setting.Block[0] * Setting.Block[1] * Setting.Block[2];
  Now.Active = Everyone = ~Threads() >> (LargestBlock - Now.BlockSize);
}

void BlockRun::run() {
  enter(0);
  for (Observer *Each : Passes)
    Each->endBlock(*this);
}

Threads BlockRun::absent() const {
  Threads Others = Everyone & ~Now.Active;
  for (const Meeting &Each : Open)
    if (Kernel.Regions[Each.Region].Is == Region::Kind::Function)
      Others &= ~Each.Arrived.Active;
  return Others;
}

Place BlockRun::wholeBlockSince(unsigned Time) const {
  for (const Statement &Each : Converged)
    if (Each.Time > Time)
      return Each.Start.At;
  return 0;
}

void BlockRun::begin(const Begin &Start) {
  while (!Converged.empty() && Converged.back().Start.Depth >= Start.Depth)
    Converged.pop_back();
  if (Now.Parted.Unknown.Condition == 0 &&
      (Now.Active | Open.front().Arrived.Active) == Everyone &&
      llvm::none_of(llvm::drop_begin(Open), [&](const Meeting &Each) {
        return Kernel.Regions[Each.Region].Is == Region::Kind::Function &&
               Each.Arrived.Parted.Unknown.Condition != 0;
      }))
    Converged.push_back({Start, Clock});
}

/// The value in the threads that have arrived, and in those that arrive now.
static Lanes joined(const Lanes &Old, const Threads &Before, const Lanes &New,
                    const Team &Arriving, bool MayVary) {
  if (Old == New)
    return Old;
  LaneValues Both{{}};
  Both.inherit(*Old);
  Both.inherit(*New);
  if (Both.Rests == Basis::Unclear)
    return unclearLanes();
  for (const unsigned Thread : llvm::seq(Arriving.BlockSize)) {
    int64_t Number = (*(Before[Thread] ? Old : New))[Thread];
    if (Before[Thread] && Arriving.Active[Thread] && Number != (*New)[Thread]) {
      if (MayVary)
        return unclearLanes();
      Number = stamp(Number, (*New)[Thread]);
      Both.Rests = std::max(Both.Rests, Basis::Inputs);
    }
    Both.Numbers.push_back(Number);
  }
  return lanes(std::move(Both));
}

void BlockRun::arrive(unsigned Target, const Path &From,
                      llvm::function_ref<Lanes(unsigned)> Value,
                      bool IsUndecided) {
  const Region &Part = Kernel.Regions[Target];
  auto At = Open.rbegin();
  for (; At->Region != Target; ++At) {
    At->IsEscaped = true;
    At->IsJumpedOver |= Part.Is != Region::Kind::Function;
    At->IsOpenEnded |= IsUndecided;
  }
  Path &Arrived = At->Arrived;
  const bool IsFirst = Arrived.Active.none();
  const bool MayVary = From.Parted.Unknown.Condition != At->Doubted ||
                       Arrived.Parted.Unknown.Condition != At->Doubted;
  At->Merged.resize(Part.Merged.size());
  for (const auto &[Position, Each] : llvm::enumerate(Part.Merged)) {
    if (!Kernel.meaningOf(Each).IsNeeded)
      continue;
    Lanes &Held = At->Merged[Position];
    Held = IsFirst
               ? Value(Position)
               : joined(Held, Arrived.Active, Value(Position), From, MayVary);
    Values.Work += IsFirst ? 1 : From.BlockSize;
  }
  if (!At->Ways.empty() && At->Ways.back().Assumed == From.Assumed)
    At->Ways.back().Taken |= From.Active;
  else
    At->Ways.push_back({From.Active, From.Assumed});
  if (IsFirst) {
    Arrived = From;
    return;
  }
  Arrived.Active |= From.Active;
  Arrived.Parted.Unknown.add(From.Parted.Unknown);
  Arrived.Parted.Guard.add(From.Parted.Guard);
  Arrived.Parted.IsOptional |= From.Parted.IsOptional;
  if (Arrived.Parted.Known == 0)
    Arrived.Parted.Known = From.Parted.Known;
}

void BlockRun::resume(Meeting &At) {
  Now = std::exchange(At.Arrived, {{Now.BlockSize}});
  if (At.Ways.size() > 1) {
    Kept.emplace_back().Either = std::move(At.Ways);
    Now.Assumed = &Kept.back();
  }
  At.Ways.clear();
  for (const auto &[Each, Held] :
       llvm::zip(Kernel.Regions[At.Region].Merged, At.Merged))
    if (Held)
      Values.set(Each, Held);
}

void BlockRun::leave(const Leave &Jump) {
  const std::vector<Term> &Passed =
      Kernel.Regions[Jump.Region].Arrivals[Jump.Arrival];
  auto Value = [&](unsigned Position) { return Values.of(Passed[Position]); };
  // The jump is taken where the gap is negative, or zero, or the opposite.
  const Operation *Test = Jump.Condition.operation();
  const bool Compares = Test && BinaryOperator::isComparisonOp(Test->Is);
  const bool IsOrder = Compares && BinaryOperator::isRelationalOp(Test->Is);
  const bool When = Jump.When == (Compares && Test->Is != BO_NE);
  const Lanes Gap =
      Values.of(Compares ? Test->Left - Test->Right - (Test->Is == BO_LE)
                         : Jump.Condition);
  Path Taken = Now;
  Team Undecided{Now.BlockSize};
  auto SideToLeave = [&](unsigned Thread) -> Threads & {
    const int64_t Number = (*Gap)[Thread];
    return ((IsOrder ? Number < 0 : Number == 0) == When ? Now : Taken).Active;
  };
  if (Gap->Numbers.size() > 1) {
    for (const unsigned Thread : llvm::seq(Now.BlockSize))
      if (Gap->isKnownIn(Thread))
        SideToLeave(Thread)[Thread] = false;
      else
        Undecided.Active[Thread] = Now.Active[Thread];
    Values.Work += Now.BlockSize;
  } else if (Gap->isKnownIn(0)) {
    SideToLeave(0).reset();
  } else {
    Undecided = Now;
  }
  if (Undecided.Active.any()) {
    const Spread Varies = Undecided.spreadOf(*Gap);
    Now.Parted.Unknown.add({Jump.At, Varies});
    if (!Jump.IsLoopTest ||
        (Gap->Rests == Basis::Data && Varies != Spread::None &&
         !llvm::all_equal(llvm::map_range(Gap->Numbers, stampPart))))
      Now.Parted.Guard.add({Jump.At, Varies});
    Now.Parted.IsOptional |= !Jump.IsLoopTest && (Varies == Spread::None ||
                                                  Varies == Spread::Unclear);
    const Doubt Level = doubtOf(*Gap, IsOrder, Undecided);
    // That two variables differ singles nobody out, unlike a flag that is set.
    const bool IsFlag =
        !Compares || Test->Left.constant() || Test->Right.constant();
    auto Assume = [&](bool Holds) {
      const bool IsLikely =
          Level == Doubt::Picks && !IsOrder && !Holds && !IsFlag;
      return &Kept.emplace_back(Gap, IsOrder, Holds,
                                IsLikely ? Doubt::Data : Level, Now.Assumed);
    };
    Taken.Assumed = Assume(When);
    Now.Assumed = Assume(!When);
  } else if (Taken.Active.any() && Now.Active.any()) {
    Now.Parted.Known = Jump.At;
  }
  Taken.Parted = Now.Parted;
  if (Taken.Active.any())
    arrive(Jump.Region, Taken, Value, Undecided.Active.any());
}

void BlockRun::touch(const Access &Use) {
  for (Observer *Each : Passes)
    Each->access(*this, Use);
  if (Use.writes())
    Values.noteWrite(Use.Buffer);
}

void BlockRun::execute(const Region &Part) {
  constexpr unsigned WorkPerStep = 16;
  for (const Step &Next : Part.Body) {
    IsOverBudget |= (Values.Work += WorkPerStep) > Budget;
    IsCut |= IsOverBudget;
    if (IsCut || Now.Active.none())
      return;
    ++Clock;
    auto Tell = [&](auto Event, const auto &Details) {
      for (Observer *Each : Passes)
        (Each->*Event)(*this, Details);
    };
    if (const auto *Start = std::get_if<Begin>(&Next))
      begin(*Start);
    else if (const auto *Jump = std::get_if<Leave>(&Next))
      leave(*Jump);
    else if (const auto *Inner = std::get_if<Enter>(&Next))
      enter(Inner->Region);
    else if (const auto *Use = std::get_if<Touch>(&Next))
      touch(Kernel.Accesses[Use->Access]);
    else if (const auto *Call = std::get_if<Wait>(&Next))
      Tell(&Observer::wait, *Call);
    else if (const auto *Made = std::get_if<Product>(&Next))
      Tell(&Observer::multiply, *Made);
    else if (std::get<Halt>(Next).IsTrap)
      HasTrapped |= !Now.Assumed;
    else
      IsCut = true;
  }
}

/// The threads go on after the loop, with all that it changes unclear.
void BlockRun::abandon(unsigned Index) {
  const Region &Loop = Kernel.Regions[Index];
  for (Observer *Each : Passes)
    Each->skip(*this, Index);
  if (Loop.HasOtherExits)
    Now.Assumed = &Kept.emplace_back(unclearLanes(), false, true, Doubt::Picks,
                                     Now.Assumed);
  arrive(
      Kernel.Regions[Loop.Exit].Arrivals.empty() ? 0 : Loop.Exit, Now,
      [](unsigned) { return unclearLanes(); }, false);
}

void BlockRun::repeat(unsigned Index) {
  // Two rounds show what one round does to the next.
  constexpr unsigned FewRounds = 2;
  constexpr unsigned ManyRounds = 34;
  constexpr int64_t ShortLoop = 6;
  const Region &Loop = Kernel.Regions[Index];
  const size_t Mark = Values.mark();
  arrive(
      Index, Now,
      [&](unsigned Position) { return Values.of(Loop.Arrivals[0][Position]); },
      false);
  Meeting &Own = Open.back();
  for (unsigned Round = 0; !IsCut && Own.Arrived.Active.any(); ++Round) {
    Values.startRound(Mark, Loop.FirstAtom);
    resume(Own);
    if (Round >= FewRounds && !Own.IsOpenEnded &&
        skipRounds(Kernel, Loop, Now, Values,
                   Values.Work < Budget / 16 ? ShortLoop : 1)) {
      // What was computed from the counters is stale.
      for (const auto &[Each, Held] : llvm::zip(Loop.Merged, Own.Merged))
        if (Held)
          Held = Values.of(Term::of(Each));
      Values.startRound(Mark, Loop.FirstAtom);
      for (const auto &[Each, Held] : llvm::zip(Loop.Merged, Own.Merged))
        if (Held)
          Values.set(Each, Held);
      for (Observer *Each : Passes)
        Each->skip(*this, Index);
    } else if (Round >= (Own.IsOpenEnded ? FewRounds : ManyRounds) ||
               (Round > 2 * FewRounds && Values.Work > Budget / 2)) {
      return abandon(Index);
    }
    execute(Loop);
  }
}

void BlockRun::enter(unsigned Index) {
  const Path Before = Now;
  Open.push_back({Index, {{Now.BlockSize}}});
  Open.back().Doubted = Now.Parted.Unknown.Condition;
  if (Kernel.Regions[Index].Is == Region::Kind::Loop)
    repeat(Index);
  else
    execute(Kernel.Regions[Index]);
  Meeting Closed = std::move(Open.back());
  Open.pop_back();
  if (!Closed.IsEscaped)
    Closed.Ways.clear();
  resume(Closed);
  if (!Closed.IsEscaped)
    Now.Assumed = Before.Assumed;
  if (!Closed.IsJumpedOver)
    Now.Parted = Before.Parted;
}

} // namespace clang::cudatidy::kernel
