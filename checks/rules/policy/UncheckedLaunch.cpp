#include "checks/core/Check.h"
#include "checks/cuda/calls/Status.h"
#include "checks/rewrite/CheckMacro.h"

namespace clang::cudatidy {
namespace {

/// Finds the calls that read the last error, directly or in a helper.
class ErrorReads {
public:
  explicit ErrorReads(Unit &TU) : TU(TU) {}

  /// Whether one comes after Site in its function, or after every call of that.
  bool follow(const Expr *Site, unsigned Depth = 0);

private:
  bool reads(const Stmt *Node);

  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, bool> Helpers;
};

bool ErrorReads::reads(const Stmt *Node) {
  const std::optional<Call> Site = callOf(Node);
  if (!Site)
    return false;
  if (asksForLastError(*Site, TU))
    return !isDiscarded(Site->Node, TU);
  const FunctionDecl *Helper = Site->Callee->getDefinition();
  if (const auto [Entry, IsNew] = Helpers.try_emplace(Helper, false); !IsNew)
    return Entry->second;
  const bool Does = llvm::any_of(TU.Code.statementsOf(Helper),
                                 [&](const Stmt *Each) { return reads(Each); });
  return Helpers[Helper] = Does;
}

bool ErrorReads::follow(const Expr *Site, unsigned Depth) {
  constexpr unsigned MostCallers = 4;
  const FunctionDecl *Function = TU.Code.function(Site);
  if (!Function || Depth > MostCallers)
    return false;
  const ArrayRef<const Stmt *> Body = TU.Code.statementsOf(Function);
  if (std::any_of(llvm::find(Body, Site), Body.end(), [&](const Stmt *Each) {
        return Each != Site && reads(Each);
      }))
    return true;
  const ArrayRef<const Call *> Callers = TU.get<Calls>().to(Function);
  return !Callers.empty() && llvm::all_of(Callers, [&](const Call *Caller) {
    return follow(Caller->Node, Depth + 1);
  });
}

class UncheckedLaunchCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    ErrorReads Reads(TU);
    for (const Launch &Start : TU.get<Calls>().Launches) {
      if (!Start.HasChevrons || Reads.follow(Start.Node))
        continue;
      Editor Edits(TU, "check the launch");
      Edits.surround(
          Start.Node, {},
          {{"", checkMacroAt(Edits, Start.Node) + "(cudaGetLastError());"}});
      if (!isDiscarded(Start.Node, TU) || Start.Node->getEndLoc().isMacroID())
        Edits.decline(Start.Node->getBeginLoc(),
                      "the launch is not a statement of its own");
      report(Start.Node,
             formatv("nothing calls cudaGetLastError after this launch, so it "
                     "goes unnoticed if {0} does not start",
                     quote(Start.Callee)))
          .fix(Edits.finish());
    }
  }
};

} // namespace

extern const Rule UncheckedLaunch{"cudapolicy-unchecked-launch",
                                  Enabled::OptIn,
                                  Fixes::Safe,
                                  "The error of a kernel launch is never read.",
                                  make<UncheckedLaunchCheck>,
                                  Needs::AllHeaders};

} // namespace clang::cudatidy
