#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/Statement.h"

namespace clang::cudatidy {
namespace {

/// Turns `<=` into `<`, and so the opposite test `>` into `>=`.
Claim excludeLimit(Unit &TU, const Expr *Guard, bool IsPlain) {
  Editor Edits(TU, "leave out the limit itself");
  const auto *Test = dyn_cast<BinaryOperator>(definingValue(Guard, TU));
  if (!Test || !Test->isRelationalOp())
    return Edits
        .decline(Guard->getBeginLoc(), "the comparison is made elsewhere")
        .finish();
  if (!IsPlain)
    Edits.guess();
  const StringRef Old = Test->getOpcodeStr();
  return Edits
      .replace(Test->getOperatorLoc(),
               Old.size() == 1 ? (Old + "=").str() : Old.drop_back().str())
      .finish();
}

bool onlyReturns(const Stmt *Arm) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Arm);
      Block && Block->size() == 1)
    Arm = Block->body_front();
  return isa<ReturnStmt>(Arm);
}

Claim guardFirst(Unit &TU, const Expr *Read, const Expr *Guard) {
  Editor Edits(TU, "test the index first");
  const Stmt *Early = Statement::around(Read, TU).Node;
  const Stmt *Choice = Guard;
  while (isa_and_nonnull<Expr>(Choice))
    Choice = TU.Code.parent(Choice);
  const auto *If = dyn_cast_or_null<IfStmt>(Choice);
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(If ? TU.Code.parent(If) : nullptr);
  auto OnlyDeclares = [&](const Stmt *Each) {
    const auto *Group = dyn_cast<DeclStmt>(Each);
    return Group && llvm::none_of(Group->children(), [&](const Stmt *Init) {
             return cast<Expr>(Init)->HasSideEffects(TU.AST);
           });
  };
  if (!Block || !Early || TU.Code.parent(Early) != Block ||
      !TU.Sources.isBeforeInTranslationUnit(Early->getBeginLoc(),
                                            If->getBeginLoc()) ||
      If->getElse() || If->getInit() || !onlyReturns(If->getThen()) ||
      !holdsAt(If->getCond(), Early, TU) ||
      !std::all_of(llvm::find(Block->body(), Early),
                   llvm::find(Block->body(), If), OnlyDeclares))
    return Edits.decline(Guard->getBeginLoc(), "the test cannot simply move up")
        .finish();
  return Edits.moveBefore(If, Early).finish();
}

class OutOfBoundsCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override;
  Report &add(Unit &TU, const KernelFault &Seen, const Expr *Where,
              std::string Message) {
    return report(Where, std::move(Message))
        .notes(Seen.trail(TU))
        .witness(Seen);
  }
};

std::string overrunOf(const KernelFault &Seen) {
  return formatv("{0}{1} {2} element {3} of {4}", Seen.circumstances(),
                 Seen.actor(0), Seen.Actors[0].Writes ? "writes" : "reads",
                 Seen.Element, Seen.buffer());
}

void OutOfBoundsCheck::inspect(Unit &TU) {
  Kernels &All = TU.get<Kernels>();
  llvm::SmallPtrSet<const Expr *, 8> Reported;
  std::set<std::tuple<const FunctionDecl *, int64_t, int64_t>> Overruns;
  std::map<std::tuple<const FunctionDecl *, unsigned, bool>, Report *> ByBuffer;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Faulty;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Joined;
  for (const KernelFault *Seen : All.faults({FaultKind::JoinedAxes}))
    Joined.insert(Seen->Code->Function);
  llvm::SmallPtrSet<const Expr *, 8> AgainstGrid;
  for (const KernelFault *Seen : All.faults({FaultKind::OffByOne}))
    // Another launch, or another caller of a helper, may need the limit itself.
    if (TU.get<Calls>().launchesOf(Seen->Code->Function).size() == 1 &&
        isKernel(TU.Code.function(Seen->node())))
      AgainstGrid.insert(Seen->node());
  std::vector<const KernelFault *> Faults =
      All.faults({FaultKind::ReadBeforeGuard, FaultKind::JoinedAxes,
                  FaultKind::OutOfBounds, FaultKind::OffByOne,
                  FaultKind::PastRow, FaultKind::Unguarded});
  // A launch that has a thread at the limit makes the better witness.
  llvm::erase_if(Faults, [&, Every = Faults](const KernelFault *Seen) {
    return Seen->IsLatent && llvm::any_of(Every, [&](const KernelFault *Other) {
             return Other->Is == Seen->Is && !Other->IsLatent &&
                    Other->node() == Seen->node();
           });
  });
  for (const KernelFault *Seen : Faults) {
    const bool IsAtLimit = Seen->Is == FaultKind::OutOfBounds && Seen->Other;
    const Expr *Where = IsAtLimit ? Seen->other() : Seen->node();
    // Accesses that go wrong at the same index lack one and the same test.
    const FunctionDecl *Kernel = Seen->Code->Function;
    // An assertion states a belief, and guards nothing.
    if ((Seen->Is == FaultKind::ReadBeforeGuard &&
         Seen->other()->getBeginLoc().isMacroID()) ||
        !Reported.insert(Where).second ||
        (Seen->Is == FaultKind::OutOfBounds &&
         !Overruns.emplace(Kernel, Seen->Element, Seen->Count).second) ||
        (Seen->Is != FaultKind::JoinedAxes && Joined.contains(Kernel) &&
         Seen->Buffer && !Seen->Code->Kernel.Buffers[*Seen->Buffer].Bytes) ||
        (Seen->Is == FaultKind::Unguarded && Faulty.contains(Kernel)))
      continue;
    Faulty.insert(Kernel);
    if (Seen->Is == FaultKind::ReadBeforeGuard) {
      add(TU, *Seen, Where,
          formatv(
              "{0} is read before {1} has tested its index, so threads beyond "
              "the end read it too",
              TU.quote(Where), TU.quote(Seen->other())))
          .note(Seen->other()->getBeginLoc(), "the index is tested here")
          .fix(guardFirst(TU, Where, Seen->other()));
    } else if (Seen->Is == FaultKind::JoinedAxes) {
      add(TU, *Seen, Where,
          formatv("a thread is stopped only if it is out of range along both "
                  "axes, in {0} and in {1}",
                  TU.quote(Where), TU.quote(Seen->other())))
          .note(Seen->statement(Seen->Between)->getBeginLoc(),
                "one that is out along one axis uses " + Seen->buffer() +
                    " here");
    } else if (Seen->Is == FaultKind::OffByOne) {
      add(TU, *Seen, Where,
          formatv("{0}{1} lets index {2} by, but the grid is sized for the {2} "
                  "indices below it",
                  Seen->circumstances(), TU.quote(Where), Seen->Element))
          .note(Seen->other()->getBeginLoc(),
                Seen->IsLatent
                    ? "this grid has no such thread, but one whose last block "
                      "is part full writes " +
                          Seen->buffer() + " here"
                    : "that thread writes " + Seen->buffer() +
                          " here; if it should, the grid has to cover one more")
          .fix(excludeLimit(TU, Where, false));
    } else if (Seen->Is == FaultKind::PastRow) {
      add(TU, *Seen, Where,
          formatv("{0} lets the index reach the length of a row of {1}, where "
                  "the next row starts",
                  TU.quote(Where), Seen->buffer()))
          .note(Seen->other()->getBeginLoc(), "it is written here")
          .fix(excludeLimit(TU, Where, false));
    } else if (Seen->Is == FaultKind::Unguarded) {
      add(TU, *Seen, Where,
          overrunOf(*Seen) +
              ", because the grid is rounded up and nothing tests the index");
    } else if (Report *&First =
                   ByBuffer[{Kernel, *Seen->Buffer, Seen->Element < 0}];
               First && !IsAtLimit) {
      First->note(Where->getBeginLoc(), "this access is out of bounds too");
    } else {
      Report &Entry = add(TU, *Seen, Where,
                          formatv("{0}, which {1}", overrunOf(*Seen),
                                  Seen->Element < 0
                                      ? "lies before its start"
                                      : "has " + std::to_string(Seen->Count)));
      First = &Entry;
      if (IsAtLimit)
        Entry.note(Seen->node()->getBeginLoc(), "the access is here")
            .fix(excludeLimit(TU, Where, AgainstGrid.contains(Where)));
    }
  }
}

} // namespace

extern const Rule OutOfBounds{"cuda-out-of-bounds",
                              Enabled::ByDefault,
                              Fixes::Safe,
                              "A thread uses an element outside its array.",
                              make<OutOfBoundsCheck>,
                              Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
