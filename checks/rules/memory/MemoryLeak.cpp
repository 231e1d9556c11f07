#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"
#include "checks/cuda/uses/Ownership.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

/// What the unit releases anywhere.
struct Released {
  explicit Released(Unit &TU) {
    for (const Release &End : TU.get<MemoryFacts>().Releases) {
      Targets.insert(End.Pointer.Target);
      Followed.insert(End.Pointer.Target->Origin);
      Holders.insert(End.Pointer.Target->Holder);
      if (End.By <= Family::Pinned && End.Pointer.is(Memory::Kind::Allocation))
        Tidied[TU.Code.function(outermostSite(End.Node, End.Context))].insert(
            End.Pointer.Target);
    }
    for (const Loss &Lost : TU.get<MemoryFacts>().Losses) {
      LeftAtExit[Lost.Function] += Lost.IsAtExit;
      Followed.insert(Lost.Target->Origin);
    }
  }

  llvm::DenseSet<const Memory *> Targets;
  llvm::DenseSet<const ValueDecl *> Holders;
  /// The allocations whose end the analysis saw.
  llvm::DenseSet<const Expr *> Followed;
  /// By the function that the analysis started from.
  std::map<const FunctionDecl *, llvm::DenseSet<const Memory *>> Tidied;
  std::map<const FunctionDecl *, size_t> LeftAtExit;
};

/// A program may leave its memory to the system, unless it frees the rest.
bool isLeftOnPurpose(const Loss &Lost, Unit &TU) {
  Released &All = TU.get<Released>();
  return Lost.IsAtExit &&
         (All.LeftAtExit[Lost.Function] > All.Tidied[Lost.Function].size() ||
          All.Targets.contains(Lost.Target) ||
          TU.AST.getDiagnostics().hasErrorOccurred());
}

/// A class may have a method of its own for releasing a member.
bool isReleasedElsewhere(const Loss &Lost, Unit &TU) {
  return isa_and_nonnull<FieldDecl>(Lost.Holder) &&
         isa<CompoundStmt>(Lost.At) &&
         (TU.get<Released>().Holders.contains(Lost.Holder) ||
          TU.AST.getDiagnostics().hasErrorOccurred());
}

/// Whether the value that is returned could be computed from the memory.
bool mayUseMemory(const Stmt *Node, const Unit &TU) {
  const auto *Value = dyn_cast_or_null<Expr>(Node);
  const std::optional<Call> Site = callOf(Node);
  return Node && ((Site && TU.isUsers(Site->Callee->getLocation())) ||
                  (Value && variableOf(Value) &&
                   !Value->getType()->isArithmeticType() &&
                   !Value->getType()->isEnumeralType()) ||
                  llvm::any_of(Node->children(), [&](const Stmt *Child) {
                    return mayUseMemory(Child, TU);
                  }));
}

Claim fixFor(Unit &TU, const Loss &Lost) {
  Editor Edits(TU, "release it");
  const auto *Return = dyn_cast<ReturnStmt>(Lost.At);
  if (!Lost.Holder->getType()->isPointerType() ||
      ((Return || isa<CallExpr>(Lost.At)) && mayUseMemory(Lost.At, TU)))
    Edits.decline(Lost.At->getBeginLoc(),
                  "there is no simple place to release it");
  if (!Lost.HeldStart)
    Edits.decline(Lost.At->getBeginLoc(),
                  quote(Lost.Holder) +
                      " no longer points to the start of the memory");
  const std::string Pointer = Edits.name(
      Lost.Holder, isa<CompoundStmt>(Lost.At) ? Lost.At->getEndLoc()
                                              : Lost.At->getBeginLoc());
  const std::string Line =
      runtimeStatement(Edits,
                       releaseCall(Edits, releaserOf(Lost.Target->Allocator),
                                   Pointer, Lost.Target->Origin, Lost.At),
                       Lost.At);
  if (const auto *Body = dyn_cast<CompoundStmt>(Lost.At))
    appendToBlock(Edits, Body, Line);
  else if (Return || Lost.IsAtExit || isa<BreakStmt, ContinueStmt>(Lost.At))
    Edits.addLineBefore(Lost.At, Line);
  else
    Edits.decline(Lost.At->getBeginLoc(),
                  "it may be the second allocation that should go");
  // With no release on any path, the memory may be meant to stay.
  if (!TU.get<Released>().Targets.contains(Lost.Target))
    Edits.guess();
  return Edits.finish();
}

/// Frees a local pointer where its function frees another.
Claim freeBeside(Unit &TU, const Forgotten &Buffer) {
  Editor Edits(TU, "release it");
  Edits.guess();
  const auto *Local = dyn_cast<VarDecl>(variableOf(Buffer.Pointer));
  const Expr *At = Buffer.SiblingFreedBy;
  if (!Local || !happenTogether({Buffer.Allocation->Node}, {At}, TU) ||
      !TU.Sources.isBeforeInTranslationUnit(
          TU.Sources.getFileLoc(Buffer.LastUse->getEndLoc()),
          TU.Sources.getFileLoc(At->getBeginLoc())))
    return Edits
        .decline(At->getBeginLoc(), "there is no simple place to release it")
        .finish();
  const std::string Release = releaseCall(
      Edits, releaserOf(Buffer.Allocation->Api->Allocator),
      Edits.name(Local, At->getBeginLoc()), Buffer.Allocation->Node, At);
  return Edits.addLineBefore(At, runtimeStatement(Edits, Release, At)).finish();
}

class MemoryLeakCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    reportLosses(TU);
    for (const Forgotten &Buffer : forgottenBuffers(TU))
      if (const Expr *Allocation = Buffer.Allocation->Node;
          !TU.get<Released>().Followed.contains(Allocation))
        report(Allocation->getBeginLoc(),
               formatv("the memory that {0} points to is never freed",
                       TU.quote(Buffer.Pointer)),
               TU.Code.function(Allocation))
            .note(Buffer.SiblingFreedBy->getBeginLoc(),
                  "other memory that is allocated with it is freed here")
            .fix(freeBeside(TU, Buffer));
  }

  void reportLosses(Unit &TU) {
    llvm::DenseMap<const Stmt *, llvm::SmallPtrSet<const ValueDecl *, 2>>
        AtExit;
    for (const Loss &Lost : TU.get<MemoryFacts>().Losses) {
      if (isLeftOnPurpose(Lost, TU))
        continue;
      if (const auto *Result = dyn_cast<CallExpr>(Lost.At);
          Result && !Lost.Holder)
        report(Result, formatv("the {0} that {1} returns is never freed",
                               describe(Lost.Target->Where), TU.quote(Result)))
            .notes(trace(TU, Reading{Lost.Target}));
      // An allocation into a parameter is cuda-pointer-indirection's.
      if (!Lost.Holder || isa<ParmVarDecl>(Lost.Holder) ||
          isReleasedElsewhere(Lost, TU))
        continue;
      const bool IsAtEnd = isa<CompoundStmt>(Lost.At) || Lost.IsAtExit;
      // An exit gets one finding, and a second loss already rules out its fix.
      if (auto &Holders = AtExit[Lost.At];
          !IsAtEnd && Holders.insert(Lost.Holder).second && Holders.size() > 2)
        continue;
      const Stmt *Allocation =
          outermostSite(Lost.Target->Origin, Lost.Target->Context);
      Report &Entry =
          report((IsAtEnd ? Allocation : Lost.At)->getBeginLoc(),
                 formatv("the {0} that {1} points to is {2}",
                         describe(Lost.Target->Where), quote(Lost.Holder),
                         IsAtEnd              ? "never freed"
                         : isa<Expr>(Lost.At) ? "lost here, without being freed"
                                              : "not freed on this way out"),
                 Lost.Function);
      if (IsAtEnd)
        Entry.note(Lost.At->getEndLoc(), "the last pointer to it goes here");
      else
        Entry.notes(trace(TU, Reading{Lost.Target}));
      Entry.fix(fixFor(TU, Lost));
    }
  }
};

} // namespace

extern const Rule MemoryLeak{
    "cuda-memory-leak", Enabled::ByDefault, Fixes::Safe,
    "The last pointer to a CUDA allocation is lost.", make<MemoryLeakCheck>};

} // namespace clang::cudatidy
