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
    if (Kernel.isInLoop(Each, Loop)
            ? Each.Offset != Own && Each.Offset != Fold->Offset
            : !Each.writes() && Each.Loop != Kernel.Regions[Loop].OuterLoop &&
                  Each.Offset.multipleOf(Stride) == 0 && !Kernel.restsOn(Each.Offset, Coordinate::Of::Thread))
      return nullptr;
    IsFolded |= Each.Loop == Loop && Each.writes();
  }
  return IsFolded ? Fold : nullptr;
}

void checkHalving(const Model &Kernel, const Binding &Bound, Faults &Out) {
  for (const auto &[Index, Loop] : llvm::enumerate(Kernel.Regions)) {
    if (Loop.Is != Region::Kind::Loop)
      continue;
    for (const auto &[Stride, First, Next] :
         llvm::zip(Loop.Merged, Loop.Arrivals[0], Loop.Arrivals[1])) {
      const Access *Fold =
          isHalved(Next, Stride) ? plainFoldIn(Kernel, Index, Stride) : nullptr;
      const std::optional<Scenario> Setting =
          Fold ? sample(Kernel, Bound, Sample::Open) : std::nullopt;
      if (!Setting || !Setting->IsBlockKnown)
        continue;
      const int64_t Half = evaluate(First, Setting->forBlock(Kernel, {})).value_or(0);
      if (Half != Setting->Block[0] / 2 || Half == 0 ||
          llvm::isPowerOf2_64(Setting->Block[0]))
        continue;
      Fault &Made = Out.emplace_back(
          Fault{Fault::Kind::OddHalving, Loop.At, Fold->At, Fold->Buffer});
      Made.Count = Setting->Block[0];
      Made.Setting = Setting;
    }
  }
}

} // namespace clang::cudatidy::kernel
