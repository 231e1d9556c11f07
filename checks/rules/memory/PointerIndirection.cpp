#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/analysis/memory/facts/SizedCalls.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

/// The pointer variable or member in `&p`, or null.
const Expr *addressedPointer(const Expr *Argument) {
  const Expr *Object = Argument ? addressedBy(Argument) : nullptr;
  return Object && Object->getType()->isPointerType() && variableOf(Object)
             ? Object
             : nullptr;
}

/// Whether a size is that of a number that Pointer points to.
bool isSizeOfElement(const Expr *Bytes, const Expr *Pointer, const Unit &TU) {
  if (!Bytes)
    return false;
  const ByteSize Size(Bytes, TU);
  const QualType Element = Pointer->getType()->getPointeeType();
  return Size.isOfOne() && Element->isArithmeticType() &&
         ASTContext::hasSameUnqualifiedType(Size.measured(), Element);
}

/// Whether a call copies the whole of a symbol that is a pointer of this type.
bool isValueOfSymbol(const ApiCall &Site, QualType Type, const Unit &TU) {
  const ValueDecl *Symbol =
      Site[Role::Symbol] ? variableOf(Site[Role::Symbol]) : nullptr;
  return isDeviceVariable(Symbol) && Site[Role::Bytes] &&
         Type->isPointerType() && !Type->isVoidPointerType() &&
         TU.AST.hasSimilarType(Type, Symbol->getType()) &&
         constantOf(Site[Role::Bytes], TU) == sizeOf(Type, TU.AST);
}

Claim dropAmpersand(Unit &TU, const Expr *Argument) {
  Editor Edits(TU, "drop the '&'");
  return Edits
      .replace(Argument->getSourceRange(), Edits.keep(addressedBy(Argument)))
      .finish();
}

Claim addAmpersand(Unit &TU, const Expr *Operand) {
  Editor Edits(TU, "take its address");
  if (!Operand->isLValue())
    Edits.decline(Operand->getBeginLoc(), "this has no address");
  return Edits.insertBefore(Operand->getSourceRange(), "&").finish();
}

Claim takeByReference(Unit &TU, const ParmVarDecl *Parameter) {
  Editor Edits(TU, "take the pointer by reference");
  const auto *Function = cast<FunctionDecl>(Parameter->getDeclContext());
  for (const FunctionDecl *Each : patternOf(Function)->redecls()) {
    const ParmVarDecl *Written =
        Each->getParamDecl(Parameter->getFunctionScopeIndex());
    if (!TU.Sources.isInMainFile(Each->getLocation()))
      Edits.decline(Each->getLocation(),
                    "other files may call " + quote(Function));
    Edits.insertBefore(Written->getLocation(), "&");
  }
  return Edits.guess().finish();
}

class PointerIndirectionCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      if (Site.Api->isCuda()) {
        inspectAllocation(TU, Site);
        inspectValues(TU, Site);
        inspectOutParameter(TU, Site);
      }
    const MemoryFacts &Facts = TU.get<MemoryFacts>();
    for (const ApiUse &Use : Facts.ApiUses)
      if (Use.Site.Api->isCuda())
        for (const Role Operand :
             {Role::Freed, Role::Destination, Role::Source})
          inspectAddress(TU, Use, Operand);
    for (const Loss &Lost : Facts.Losses)
      if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Lost.Holder))
        reportParameter(TU, Lost.Target->Origin, Parameter);
  }

  void inspectAllocation(Unit &TU, const ApiCall &Site) {
    const Expr *Result = Site[Role::Result];
    const Expr *Pointer = Result ? withoutCasts(Result) : nullptr;
    if (!Pointer || !Pointer->getType()->isPointerType() ||
        !Pointer->isLValue())
      return;
    const QualType Pointee = Pointer->getType()->getPointeeType();
    const auto *Local = dyn_cast_or_null<VarDecl>(variableOf(Pointer));
    const bool IsUnset =
        Local && Local->isLocalVarDecl() &&
                definingValue(Pointer, TU) != Pointer
            ? definingValue(Pointer, TU)
                  ->isNullPointerConstant(TU.AST, Expr::NPC_NeverValueDependent)
            : Local && Local->isLocalVarDecl() && !Local->hasInit() &&
                  TU.Code.references(Local).front() == Pointer;
    // An address may also be kept in an integer, such as CUdeviceptr.
    if (!IsUnset && (Pointee->isPointerType() || Pointee->isVoidType() ||
                     Pointee->isSpecificBuiltinType(BuiltinType::ULongLong) ||
                     Pointee->isSpecificBuiltinType(BuiltinType::ULong)))
      return;
    report(
        Result,
        formatv("{0} needs the address of {1}, to store the new pointer in it",
                Site.Api->Name, TU.quote(Pointer)))
        .explains(Site.Node->getSourceRange())
        .fix(addAmpersand(TU, Pointer));
  }

  /// A number, or a pointer's own value, where the address of one is wanted.
  void inspectValues(Unit &TU, const ApiCall &Site) {
    for (const Role Operand : {Role::Destination, Role::Source}) {
      const Expr *Value = Site[Operand] ? withoutCasts(Site[Operand]) : nullptr;
      if (!Value || !variableOf(Value))
        continue;
      const QualType Type = Value->getType();
      if ((Site.isRejected() && Type->isArithmeticType()) ||
          isValueOfSymbol(Site, Type, TU))
        report(Site[Operand],
               formatv("{0} needs the address of {1}, and not its value",
                       Site.Api->Name, TU.quote(Value)))
            .explains(Site.Node->getSourceRange())
            .fix(addAmpersand(TU, Value));
    }
  }

  void inspectOutParameter(Unit &TU, const ApiCall &Site) {
    for (const Role Operand : {Role::Destination, Role::Source})
      if (const ApiCall *Made = allocationThrough(Site, Operand, TU)) {
        const Expr *Parameter = withoutCasts(Site[Operand]);
        Editor Edits(TU, "add a '*'");
        Edits.insertBefore(Parameter->getSourceRange(), "*");
        if (TU.quote(Site[Role::Bytes]) != TU.quote((*Made)[Role::Bytes]))
          Edits.guess();
        report(Site[Operand],
               formatv("{0} is given {1}, which points to the new pointer, and "
                       "not the memory that was allocated",
                       Site.Api->Name, TU.quote(Parameter)))
            .note(Made->Node->getBeginLoc(),
                  Made->Api->Name + " stores the new pointer through it here")
            .fix(Edits.finish());
      }
  }

  void inspectAddress(Unit &TU, const ApiUse &Use, Role Operand) {
    const Expr *Argument = Use.Site[Operand];
    const Expr *Pointer = addressedPointer(Argument);
    if (!Pointer || Use[Operand]->space() == Space::Device ||
        Use[Operand]->space() == Space::Managed)
      return;
    const bool IsPlain = isa<VarDecl>(variableOf(Pointer));
    const std::optional<Term> Bytes =
        Use[Role::Bytes] ? Use[Role::Bytes]->Number : std::nullopt;
    const bool WantsDevice = Use.Site.Api->Does == ApiFunction::Effect::Set ||
                             kindSaysDevice(Use.Site, Operand, TU.AST) == true;
    const bool IsOfOtherSize =
        Bytes && !Bytes->soleAtom() &&
        (Bytes !=
             Term(
                 TU.AST.getTypeSizeInChars(Pointer->getType()).getQuantity()) ||
         isSizeOfElement(Use.Site[Role::Bytes], Pointer, TU));
    if (Operand != Role::Freed &&
        !(WantsDevice && Use[Operand]->space() == Space::Host) &&
        !(IsPlain && IsOfOtherSize))
      return;
    report(Argument,
           formatv("{0} is given the address of the pointer {1}, and not "
                   "the memory that it points to",
                   Use.Site.Api->Name, TU.quote(Pointer)))
        .fix(dropAmpersand(TU, Argument));
  }

  void reportParameter(Unit &TU, const Expr *Allocation,
                       const ParmVarDecl *Parameter) {
    const std::optional<Call> Site = callOf(Allocation);
    const Expr *Result = Site ? Site->argument(0) : nullptr;
    const bool IsOutParameter =
        Parameter->getType()->getPointeeType()->isPointerType();
    Report &Entry =
        report(Allocation,
               formatv("this stores the new pointer in {0}, a copy of the "
                       "caller's argument, so the caller never gets it",
                       quote(Parameter)))
            .note(Parameter->getLocation(),
                  quote(Parameter) + " is passed by value");
    if (!IsOutParameter) {
      Entry.fix(takeByReference(TU, Parameter));
    } else if (Result && addressedBy(Result) &&
               TU.Code.references(Parameter).size() == 1) {
      Editor Edits(TU, "drop the '&'");
      Entry.fix(Edits
                    .replace(withoutCasts(Result)->getSourceRange(),
                             nameOf(Parameter).str())
                    .guess()
                    .finish());
    }
  }
};

} // namespace

extern const Rule PointerIndirection{
    "cuda-pointer-indirection", Enabled::ByDefault, Fixes::Safe,
    "An allocation, copy or free has one '&' too many or too few.",
    make<PointerIndirectionCheck>};

} // namespace clang::cudatidy
