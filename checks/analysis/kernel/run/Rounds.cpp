// Skips the middle of a loop that counts.

#include "checks/analysis/kernel/run/BlockRun.h"

namespace clang::cudatidy::kernel {

/// A term that is negative while a loop goes on, if one test decides that.
static std::optional<Term> distanceToEnd(const Region &Loop) {
  std::optional<Term> Found;
  for (const Step &Each : Loop.Body)
    if (const auto *Jump = std::get_if<Leave>(&Each);
        Jump && Jump->IsLoopTest) {
      const std::optional<Bound> Test = boundOf(Jump->Condition, !Jump->When);
      if (Found || !Test)
        return std::nullopt;
      Found = Test->gap();
    }
  return Loop.HasOtherExits ? std::nullopt : Found;
}

bool skipRounds(const Model &Kernel, const Region &Loop, const Team &Running,
                Valuation &Values, int64_t Fewest) {
  const std::optional<Term> Distance = distanceToEnd(Loop);
  if (!Distance)
    return false;
  Term Speed;
  for (const auto &[Of, Multiple] : Distance->addends()) {
    if (Of->Newest < Loop.FirstAtom)
      continue;
    const std::optional<Term> Stride = strideOf(Kernel, Of);
    if (!Stride || !llvm::is_contained(Loop.Merged, Of))
      return false;
    Speed = Speed + *Stride * Multiple;
  }
  const Lanes Gap = Values.of(*Distance);
  const Lanes Step = Values.of(Speed);
  if (Gap->Rests != Basis::Known || Step->Rests != Basis::Known)
    return false;
  int64_t Rounds = INT64_MAX;
  LaneValues Skipped{{}, Basis::Known, Gap->Samples | Step->Samples};
  for (const unsigned Thread : llvm::seq(Running.BlockSize)) {
    const bool GoesOn = Running.Active[Thread] && (*Gap)[Thread] < 0;
    if (GoesOn && (*Step)[Thread] <= 0)
      return false;
    if (GoesOn)
      Rounds = std::min(Rounds, -((*Gap)[Thread] + 1) / (*Step)[Thread]);
    Skipped.Numbers.push_back(GoesOn || !Running.Active[Thread]);
  }
  if (Rounds == INT64_MAX || Rounds < Fewest)
    return false;
  for (int64_t &Each : Skipped.Numbers)
    Each *= Rounds;
  const Lanes Count = lanes(std::move(Skipped));
  for (const Atom *Each : Loop.Merged) {
    if (!Kernel.meaningOf(Each).IsNeeded)
      continue;
    LaneValues Moved = *Values.of(Term::of(Each));
    const std::optional<Term> Stride = strideOf(Kernel, Each);
    addTo(Moved,
          Stride ? *compute(BO_Mul, *Values.of(*Stride), *Count)
                 : *unclearLanes(),
          1);
    Values.set(Each, lanes(std::move(Moved)));
  }
  return true;
}

} // namespace clang::cudatidy::kernel
