#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"

namespace clang::cudatidy {
namespace {

/// What stands for a barrier in the function that has the condition.
const Stmt *placeOf(const KernelFault &Seen) {
  return Seen.through() ? Seen.through() : Seen.statement(Seen.At);
}

/// Warps that take different arms meet at whichever barrier each arm has.
bool isMatchedInBothArms(const Stmt *Condition,
                         ArrayRef<const KernelFault *> All, const Unit &TU) {
  while (isa_and_nonnull<Expr>(Condition))
    Condition = TU.Code.parent(Condition);
  const auto *If = dyn_cast_or_null<IfStmt>(Condition);
  auto HasBarrier = [&](const Stmt *Arm) {
    return llvm::any_of(All, [&](const KernelFault *Each) {
      return Each->IsAboutWarps &&
             TU.encloses(Arm, placeOf(*Each)->getBeginLoc());
    });
  };
  return If && If->getElse() && HasBarrier(If->getThen()) &&
         HasBarrier(If->getElse());
}

class DivergentBarrierCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    const auto All = TU.get<Kernels>().faults({FaultKind::DivergentBarrier});
    for (const KernelFault *Seen : All) {
      const Expr *Condition = Seen->other();
      if (!Reported.insert(Condition).second ||
          (Seen->IsAboutWarps && isMatchedInBothArms(Condition, All, TU)))
        continue;
      const std::optional<Call> Through = callOf(Seen->through());
      Report &Entry = report(
          placeOf(*Seen)->getBeginLoc(),
          formatv("only some threads of the block reach {0}, because {1} "
                  "differs between them, so the kernel can hang or read "
                  "unfinished data",
                  Through ? "the barrier in " + quote(Through->Callee)
                          : "this barrier",
                  TU.quote(Condition)));
      Entry.note(Condition->getBeginLoc(),
                 "the threads part here; keep the work under the condition, "
                 "and let every thread reach the barrier");
      if (Seen->through())
        Entry.note(Seen->statement(Seen->At)->getBeginLoc(),
                   "the barrier is here");
      Entry.witness(*Seen);
    }
  }
};

} // namespace

extern const Rule DivergentBarrier{
    "cuda-divergent-barrier", Enabled::ByDefault, Fixes::None,
    "Only some threads of a block reach __syncthreads.",
    make<DivergentBarrierCheck>};

} // namespace clang::cudatidy
