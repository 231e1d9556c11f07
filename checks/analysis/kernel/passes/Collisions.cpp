// Threads that write one place in the same statement, or from different blocks.
// No barrier can help them.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

namespace {
class Collisions : public Pass {
public:
  using Pass::Pass;

private:
  struct Writer {
    const Access *Use;
    Presence Where;
    Triple Block;
    /// For a plain store, what it stores.
    Lanes Stored;
  };

  void access(BlockRun &Run, const Access &Use) override;
  bool report(BlockRun &Run, const Access &Use, unsigned Thread,
              const Writer &Other);

  /// The first writer of each place in global memory.
  llvm::DenseMap<std::pair<unsigned, int64_t>, Writer> Writers;
  llvm::SmallDenseSet<unsigned> Reported;
};
} // namespace

bool isStoreOfAllBlocks(const Model &Kernel, const Access &Use) {
  return Use.How == Access::Use::Write &&
         Kernel.Buffers[Use.Buffer].Is == Buffer::Kind::Global &&
         Kernel.isPure(Use.Offset) &&
         !Kernel.restsOn(Use.Offset, Coordinate::Of::Block) &&
         Kernel.restsOn(Use.Value, Coordinate::Of::Block);
}

/// As in `if (x > *most) *most = x`.
static bool testsOldValue(const Model &Kernel, const Access &Store) {
  return Store.Guards &&
         llvm::any_of(
             Store.Guards->Condition.unknowns(), [&](const Atom *Each) {
               const Meaning Means = Kernel.meaningOf(Each);
               return Means.Is == Meaning::Kind::Loaded &&
                      Kernel.Accesses[Means.Index].Buffer == Store.Buffer &&
                      Kernel.Accesses[Means.Index].Offset == Store.Offset;
             });
}

/// To set or clear the same bits twice does no harm.
static bool isIdempotent(BlockRun &Run, const Access &Use) {
  const Operation *Made = Use.Value.operation();
  return Made && (Made->Is == BO_Or || Made->Is == BO_And) &&
         Run.Now.spreadOf(*Run.Values.of(Use.Value)) == Spread::None;
}

bool Collisions::report(BlockRun &Run, const Access &Use, unsigned Thread,
                        const Writer &Other) {
  const bool IsUpdate = Use.How == Access::Use::Update;
  if (IsUpdate && isIdempotent(Run, Use))
    return false;
  if (!IsUpdate) {
    const Lanes Stored = Run.Values.of(Use.Value);
    if (Stored->Rests == Basis::Unclear || Stored->IsBlurred ||
        Other.Stored->Rests == Basis::Unclear ||
        (*Stored)[Thread] == (*Other.Stored)[Other.Where.Thread])
      return false;
  }
  if (!canCoincide({Other.Where, {Run.Now.Assumed, Thread}},
                   IsUpdate || testsOldValue(Run.Kernel, Use) ? Doubt::Data
                                                              : Doubt::Size))
    return false;
  // The lanes of a warp that moves in step all store the same sum.
  const bool IsInStep = Other.Block == Run.Index &&
                        Thread / WarpSize == Other.Where.Thread / WarpSize &&
                        IsUpdate && Run.Kernel.Waits &&
                        Run.Values.of(Use.Value)->Rests == Basis::Unclear;
  Fault &Made = add(IsInStep   ? Fault::Kind::ImplicitWarpSync
                    : IsUpdate ? Fault::Kind::LostUpdate
                               : Fault::Kind::ConflictingStores,
                    Run, Use, Thread);
  Made.Other = Other.Use->At;
  Made.Actors.push_back({Other.Block,
                         threadIndexOf(Other.Where.Thread, Run.Setting.Block),
                         true});
  Reported.insert(Use.Buffer);
  return true;
}

void Collisions::access(BlockRun &Run, const Access &Use) {
  constexpr unsigned MostTries = 6;
  const Buffer &Memory = Run.Kernel.Buffers[Use.Buffer];
  if ((Use.How != Access::Use::Write && Use.How != Access::Use::Update) ||
      Memory.Is == Buffer::Kind::Local || Run.Kernel.HasProtocol ||
      Use.IsVolatile || Reported.contains(Use.Buffer))
    return;
  const Lanes Offset = Run.Values.of(Use.Offset);
  if (Offset->Rests == Basis::Unclear)
    return;
  SmallVector<std::pair<int64_t, unsigned>, 0> Places;
  for (const unsigned Thread : Run.Now.members())
    Places.emplace_back((*Offset)[Thread], Thread);
  if (!llvm::is_sorted(Places))
    llvm::sort(Places);
  Run.Values.Work += Places.size();
  const bool IsUpdate = Use.How == Access::Use::Update;
  // A place that is loaded may well differ from block to block.
  const bool MayMeetBlocks = !Memory.isShared() &&
                             Offset->Rests != Basis::Data &&
                             (IsUpdate || isStoreOfAllBlocks(Run.Kernel, Use));
  Lanes Stored;
  unsigned Tries = 0;
  for (auto *First = Places.begin(); First != Places.end();) {
    auto *End = std::find_if(First, Places.end(), [&](const auto &Each) {
      return Each.first != First->first;
    });
    Writer Mine{&Use, {Run.Now.Assumed, First->second}, Run.Index};
    if (!IsUpdate && (End - First > 1 || MayMeetBlocks))
      Mine.Stored = Stored ? Stored : Stored = Run.Values.of(Use.Value);
    if (End - First > 1 &&
        (report(Run, Use, End[-1].second, Mine) || ++Tries > MostTries))
      return;
    if (MayMeetBlocks) {
      const Writer &Earlier =
          Writers.try_emplace({Use.Buffer, First->first}, Mine).first->second;
      if (Earlier.Block != Run.Index && (IsUpdate || Earlier.Use == &Use) &&
          (report(Run, Use, First->second, Earlier) || ++Tries > MostTries))
        return;
    }
    First = End;
  }
}

std::unique_ptr<Observer> watchCollisions(Faults &Out) {
  return std::make_unique<Collisions>(Out);
}

} // namespace clang::cudatidy::kernel
