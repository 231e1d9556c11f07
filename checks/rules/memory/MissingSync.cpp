#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/Statement.h"

namespace clang::cudatidy {
namespace {

/// Whether some stream is destroyed between two places of one function.
bool endsStream(const Stmt *From, const Stmt *To, Unit &TU) {
  return llvm::any_of(TU.get<MemoryFacts>().ApiUses, [&](const ApiUse &Use) {
    if (Use.Site.Api->Does != Effect::Destroy || !Use[Role::Stream])
      return false;
    const Stmt *Site = siteBeside(To, Use.Node, Use.Context, TU);
    return TU.Sources.isPointWithin(Site->getEndLoc(), From->getBeginLoc(),
                                    To->getBeginLoc());
  });
}

Claim waitFirst(Unit &TU, const Stmt *Use, const Access &Seen) {
  const Work &Running = *Seen.Racing;
  Editor Edits(TU, "wait for the work first");
  if (Seen.isElsewhere() && Running.Context && Running.Context->Site == Use)
    return Edits.decline(Seen.Node->getBeginLoc(), "the wait belongs here")
        .finish();
  const Stmt *Start = siteBeside(Use, Running.Site, Running.Context, TU);
  const Stmt *Place = outsideLoops(Use, Start->getBeginLoc(), TU);
  const ValueDecl *Stream =
      Running.Stream ? variableOf(Running.Stream) : nullptr;
  const bool NamesStream =
      Stream && !Seen.HasSeveralStreams && Start == Running.Site &&
      holdsAt(Running.Stream, Place, TU) && !endsStream(Start, Place, TU);
  if (const Stmt *Whole = Statement::around(Place, TU).Node;
      Whole && TU.encloses(Whole, Start->getBeginLoc()))
    Edits.decline(Start->getBeginLoc(),
                  "the work starts in the same statement");
  const std::string Wait =
      NamesStream ? "cudaStreamSynchronize(" + Edits.text(Running.Stream) + ")"
                  : "cudaDeviceSynchronize()";
  return Edits
      .addLineBefore(Place, runtimeStatement(Edits, Wait, Place), Timing::Loose)
      .finish();
}

/// The wait must also come before an earlier use that only may race.
const Stmt *firstUse(const Fault<Access> &Found, const Access *Doubtful,
                     const Unit &TU) {
  if (!Doubtful || Doubtful > &Found.Seen)
    return Found.Where;
  const Stmt *Place =
      siteBeside(Found.Where, Doubtful->Node, Doubtful->Context, TU);
  // A wait inside a branch would not cover the later use.
  while (Place && TU.Code.parent(Place) &&
         !TU.encloses(TU.Code.parent(Place), Found.Where->getBeginLoc()))
    Place = TU.Code.parent(Place);
  const bool IsSameBlock = Place &&
                           TU.Code.owner(Place) == TU.Code.owner(Found.Where) &&
                           isa_and_nonnull<CompoundStmt>(TU.Code.parent(Place));
  return IsSameBlock ? Place : Found.Where;
}

/// A late pass of a loop may know nothing of its index, and then says less than
/// the earlier ones.
bool hasLostIndex(const Access &Use) {
  const Term &Offset = *Use.Pointer.Number;
  return Offset.addends().size() == 1 && Offset.fixedPart() == 0;
}

class MissingSyncCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    llvm::SmallPtrSet<const Expr *, 8> Captured;
    llvm::SmallPtrSet<const Expr *, 8> Beside;
    llvm::SmallPtrSet<const Expr *, 8> Placed;
    llvm::DenseMap<const Expr *, const Access *> FirstDoubt;
    for (const Access &Use : TU.get<MemoryFacts>().Accesses) {
      if (Use.IsDuringCapture)
        Captured.insert(Use.Node);
      if (Use.Pointer.space() != Space::Unknown)
        Placed.insert(Use.Node);
      if (Use.IsBesideWork)
        Beside.insert(Use.Node);
      if (Use.MayRaceWith)
        FirstDoubt.try_emplace(Use.MayRaceWith, &Use);
    }
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, [&](const Access &Use) {
           // Memory of no known kind is either shared or not the host's to use.
           const Space Where = Use.Pointer.space();
           return Use.Racing && !Use.IsGuarded &&
                  (Where == Space::Unknown
                       ? !Placed.contains(Use.Node)
                       : Where == Space::Managed || Where == Space::Pinned ||
                             (Where == Space::Host &&
                              TU.get<MemoryFacts>().DeviceReadsHostMemory)) &&
                  !Captured.contains(Use.Node) &&
                  !(Beside.contains(Use.Node) && hasLostIndex(Use));
         })) {
      const Access &Use = Found.Seen;
      const Work &Running = *Use.Racing;
      if (!Reported.insert(Running.Site).second)
        continue;
      const std::optional<Launch> Start = launchOf(Running.Site, TU);
      Report &Entry =
          report(Found.Where,
                 formatv("the host {0} {1} while {2} may still be {3} it",
                         Use.Writes ? "writes" : "reads",
                         TU.quote(pointerIn(Use.Node)),
                         Start ? quote(Start->Callee) : "asynchronous work",
                         Running.Writes ? "writing" : "reading"))
              .note(Running.Site->getBeginLoc(),
                    Running.Stream
                        ? "this only queues the work on " +
                              TU.quote(Running.Stream) +
                              ", and nothing has waited for that stream"
                        : "this only starts the work, and nothing has waited "
                          "for it")
              .notes(trace(TU, Found, Use.Pointer));
      Claim Wait = waitFirst(
          TU, firstUse(Found, FirstDoubt.lookup(Running.Site), TU), Use);
      if (Use.Pointer.space() == Space::Unknown) {
        Entry.note(Found.Where->getBeginLoc(),
                   "if it is device memory, the host needs a copy of it");
        Wait.Guesses.emplace_back();
      }
      Entry.fix(std::move(Wait));
    }
  }
};

} // namespace

extern const Rule MissingSync{
    "cuda-missing-sync", Enabled::ByDefault, Fixes::Safe,
    "The host uses managed or pinned memory while work on it is in flight.",
    make<MissingSyncCheck>};

} // namespace clang::cudatidy
