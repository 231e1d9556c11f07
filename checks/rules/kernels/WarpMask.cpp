#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// Lanes may meet in two calls of one warp function, one in each branch.
bool hasCounterpart(const Stmt *Branch, const Expr *Condition, const Unit &TU) {
  const std::optional<Call> Mine = callOf(Branch);
  if (!Mine)
    return false;
  const StringRef Name = nameOf(Mine->Callee);
  auto Calls = [&](auto &Self, const Stmt *Node) -> bool {
    const std::optional<Call> Site = callOf(Node);
    return Node && ((Site && nameOf(Site->Callee) == Name) ||
                    llvm::any_of(Node->children(), [&](const Stmt *Child) {
                      return Self(Self, Child);
                    }));
  };
  for (; Branch; Branch = TU.Code.parent(Branch))
    if (const auto *If = dyn_cast<IfStmt>(Branch);
        If && Calls(Calls, If->getThen()) && Calls(Calls, If->getElse()) &&
        TU.encloses(If->getCond(), Condition->getBeginLoc()))
      return true;
  return false;
}

class WarpMaskCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    Kernels &All = TU.get<Kernels>();
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    auto NameOf = [](const KernelFault *Seen) {
      return quote(callOf(Seen->node())->Callee);
    };
    for (const KernelFault *Seen : All.faults({FaultKind::ShuffleWidth}))
      if (Reported.insert(Seen->node()).second)
        report(Seen->node(),
               formatv("the width of {0} is {1}, but only a power of two up to "
                       "32 has a defined result",
                       NameOf(Seen), Seen->Count))
            .notes(Seen->trail(TU));
    for (const KernelFault *Seen : All.faults({FaultKind::LaneOutsideMask}))
      if (Reported.insert(Seen->node()).second)
        report(
            Seen->node(),
            formatv("lane {0} calls {1}, but the mask {2:x} leaves it out, so "
                    "the result is undefined",
                    Seen->Element, NameOf(Seen), Seen->Count))
            .note(Seen->node()->getBeginLoc(),
                  "the mask needs one bit for each lane that makes the call; "
                  "a whole warp is 0xffffffff")
            .witness(*Seen);
    for (const KernelFault *Seen : All.faults({FaultKind::DivergentWarpCall})) {
      const Expr *Where = Seen->through() ? Seen->through() : Seen->node();
      // One condition may hold a whole sorting network.
      if (Reported.contains(Where) || Reported.contains(Seen->other()) ||
          hasCounterpart(Where, Seen->other(), TU))
        continue;
      Reported.insert(Seen->other());
      Report &Entry =
          report(Where,
                 formatv("the mask of {0} names lanes that {1} keeps from "
                         "calling it, so the warp can hang or get "
                         "undefined values",
                         NameOf(Seen), TU.quote(Seen->other())))
              .note(Seen->other()->getBeginLoc(),
                    "the lanes part here; let the whole warp make the call, "
                    "or take the mask from __ballot_sync before this")
              .witness(*Seen);
      if (Seen->through())
        Entry.note(Seen->node()->getBeginLoc(), "the mask is used here");
    }
  }
};

} // namespace

extern const Rule WarpMask{
    "cuda-warp-mask", Enabled::ByDefault, Fixes::None,
    "The mask of a warp function does not match the lanes that call it.",
    make<WarpMaskCheck>};

} // namespace clang::cudatidy
