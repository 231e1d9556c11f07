#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/Types.h"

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
      .Default("");
}

class HandleMisuseCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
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
};

} // namespace

extern const Rule HandleMisuse{
    "cuda-handle-misuse", Enabled::ByDefault, Fixes::None,
    "A handle is used after its end, or is taken for memory.",
    make<HandleMisuseCheck>};

} // namespace clang::cudatidy
