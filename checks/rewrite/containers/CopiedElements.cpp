#include "checks/rewrite/containers/CopiedElements.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/rewrite/containers/ElementBytes.h"
#include "checks/rewrite/containers/MacroCopy.h"
#include "checks/rewrite/containers/Shipment.h"

namespace clang::cudatidy {

/// The vector whose elements a pointer argument rightly points to.
static const Expr *vectorBehind(const Expr *Pointer, Unit &TU) {
  Pointer = definingValue(Pointer, TU);
  if (containerOf(Pointer->getType()))
    return Pointer;
  if (const Expr *Addressed = addressedBy(Pointer))
    return vectorBehind(Addressed, TU);
  const std::optional<Call> Site = callOf(Pointer);
  if (!Site || (!isInThrust(Site->Callee) && !isInStd(Site->Callee)))
    return nullptr;
  if (Site->Callee->getOverloadedOperator() == OO_Subscript &&
      constantOf(Site->Arguments[0], TU) != 0)
    return nullptr;
  const Expr *Inner = Site->Object ? Site->Object : Site->argument(0);
  return Inner && Site->Callee->getOverloadedOperator() != OO_Plus
             ? vectorBehind(Inner, TU)
             : nullptr;
}

/// The first copy between a vector and the memory that Allocation makes.
static std::pair<const ApiCall *, const Expr *>
firstCopyOf(Unit &TU, const ApiCall &Allocation) {
  const Expr *Address = Allocation[Role::Result]
                            ? addressedBy(Allocation[Role::Result])
                            : nullptr;
  const ValueDecl *Pointer = Address ? variableOf(Address) : nullptr;
  for (const ApiCall &Copy : TU.get<RuntimeApi>().calls()) {
    const Expr *To = Copy[Role::Destination];
    const Expr *From = Copy[Role::Source];
    if (!Pointer || !To || !From ||
        TU.Code.owner(Copy.Node) != TU.Code.owner(Allocation.Node))
      continue;
    if (variableOf(withoutCasts(To)) == Pointer)
      return {&Copy, vectorBehind(From, TU)};
    if (variableOf(withoutCasts(From)) == Pointer)
      return {&Copy, vectorBehind(To, TU)};
  }
  return {};
}

/// Whether the address of a container, which a variable holds until the call,
/// can become that of its elements.
static bool canRetarget(Unit &TU, const Misuse &Found) {
  const auto *Holder =
      dyn_cast_or_null<VarDecl>(variableOf(withoutCasts(Found.Argument)));
  const ValueDecl *Vector = variableOf(Found.Object);
  return Holder && Vector && Holder->isLocalVarDecl() &&
         withoutCasts(Holder->getInit()) == Found.Value &&
         TU.Code.references(Holder).size() == 1 &&
         !mayResize({TU.Raw.at(Holder->getLocation()),
                     TU.Raw.at(Found.Argument->getBeginLoc())},
                    nameOf(Vector));
}

Claim useElements(Unit &TU, const ApiCall &Site, ArrayRef<Misuse> Misuses,
                  const UnaryExprOrTypeTraitExpr *SizeOf) {
  Editor Edits(TU, "use the elements and their size in bytes");
  for (const Misuse &Each : Misuses) {
    const Expr *Addressed = addressedBy(Each.Value);
    const auto Shipped = Shipment::of(TU, Addressed ? Addressed : Each.Value);
    if (!Shipped)
      continue;
    if (Shipped->isLaunched())
      return Edits
          .decline(Each.Argument->getBeginLoc(),
                   "this changes with the kernel's parameter; see "
                   "cuda-container-in-device-code")
          .finish();
    Shipped->shipElements(Edits);
    return Edits.finish();
  }

  const Expr *Sized = nullptr;
  for (const Misuse &Each : Misuses) {
    const SourceLocation Loc = Each.Argument->getBeginLoc();
    const bool IsOneArray =
        Each.Kind.IsVector
            ? !containerOf(Each.Kind.Element)
            : Each.Kind.Name == "std::string" && Each.Use == Role::Source;
    // The call's size may show that a pointer is meant as one vector.
    const bool IsSizedThrough =
        Site[Role::Bytes] &&
        ByteSize(Site[Role::Bytes], TU).asksSizeOf(variableOf(Each.Value));
    if (!IsOneArray || Each.Use == Role::Result || Each.Member ||
        (!Each.Object && !IsSizedThrough))
      return Edits
          .decline(Loc, "there is no one array of elements to use "
                        "here")
          .finish();
    const std::optional<bool> OnDevice =
        Site.Api->Does == ApiFunction::Effect::Set
            ? true
            : kindSaysDevice(Site, Each.Use, TU.AST);
    if (OnDevice && *OnDevice != Each.Kind.onDevice() &&
        Each.Kind.Elements != Container::Memory::Managed)
      Edits.decline(Loc, "the call expects these elements on the other side");
    if (!Each.Object) {
      Edits.replace(Each.Value->getSourceRange(),
                    rawPointerTo(Edits.operand(Each.Value), Each.Kind, "->"));
      continue;
    }
    if (Each.Value != withoutCasts(Each.Argument) && !canRetarget(TU, Each))
      Edits.decline(Each.Value->getBeginLoc(), "the address is taken earlier");
    Sized = Each.Object;
    declineIfEmpty(Edits, Sized, Site.Node);
    if (isSpelledInMacro(TU, Each.Value))
      useElementsInMacro(Edits, Each.Value);
    else
      Edits.replace(Each.Value->getSourceRange(),
                    rawPointerTo(Edits.operand(Sized), Each.Kind));
  }
  if (!SizeOf)
    return Edits.finish();

  if (isSpelledInMacro(TU, SizeOf)) {
    useElementsInMacro(Edits, SizeOf);
    return Edits.finish();
  }
  // Several calls may share a size that is held in a variable.
  if (Misuses.empty())
    Edits.groupAt(SizeOf);
  const auto [Copy, Copied] = firstCopyOf(TU, Site);
  const Expr *LastUse = Copy ? Copy->Node : Site.Node;
  if (!Sized)
    Sized = Copied;
  if (!SizeOf->isArgumentType())
    Sized = asWritten(SizeOf->getArgumentExpr());
  for (const Role Use : {Role::Source, Role::Destination})
    if (!Sized && Site[Use])
      Sized = vectorBehind(Site[Use], TU);
  const auto Kind = Sized ? containerOf(Sized->getType()) : std::nullopt;
  if (!Kind || !Kind->IsVector || containerOf(Kind->Element))
    return Edits
        .decline(SizeOf->getBeginLoc(),
                 "it is not clear whose elements are meant")
        .finish();
  declineIfEmpty(Edits, Sized, Site.Node);
  countElementBytes(Edits, SizeOf, Sized, LastUse);
  return Edits.finish();
}

} // namespace clang::cudatidy
