#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/uses/VectorReads.h"
#include "checks/rewrite/Editor.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

bool isDeviceVectorByValue(const ParmVarDecl *Parameter) {
  const std::optional<Container> Kind = containerOf(Parameter->getType());
  return Kind && Kind->onDevice() && !Parameter->getType()->isReferenceType();
}

bool isNeedlessCopy(Unit &TU, const FunctionDecl *Function, unsigned Index) {
  const ParmVarDecl *Parameter = Function->getParamDecl(Index);
  return isDeviceVectorByValue(Parameter) && !Function->isInvalidDecl() &&
         Parameter->isReferenced() &&
         (Parameter->getType().isConstQualified() ||
          isVectorOnlyRead(Parameter, TU)) &&
         llvm::none_of(bodyTokens(TU, Function), [&](const RawToken &Token) {
           return names(TU, Token, Parameter) &&
                  TU.Code.namedAt(Token.Loc).empty();
         });
}

/// Whether the function is called, and only with vectors that it can take over.
bool getsOnlyTemporaries(Unit &TU, const FunctionDecl *Function, int Index) {
  bool IsCalled = false;
  for (const Call *Site : TU.get<Calls>().to(Function))
    if (Site->argument(Index)) {
      if (asWritten(Site->argument(Index))->isLValue())
        return false;
      IsCalled = true;
    }
  return IsCalled;
}

/// The edits hold only if the unit with the definition asks for them.
Editor passByReference(Unit &TU, const FunctionDecl *Function, unsigned Index) {
  Editor Edits(TU, "take the vector by const reference");
  const FunctionDecl *Written = patternOf(Function);
  Edits.claim(Written);
  Edits.Share.Key += "#copy" + std::to_string(Index);
  Edits.Share.AwaitsDefinition = !Written->isDefined();
  for (const FunctionDecl *Each : Written->redecls()) {
    const ParmVarDecl *Parameter = Each->getParamDecl(Index);
    const RawToken *First = TU.Raw.at(Parameter->getBeginLoc());
    const RawToken *Name = TU.Raw.at(Parameter->getLocation());
    if (!First || !Name || Parameter->getLocation().isMacroID()) {
      Edits.decline(Each->getLocation(), "a macro declares this parameter");
      continue;
    }
    const StringRef Type = TokenSpan{First, Name - 1}.text();
    Edits.replace(
        {First->Loc, Name[nameOf(Parameter).empty() ? -1 : 0].Loc},
        formatv("{0}{1} &{2}",
                Parameter->getType().isConstQualified() ? "" : "const ", Type,
                nameOf(Parameter)),
        "read");
  }
  for (const Expr *Use : TU.Code.references(Function))
    if (const auto Site = callOf(TU.Code.writtenParent(Use));
        !Site || Site->Name != Use)
      Edits.decline(Use->getBeginLoc(), "this depends on the function's type");
  return Edits;
}

/// Whether a function, or one that it calls, may reach a vector by a global.
bool reachesGlobals(const FunctionDecl *Function, const Unit &TU,
                    llvm::SmallPtrSetImpl<const Decl *> &Seen) {
  if (!TU.isUsers(Function->getLocation()) || isKernel(Function) ||
      !Seen.insert(Function).second)
    return false;
  return !Function->isTrivial() &&
         (!Function->getDefinition() ||
          llvm::any_of(
              TU.Code.statementsOf(Function->getDefinition()),
              [&](const Stmt *Node) {
                const auto *Name = dyn_cast<DeclRefExpr>(Node);
                const auto *Global =
                    Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
                const std::optional<Call> Site = callOf(Node);
                return Site ? reachesGlobals(Site->Callee, TU, Seen)
                            : Global && Global->hasGlobalStorage() &&
                                  TU.isUsers(Global->getLocation()) &&
                                  !Global->getType()->isArithmeticType() &&
                                  !Global->isConstexpr();
              }));
}

/// Whether the function could change the caller's vector by another way.
bool mayWriteToOriginal(const FunctionDecl *Function, const Unit &TU) {
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return reachesGlobals(Function, TU, Seen) ||
         (Method && Method->isInstance() && !Method->isConst()) ||
         llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
           const QualType Type = Each->getType();
           const std::optional<Handle> Pointer = handleOf(Type);
           return Pointer ? !Pointer->Element.isConstQualified()
                          : Type->isReferenceType() &&
                                !Type->getPointeeType().isConstQualified();
         });
}

class DeviceVectorCopyCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::MapVector<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>>
        Instances;
    for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      if (Function->isTemplated() || !runsOnlyOnHost(Function) ||
          (Method && Method->isVirtual()) ||
          patternOf(Function)->getNumParams() != Function->getNumParams() ||
          llvm::any_of(patternOf(Function)->parameters(),
                       std::mem_fn(&ParmVarDecl::isParameterPack)))
        continue;
      if (Function->doesThisDeclarationHaveABody())
        Instances[patternOf(Function)].push_back(Function);
      else if (!Function->isDefined() && !Function->isTemplateInstantiation())
        for (const auto &[Index, Each] :
             llvm::enumerate(Function->parameters()))
          if (isDeviceVectorByValue(Each))
            contribute(passByReference(TU, Function, Index).finish());
    }
    for (const auto &[Written, All] : Instances)
      for (unsigned Index = 0; Index < Written->getNumParams(); ++Index)
        if (llvm::all_of(All,
                         [&](const FunctionDecl *Each) {
                           return isNeedlessCopy(TU, Each, Index);
                         }) &&
            !getsOnlyTemporaries(TU, All.front(), static_cast<int>(Index)))
          reportCopy(TU, All.front(), Index);
  }

  void reportCopy(Unit &TU, const FunctionDecl *Function, unsigned Index) {
    const ParmVarDecl *Parameter = Function->getParamDecl(Index);
    Editor Edits = passByReference(TU, Function, Index);
    Edits.Share.Definition = TU.locate(patternOf(Function)->getLocation());
    Edits.need("read");
    if (mayWriteToOriginal(Function, TU))
      Edits.guess();
    const Claim Share = Edits.finish();
    contribute(Share);
    report(Parameter->getLocation(),
           formatv("{0} is only read, but each call of {1} allocates device "
                   "memory and copies the whole vector for it",
                   quote(Parameter), quote(Function)))
        .fix(Share);
  }
};

} // namespace

extern const Rule DeviceVectorCopy{
    "thrust-device-vector-copy",
    Enabled::OptIn,
    Fixes::Safe,
    "A device_vector parameter is copied and only read.",
    make<DeviceVectorCopyCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
