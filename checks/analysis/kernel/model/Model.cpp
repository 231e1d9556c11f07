#include "checks/analysis/kernel/model/Model.h"

namespace clang::cudatidy::kernel {

Model::Model() {
  static constexpr std::array<int64_t, 3> Threads{LargestBlock, LargestBlock,
                                                  64};
  static constexpr std::array<int64_t, 3> Blocks{INT32_MAX, 65535, 65535};
  for (const unsigned Axis : llvm::seq(3U)) {
    const std::array<Interval, 4> Values{{{0, Threads[Axis] - 1},
                                          {0, Blocks[Axis] - 1},
                                          {1, Threads[Axis]},
                                          {1, Blocks[Axis]}}};
    for (const unsigned Is : llvm::seq(4U))
      Coordinates[Is][Axis] =
          unknown({Meaning::Kind::Coordinate, Is, Axis}, Values[Is]);
  }
  Rounding = unknown({Meaning::Kind::Rounding});
}

Term Model::unknown(Meaning Means, Interval Values) {
  Term Made = Terms.within(Values);
  Meanings.resize(Terms.latest() + 1);
  Meanings.back() = Means;
  return Made;
}

SmallVector<const Atom *> Model::sourcesOf(ArrayRef<Term> Numbers) const {
  SmallVector<const Atom *> Found;
  llvm::SmallPtrSet<const Atom *, 32> Seen;
  SmallVector<const Term *> Left(llvm::make_pointer_range(Numbers));
  while (!Left.empty())
    for (const auto &[Of, Multiple] : Left.pop_back_val()->addends()) {
      if (!Seen.insert(Of).second)
        continue;
      if (Of->Of) {
        llvm::append_values(Left, &Of->Of->Left, &Of->Of->Right);
        continue;
      }
      Found.push_back(Of);
      const Meaning Means = meaningOf(Of);
      if (Means.Is == Meaning::Kind::Merged)
        for (const std::vector<Term> &Way : Regions[Means.Index].Arrivals)
          Left.push_back(&Way[Means.Position]);
      else if (Means.Is == Meaning::Kind::Loaded)
        Left.push_back(&Accesses[Means.Index].Offset);
    }
  return Found;
}

bool Model::isPure(const Term &Number) const {
  return llvm::all_of(Number.unknowns(), [&](const Atom *Each) {
    return llvm::is_contained({Meaning::Kind::Coordinate, Meaning::Kind::Input},
                              meaningOf(Each).Is);
  });
}

bool Model::restsOn(const Term &Number, Coordinate::Of Is,
                    std::optional<unsigned> Axis) const {
  return llvm::any_of(sourcesOf(Number), [&](const Atom *Each) {
    const Meaning Means = meaningOf(Each);
    return Means.Is == Meaning::Kind::Coordinate &&
           Means.Index == llvm::to_underlying(Is) &&
           Means.Position == Axis.value_or(Means.Position);
  });
}

bool Model::isInLoop(const Access &Use, unsigned Loop) const {
  unsigned Around = Use.Loop;
  while (Around != Loop && Around != 0)
    Around = Regions[Around].OuterLoop;
  return Around == Loop;
}

/// Whether a condition only compares inputs with constants.
static bool selectsMode(const Term &Condition) {
  const Operation *Test = Condition.operation();
  if (!Test)
    return Condition.soleAtom() != nullptr;
  const Term Gap = unwrapped(Test->Left) - unwrapped(Test->Right);
  return BinaryOperator::isEqualityOp(Test->Is) && Gap.addends().size() == 1 &&
         !Gap.addends()[0].Of->Of;
}

void markUses(Model &Kernel) {
  std::vector<Term> Sizes;
  Sizes.reserve(Kernel.Accesses.size());
  std::vector<Term> Others;
  for (const Access &Each : Kernel.Accesses)
    Sizes.push_back(Each.Offset);
  for (const Region &Part : Kernel.Regions)
    for (const Step &Each : Part.Body)
      if (const auto *Jump = std::get_if<Leave>(&Each))
        (selectsMode(Jump->Condition) ? Others : Sizes)
            .push_back(Jump->Condition);
      else if (const auto *Call = std::get_if<Wait>(&Each))
        llvm::append_values(Others, Call->Mask.value_or(0),
                            Call->Width.value_or(0));
      else if (const auto *Made = std::get_if<Product>(&Each))
        Others.push_back(Made->Value);
  for (const Atom *Each : Kernel.sourcesOf(Sizes))
    if (const Meaning Means = Kernel.meaningOf(Each);
        Means.Is == Meaning::Kind::Input)
      Kernel.Inputs[Means.Index].IsSize = Kernel.Inputs[Means.Index].IsInteger;
  llvm::append_range(Others, Sizes);
  Kernel.Meanings.resize(Kernel.Terms.latest() + 1);
  for (const Atom *Each : Kernel.sourcesOf(Others))
    Kernel.Meanings[Each->Id].IsNeeded = true;
}

Term unwrapped(const Term &Number) {
  const Operation *Mask = Number.operation();
  return Mask && Mask->Is == BO_And &&
                 (Mask->Right == UINT32_MAX || Mask->Right == INT64_MAX)
             ? Mask->Left
             : Number;
}

std::optional<Bound> boundOf(const Term &Condition, bool Holds) {
  const Operation *Test = Condition.operation();
  if (!Test || (Test->Is != BO_LT && Test->Is != BO_LE))
    return std::nullopt;
  return Bound{unwrapped(Holds ? Test->Left : Test->Right),
               unwrapped(Holds ? Test->Right : Test->Left),
               Holds == (Test->Is == BO_LE)};
}

std::optional<Term> strideOf(const Model &Kernel, const Atom *Counter) {
  const Meaning Means = Kernel.meaningOf(Counter);
  if (Counter->Of || Means.Is != Meaning::Kind::Merged ||
      Kernel.Regions[Means.Index].Is != Region::Kind::Loop)
    return std::nullopt;
  const Region &Loop = Kernel.Regions[Means.Index];
  Term Stride = Loop.Arrivals[1][Means.Position] - Term::of(Counter);
  if (Stride.newest() >= Loop.FirstAtom)
    return std::nullopt;
  return Stride;
}

SmallVector<const Guard *> guardsOf(const Guard *Innermost) {
  SmallVector<const Guard *> All;
  for (; Innermost; Innermost = Innermost->Outer)
    All.push_back(Innermost);
  return All;
}

} // namespace clang::cudatidy::kernel
