// A reduction that halves its stride drops an element whenever that is odd.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

static bool isHalved(const Term &Next, const Atom *Stride) {
  const Operation *Made = Next.operation();
  return Made && unwrapped(Made->Left) == Term::of(Stride) &&
         ((Made->Is == BO_Div && Made->Right == 2) ||
          (Made->Is == BO_Shr && Made->Right == 1));
}

/// The access to `s[t + stride]`, if the loop does no more with that array than
/// to fold it into `s[t]`.
static const Access *plainFoldIn(const Model &Kernel, unsigned Loop,
                                 const Atom *Stride) {
  const Access *Fold = nullptr;
  for (const Access &Each : Kernel.Accesses)
    if (Each.Loop == Loop && Each.Offset.multipleOf(Stride) == Each.Bytes)
      Fold = &Each;
  if (!Fold || !Kernel.restsOn(Fold->Offset, Coordinate::Of::Thread))
    return nullptr;
  const Term Own = Fold->Offset - Term::of(Stride) * Fold->Bytes;
  bool IsFolded = false;
  for (const Access &Each : Kernel.Accesses) {
    if (Each.Buffer != Fold->Buffer || Each.At < Kernel.Regions[Loop].At)
      continue;
    // Other code may take up what the loop leaves over.
    if (!Each.writes() && Each.Offset == Own.fixedPart() + (2 * Fold->Bytes))
      return nullptr;
    if (Kernel.isInLoop(Each, Loop)
            ? Each.Offset != Own && Each.Offset != Fold->Offset
            : !Each.writes() && Each.Loop != Kernel.Regions[Loop].OuterLoop &&
                  Each.Offset.multipleOf(Stride) == 0 &&
                  !Kernel.restsOn(Each.Offset, Coordinate::Of::Thread))
      return nullptr;
    IsFolded |= Each.Loop == Loop && Each.writes();
  }
  return IsFolded ? Fold : nullptr;
}

/// One for each size that the block is seen to have.
static std::vector<Scenario> settingsOf(const Model &Kernel,
                                        const Binding &Bound) {
  std::optional<Scenario> Setting = sample(Kernel, Bound, Sample::Open);
  if (!Setting)
    return {};
  if (Setting->IsBlockKnown)
    return {*Setting};
  std::vector<Scenario> All;
  for (const auto &[Unknown, Threads] : Bound.Choices) {
    Setting->Values[Unknown] = Setting->Block[0] = Threads;
    if (Bound.Block[0].soleAtom() == Unknown &&
        llvm::all_of(Bound.Facts, [&](const Constraint &Each) {
          return Each.holdsFor(Setting->Values) != false;
        }))
      All.push_back(*Setting);
  }
  return All;
}

void checkHalving(const Model &Kernel, const Binding &Bound, Faults &Out) {
  for (const auto &[Index, Loop] : llvm::enumerate(Kernel.Regions)) {
    if (Loop.Is != Region::Kind::Loop)
      continue;
    for (const auto &[Stride, First, Next] :
         llvm::zip(Loop.Merged, Loop.Arrivals[0], Loop.Arrivals[1])) {
      const Access *Fold =
          isHalved(Next, Stride) ? plainFoldIn(Kernel, Index, Stride) : nullptr;
      if (!Fold)
        continue;
      for (const Scenario &Setting : settingsOf(Kernel, Bound)) {
        const int64_t Threads = Setting.Block[0];
        if (llvm::isPowerOf2_64(Threads) ||
            evaluate(First, Setting.forFirstThread(Kernel, {})) != Threads / 2)
          continue;
        Fault &Made = Out.emplace_back(
            Fault{Fault::Kind::OddHalving, Loop.At, Fold->At, Fold->Buffer});
        Made.Count = Threads;
        Made.Setting = Setting;
      }
    }
  }
}

} // namespace clang::cudatidy::kernel
