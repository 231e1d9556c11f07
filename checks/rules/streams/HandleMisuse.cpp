#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/CheckMacro.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

/// What kind of handle a value is, if it is one.
StringRef handleKindOf(const Expr *Value, const Unit &TU) {
  const CXXRecordDecl *Class =
      withoutCasts(Value)->getType()->getPointeeCXXRecordDecl();
  if (!Class || TU.isUsers(Class->getCanonicalDecl()->getLocation()))
    return "";
  return llvm::StringSwitch<StringRef>(nameOf(Class))
      .Cases({"cudaArray", "cudaMipmappedArray", "CUarray_st"}, "an array")
      .Case("CUstream_st", "a stream")
      .Case("CUevent_st", "an event")
      .Cases({"CUgraph_st", "CUgraphExec_st"}, "a graph")
      .Case("cublasContext", "cuBLAS")
      .Case("curandGenerator_st", "cuRAND")
      .Default("");
}

/// The handles that some path ends, and the members that some call does.
struct Ended {
  explicit Ended(Unit &TU) {
    for (const HandleUse &Use : TU.get<MemoryFacts>().HandleUses)
      if (Use.Ends) {
        Origins.insert(Use.Handle.Target->Origin);
        Holders.insert(variableOf(Use.Node));
      }
  }

  llvm::DenseSet<const Expr *> Origins;
  llvm::DenseSet<const ValueDecl *> Holders;
};

Claim destroyAtEnd(Unit &TU, const Loss &Lost, const ApiFunction &Maker) {
  Editor Edits(TU, "destroy it");
  const auto *Body = dyn_cast<CompoundStmt>(Lost.At);
  const auto *Return = dyn_cast<ReturnStmt>(Lost.At);
  const QualType Type = Lost.Holder->getType();
  if (!Type->isScalarType() || (!Body && !Return) ||
      (Return && llvm::any_of(nodesIn(Return), llvm::IsaPred<CallExpr>)))
    return Edits
        .decline(Lost.At->getBeginLoc(),
                 "there is no simple place to destroy it")
        .finish();
  const std::string Call =
      formatv("{0}({1})", Edits.function(Maker.Releaser),
              Edits.name(Lost.Holder,
                         Body ? Body->getEndLoc() : Return->getBeginLoc()));
  // The project's check is for the runtime's status.
  const std::string Line =
      Maker.isCuda() ? runtimeStatement(Edits, Call, Lost.At) : Call + ";";
  if (Body)
    appendToBlock(Edits, Body, Line);
  else
    Edits.addLineBefore(Return, Line);
  // A library waits for its work, and nothing shows that it was meant to end
  // here.
  return Edits.guess().finish();
}

class HandleMisuseCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    reportLosses(TU);
    llvm::SmallPtrSet<const Stmt *, 8> Reported;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().HandleUses, [](const HandleUse &Use) {
           return Use.Handle.Now.State == Condition::Life::Freed &&
                  Use.Handle.Now.EndedBy && !Use.IsGuarded;
         }))
      if (const Stmt *End = Found.Seen.Handle.Now.EndedBy;
          Reported.insert(End).second)
        report(Found.Where, formatv("{0} is used after it was destroyed",
                                    TU.quote(Found.Seen.Node)))
            .notes(traceCalls(TU, Found.Seen, Found.Where))
            .note(End->getBeginLoc(), "it is destroyed here");

    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      for (const Role Use : {Role::Destination, Role::Source, Role::Freed})
        if (const Expr *Argument = Site[Use])
          if (const StringRef Kind = handleKindOf(Argument, TU);
              !Kind.empty() && Argument->getType()->isVoidPointerType())
            report(Argument, formatv("{0} is the handle of {1}, but {2} takes "
                                     "it for the address of memory",
                                     TU.quote(withoutCasts(Argument)), Kind,
                                     Site.Api->Name));
  }

  void reportLosses(Unit &TU) {
    // Clang may have dropped the statement that destroys it.
    if (TU.AST.getDiagnostics().hasErrorOccurred())
      return;
    for (const Loss &Lost : TU.get<MemoryFacts>().LostHandles) {
      const std::optional<Call> Made = callOf(Lost.Target->Origin);
      const ApiFunction *Maker = Made ? libraryRowOf(Made->Callee) : nullptr;
      if (!Maker || Lost.IsAtExit || !Lost.Holder ||
          TU.get<Ended>().Origins.contains(Made->Node) ||
          TU.get<Ended>().Holders.contains(Lost.Holder))
        continue;
      report(outermostSite(Made->Node, Lost.Target->Context)->getBeginLoc(),
             formatv("nothing calls {0} for {1}, so each run of this code "
                     "loses a handle",
                     Maker->Releaser, quote(Lost.Holder)),
             Lost.Function)
          .note(Lost.At->getEndLoc(), "the last copy of it goes here")
          .fix(destroyAtEnd(TU, Lost, *Maker));
    }
  }
};

} // namespace

extern const Rule HandleMisuse{
    "cuda-handle-misuse", Enabled::ByDefault, Fixes::Unsafe,
    "A handle is lost, used after its end, or taken for memory.",
    make<HandleMisuseCheck>};

} // namespace clang::cudatidy
