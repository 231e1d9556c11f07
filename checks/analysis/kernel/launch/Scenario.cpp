#include "checks/analysis/kernel/launch/Scenario.h"
#include <numeric>

namespace clang::cudatidy::kernel {

static bool isInAny(const Atom *Unknown, ArrayRef<Term> Numbers) {
  return llvm::any_of(Numbers, [&](const Term &Each) {
    return llvm::is_contained(Each.unknowns(), Unknown);
  });
}

static bool isBlockSize(const Atom *Unknown, const Binding &Bound) {
  return llvm::is_contained(Bound.Block, Term::of(Unknown));
}

Taint Scenario::taintOf(const Term &Number) const {
  Taint Found = 0;
  for (const Atom *Each : Number.unknowns())
    if (!isBlockSize(Each, *Bound))
      Found |= Taint{1} << std::min<size_t>(
                   llvm::find(Bound->Unknowns, Each) - Bound->Unknowns.begin(),
                   std::numeric_limits<Taint>::digits - 1);
  return Found;
}

Assignment Scenario::forFirstThread(const Model &Kernel,
                                    const Triple &Index) const {
  Assignment Made;
  for (const unsigned Axis : llvm::seq(3U)) {
    auto Set = [&](Coordinate::Of Is, std::optional<int64_t> Number) {
      if (Number)
        Made[Kernel.coordinate(Is, Axis).soleAtom()] = *Number;
    };
    Set(Coordinate::Of::Thread, 0);
    Set(Coordinate::Of::Block, Index[Axis]);
    Set(Coordinate::Of::BlockSize, Block[Axis]);
    Set(Coordinate::Of::GridSize, Grid[Axis]);
  }
  for (const auto &[Each, Given] : llvm::zip(Kernel.Inputs, Bound->Inputs))
    if (const std::optional<int64_t> Number = valueOf(Given))
      Made[Each.Is] = *Number;
  return Made;
}

static int64_t divisorOf(const Operation &Division, const Assignment &Values) {
  const int64_t By = evaluate(Division.Right, Values).value_or(1);
  return std::max<int64_t>(
      Division.Is == BO_Shr ? fold(BO_Shl, 1, By).value_or(1) : By, 1);
}

/// Code may assume that a count is a multiple of any of the launch's sizes.
static int64_t unitOf(const Binding &Bound, const Triple &Block,
                      const Assignment &Values) {
  constexpr int64_t Largest = 1 << 16;
  int64_t Unit = WarpSize;
  auto Add = [&](int64_t Factor) {
    if (Factor <= Largest && std::lcm(Unit, Factor) <= Largest)
      Unit = std::lcm(Unit, Factor);
  };
  Add(Block[0] * Block[1] * Block[2]);
  for (const Term &Each : Bound.Grid) {
    int64_t Whole = 1;
    for (const Operation *Step = divisionIn(Each); Step && Whole <= Largest;
         Step = divisionIn(Step->Left))
      Add(Whole *= std::min(divisorOf(*Step, Values), Largest));
  }
  return Unit;
}

static bool isSubtracted(const Atom *Unknown, const Binding &Bound) {
  return llvm::any_of(Bound.Grid, [&](const Term &Each) {
    const Operation *Division = divisionIn(Each);
    return (Division ? Division->Left : Each).multipleOf(Unknown) < 0;
  });
}

static bool isDivisor(const Atom *Unknown, const Binding &Bound) {
  return llvm::any_of(llvm::concat<const Term>(Bound.Grid, Bound.Inputs),
                      [&](const Term &Each) {
                        const Operation *Division = divisionIn(Each);
                        return Division && Division->Right == Term::of(Unknown);
                      });
}

/// What to add to a whole number of blocks, so that the last is not full.
static int64_t excessOf(const Atom *Unknown, const Binding &Bound, Fit Counts,
                        const Assignment &Values) {
  // A factor of a count more likely keeps to whole vector loads.
  constexpr int64_t VectorLoad = 4;
  for (const Term &Each : Bound.Grid) {
    const Operation *Division = divisionIn(Each);
    if (!Division || !isInAny(Unknown, Division->Left) ||
        Counts == Fit::Whole ||
        (Counts == Fit::AsGridAllows && !roundsUp(Each)))
      continue;
    int64_t Divisor = divisorOf(*Division, Values);
    for (; divisionIn(Division->Left); Division = divisionIn(Division->Left))
      Divisor *= divisorOf(*divisionIn(Division->Left), Values);
    return Division->Left.multipleOf(Unknown) == 1
               ? Divisor / 2
               : std::min(VectorLoad, Divisor / 2);
  }
  return 0;
}

static void chooseSizes(const Model &Kernel, const Binding &Bound,
                        const Triple &Block, Sample Kind, Fit Counts,
                        Assignment &Values) {
  constexpr int64_t Modest = 4;
  const Assignment OfBlock = Values;
  const int64_t Unit = unitOf(Bound, Block, OfBlock);
  int64_t Rank = 0;
  auto Choose = [&](const Atom *Each) -> int64_t {
    const bool IsDivided = llvm::any_of(Bound.Grid, [&](const Term &Blocks) {
      return divisionIn(Blocks) && isInAny(Each, divisionIn(Blocks)->Left);
    });
    if (isSubtracted(Each, Bound))
      return 0;
    if (isDivisor(Each, Bound))
      return 1;
    // An axis of which nothing is known, and which the kernel ignores.
    for (const unsigned Axis : llvm::seq(3U))
      if (Bound.Grid[Axis] == Term::of(Each) && !isInAny(Each, Bound.Inputs))
        return Kernel.reads(Coordinate::Of::Block, Axis) &&
                       Kind != Sample::Least
                   ? Modest
                   : 1;
    const int64_t Excess = excessOf(Each, Bound, Counts, OfBlock);
    if (Kind == Sample::Least || Kind == Sample::Modest)
      return IsDivided ? Unit + Excess : Kind == Sample::Least ? 1 : Modest;
    return (Unit * (2 + Rank++)) + Excess;
  };
  SmallVector<const Atom *> Order = Bound.Unknowns;
  if (Kind == Sample::Falling)
    std::ranges::reverse(Order);
  for (const Atom *Each : Order)
    if (!Values.contains(Each))
      Values[Each] =
          std::clamp(Choose(Each), Each->Values.Low, Each->Values.High);
}

/// Most paths only bound single unknowns, and that takes no solver. A value
/// stays a whole number of warps if it can.
static void meetSimpleBounds(ArrayRef<Constraint> Facts, Assignment &Values) {
  for (const Constraint &Each : Facts) {
    if (Each.That != Constraint::Says::NotNegative ||
        Each.About.addends().size() != 1 || Each.holdsFor(Values) != false)
      continue;
    const auto [Unknown, Multiple] = Each.About.addends().front();
    const int64_t Fixed = Each.About.fixedPart();
    if (Unknown->Of || !llvm::isInt<32>(Fixed))
      continue;
    const int64_t End = Multiple > 0
                            ? llvm::divideCeilSigned(-Fixed, Multiple)
                            : llvm::divideFloorSigned(Fixed, -Multiple);
    const int64_t Whole =
        (End + (Multiple > 0 ? WarpSize - 1 : 0)) / WarpSize * WarpSize;
    Values[Unknown] = End >= WarpSize ? Whole : End;
  }
}

static int64_t threadsFor(Sample Kind) {
  constexpr int64_t Usual = 256;
  switch (Kind) {
  case Sample::Open:
  case Sample::Rising:
    return Usual;
  case Sample::OpenNarrow:
  case Sample::Modest:
    return 2L * WarpSize;
  case Sample::Falling:
    return LargestBlock;
  case Sample::Least:
    break;
  }
  return 1;
}

std::optional<Scenario> sample(const Model &Kernel, const Binding &Bound,
                               Sample Kind, Fit Counts) {
  Extent Given;
  for (const auto &[Size, Number] : llvm::zip(Bound.Block, Given))
    Number = Size.constant();
  if (llvm::any_of(Given, [](const std::optional<int64_t> &Size) {
        return Size && (*Size < 1 || *Size > LargestBlock);
      }))
    return std::nullopt;
  Scenario Made{&Bound, {}, guessBlock(Kernel, Given, threadsFor(Kind))};
  Made.IsBlockKnown = !llvm::is_contained(Given, std::nullopt);
  Assignment Wished;
  for (const auto &[Size, Guess] : llvm::zip(Bound.Block, Made.Block))
    if (const Atom *Unknown = Size.soleAtom(); Unknown && !Unknown->Of)
      Wished.insert({Unknown, Guess});
  const bool IsOpen = Kind == Sample::Open || Kind == Sample::OpenNarrow;
  // A block that is computed from a count needs that count to be block-sized.
  // A kernel that is told the size of its block must be told the guess.
  for (const auto &[Size, Guess] : llvm::zip(Bound.Block, Made.Block))
    for (const Atom *Each : Size.unknowns())
      if (!IsOpen || llvm::is_contained(Bound.Inputs, Size))
        Wished.insert({Each, Guess});
  if (!IsOpen)
    chooseSizes(Kernel, Bound, Made.Block, Kind, Counts, Wished);
  std::vector<Constraint> Facts;
  for (const Constraint &Each : Bound.Facts)
    if (Each.holdsFor(Wished).has_value())
      Facts.push_back(Each);
  meetSimpleBounds(Facts, Wished);
  std::optional<Assignment> Values = solve(Facts, {}, Wished);
  if (!Values)
    return std::nullopt;
  Made.Values = std::move(*Values);
  for (const unsigned Axis : llvm::seq(3U)) {
    Made.Block[Axis] =
        Made.valueOf(Bound.Block[Axis]).value_or(Made.Block[Axis]);
    Made.Grid[Axis] = Made.valueOf(Bound.Grid[Axis]);
    if (Made.Block[Axis] < 1 || Made.Block[Axis] > LargestBlock ||
        (Made.Grid[Axis] && *Made.Grid[Axis] < 1))
      return std::nullopt;
  }
  if (Made.Block[0] * Made.Block[1] * Made.Block[2] > LargestBlock)
    return std::nullopt;
  return Made;
}

} // namespace clang::cudatidy::kernel
