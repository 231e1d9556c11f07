#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// Lanes may meet in two calls of one warp function, one in each branch.
bool hasCounterpart(const Divergence &Seen, const Unit &TU) {
  const Stmt *Branch = Seen.place();
  const StringRef Name = nameOf(callOf(Branch)->Callee);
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
        TU.encloses(If->getCond(), Seen.Condition->getBeginLoc()))
      return true;
  return false;
}

class WarpMaskCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const ThreadFacts *Facts : TU.get<ThreadDependence>().cooperating()) {
      for (const auto &[Site, Lane, Mask] : Facts->Outsiders)
        if (Reported.insert(Site).second)
          report(Site, formatv("lane {0} calls {1}, but the mask {2:x} leaves "
                               "it out, so the result is undefined",
                               Lane, quote(callOf(Site)->Callee), Mask))
              .note(Site->getBeginLoc(),
                    "the mask needs one bit for each lane that makes the call; "
                    "a whole warp is 0xffffffff");
      for (const Divergence &Seen : Facts->WarpCalls) {
        // One condition may hold a whole sorting network.
        if (Reported.contains(Seen.place()) || hasCounterpart(Seen, TU) ||
            !Reported.insert(Seen.Condition).second)
          continue;
        Report &Entry =
            report(Seen.place(),
                   formatv("the mask of {0} names lanes that {1} keeps from "
                           "calling it, so the warp can hang or get undefined "
                           "values",
                           quote(callOf(Seen.Site)->Callee),
                           TU.quote(Seen.Condition)))
                .note(Seen.Condition->getBeginLoc(),
                      "the lanes part here; let the whole warp make the call, "
                      "or take the mask from __ballot_sync before this");
        if (Seen.Through)
          Entry.note(Seen.Site->getBeginLoc(), "the mask is used here");
      }
    }
  }
};

} // namespace

extern const Rule WarpMask{
    "cuda-warp-mask", Enabled::ByDefault, Fixes::None,
    "The mask of a warp function does not match the lanes that call it.",
    make<WarpMaskCheck>};

} // namespace clang::cudatidy
