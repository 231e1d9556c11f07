// Barriers and warp functions that only some of their threads reach.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

namespace {
class Barriers : public Pass {
public:
  using Pass::Pass;

private:
  void wait(BlockRun &Run, const Wait &Call) override;
  void endBlock(BlockRun &Run) override;

  void reachBarrier(BlockRun &Run, const Wait &Call);
  void reachWarpCall(BlockRun &Run, const Wait &Call);
  void checkWidth(BlockRun &Run, const Wait &Call);
  /// Reports what was put off, if every thread is sure to get here.
  void confirm(const BlockRun &Run, Faults &Pending);

  /// Threads that merely go on to the kernel's end are not waited for, as after
  /// an early return, so these count once they go on to wait somewhere else.
  Faults DoubtfulBarriers;
  Faults DoubtfulWarpCalls;
  /// Whole warps may meet at different barriers, if each passes as many.
  Faults OfWholeWarps;
  std::array<unsigned, LargestBlock / WarpSize> Passed{};
};
} // namespace

void Barriers::confirm(const BlockRun &Run, Faults &Pending) {
  if (Run.Now.Parted.Guard.Condition == 0 && Run.absent().none())
    llvm::append_range(Out, std::exchange(Pending, {}));
}

void Barriers::reachBarrier(BlockRun &Run, const Wait &Call) {
  confirm(Run, DoubtfulBarriers);
  confirm(Run, DoubtfulWarpCalls);
  const Path &Now = Run.Now;
  Fault Found{Fault::Kind::DivergentBarrier, Call.At};
  Found.Setting = Run.Setting;
  Found.IsAboutWarps = Now.Parted.Unknown.Varies != Spread::Lanes;
  for (const unsigned Thread : llvm::seq(Now.BlockSize)) {
    Found.IsAboutWarps &=
        Now.Active[Thread] == Now.Active[Thread - (Thread % WarpSize)];
    Passed[Thread / WarpSize] += Thread % WarpSize == 0 && Now.Active[Thread];
  }
  if (Now.Parted.Known != 0 && Run.absent().any()) {
    Found.Other = Now.Parted.Known;
    (Found.IsAboutWarps ? OfWholeWarps : Out).push_back(Found);
  } else if (const auto [Guard, Varies] = Now.Parted.Guard;
             Guard != 0 && Varies != Spread::Unclear) {
    Found.Other = Guard;
    DoubtfulBarriers.push_back(Found);
  }
}

void Barriers::endBlock(BlockRun &Run) {
  if (!llvm::all_equal(ArrayRef(Passed).take_front(
          llvm::divideCeil(Run.Now.BlockSize, WarpSize))) &&
      !Run.IsCut)
    llvm::append_range(Out, OfWholeWarps);
  Passed = {};
  for (Faults *Each : {&OfWholeWarps, &DoubtfulBarriers, &DoubtfulWarpCalls})
    Each->clear();
}

void Barriers::checkWidth(BlockRun &Run, const Wait &Call) {
  const Lanes Width = Run.Values.of(Call.Width.value_or(WarpSize));
  // A width that comes from a block that is only guessed is guessed too.
  if (Width->Rests != Basis::Known || Width->Numbers.size() > 1 ||
      !(Run.Setting.IsBlockKnown || Call.Width.value_or(0).constant()))
    return;
  if (const int64_t Lanes = (*Width)[0];
      (Lanes > WarpSize || !llvm::isPowerOf2_64(Lanes)) &&
      Run.canReach(*Run.Now.members().begin(), Doubt::Size))
    Out.emplace_back(Fault{Fault::Kind::ShuffleWidth, Call.At}).Count = Lanes;
}

void Barriers::reachWarpCall(BlockRun &Run, const Wait &Call) {
  confirm(Run, DoubtfulWarpCalls);
  checkWidth(Run, Call);
  const Lanes Mask = Run.Values.of(*Call.Mask);
  if (Mask->Rests != Basis::Known)
    return;
  const Path &Now = Run.Now;
  std::array<uint32_t, LargestBlock / WarpSize> Missing{};
  if (const Team Absent{Now.BlockSize, Run.absent()}; Absent.Active.any())
    for (const unsigned Thread : Absent.members())
      Missing[Thread / WarpSize] |= 1U << (Thread % WarpSize);
  Fault Found{Fault::Kind::DivergentWarpCall, Call.At};
  Found.Setting = Run.Setting;
  for (const unsigned Thread : Now.members()) {
    const auto Named = static_cast<uint32_t>((*Mask)[Thread]);
    const unsigned Lane = Thread % WarpSize;
    if (!(Named >> Lane & 1)) {
      // An unknown condition, or a smaller block, may keep the lane away.
      if (!Run.canReach(Thread, Doubt::Mode) ||
          (!Run.Setting.IsBlockKnown && llvm::isMask_32(Named) &&
           Mask->Numbers.size() == 1 && !Call.HasLiteralMask))
        continue;
      Found.Is = Fault::Kind::LaneOutsideMask;
      Found.Element = Lane;
      Found.Count = Named;
      Out.push_back(Found);
    } else if (Now.Parted.Known != 0 && (Named & Missing[Thread / WarpSize])) {
      // A shuffle needs the values of its lanes, but a wait only their absence.
      Found.Other = Now.Parted.Known;
      (Call.Is == Wait::Kind::WarpSync ? DoubtfulWarpCalls : Out)
          .push_back(Found);
    } else if (Now.Parted.Guard.Varies == Spread::Lanes && Named == ~0U) {
      Found.Other = Now.Parted.Guard.Condition;
      DoubtfulWarpCalls.push_back(Found);
    } else {
      continue;
    }
    return;
  }
}

void Barriers::wait(BlockRun &Run, const Wait &Call) {
  Run.Values.Work += Run.Now.BlockSize;
  if (Call.Is == Wait::Kind::Barrier)
    reachBarrier(Run, Call);
  else if (Call.Mask)
    reachWarpCall(Run, Call);
}

std::unique_ptr<Observer> watchBarriers(Faults &Out) {
  return std::make_unique<Barriers>(Out);
}

} // namespace clang::cudatidy::kernel
