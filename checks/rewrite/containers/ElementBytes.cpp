#include "checks/rewrite/containers/ElementBytes.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {

/// The spelling of one element's type, or of an expression that has it.
static std::string oneElement(Editor &Edits, const Expr *Vector) {
  const Container Type = *containerOf(Vector->getType());
  const FunctionDecl *Function = Edits.TU.Code.function(Vector);
  if (!Function || !Function->isTemplateInstantiation())
    return Edits.type(Type.Element, Vector->getBeginLoc());
  for (const ValueDecl *Written : Edits.TU.Code.declared<ValueDecl>())
    if (const auto Generic = containerOf(Written->getType());
        Generic && Written->isTemplated() && variableOf(Vector) &&
        Written->getLocation() == variableOf(Vector)->getLocation())
      return Edits.type(Generic->Element, Vector->getBeginLoc());
  return "*" + rawPointerTo(Edits.operand(Vector), Type);
}

/// A size that a variable holds is taken before the call that uses it, and
/// must be the same there.
static void declineIfSizeDiffers(Editor &Edits, const Expr *Size,
                                 const Expr *Vector, const Expr *Site) {
  Unit &TU = Edits.TU;
  const VarDecl *Holder = TU.Code.initialized(Size);
  const ValueDecl *Variable = variableOf(Vector);
  const RawToken *Taken = TU.Raw.at(Size->getBeginLoc());
  const RawToken *Used = TU.Raw.at(Site->getBeginLoc());
  const FunctionDecl *Helper = TU.Code.function(Size);
  if (Helper && Helper != TU.Code.function(Site) &&
      Helper == TU.Code.function(Vector) &&
      !Helper->isTemplateInstantiation() && !Holder) {
    // The helper measures its own vector, but may have other callers.
    Edits.guess();
    return;
  }
  if (TU.Code.owner(Size) != TU.Code.owner(Site) ||
      (Holder && (!Variable || Holder->isConstexpr())) ||
      (isa_and_nonnull<VarDecl>(Variable) &&
       TU.Sources.isBeforeInTranslationUnit(Size->getBeginLoc(),
                                            Variable->getLocation())) ||
      (Variable && Taken < Used && mayResize({Taken, Used}, nameOf(Variable))))
    Edits.decline(Size->getBeginLoc(), "the final size of " + TU.quote(Vector) +
                                           " is not known here");
}

void countElementBytes(Editor &Edits, const UnaryExprOrTypeTraitExpr *SizeOf,
                       const Expr *Vector, const Expr *Site) {
  Unit &TU = Edits.TU;
  const std::string Count = Edits.operand(Vector) + ".size()";
  auto Each = [&] { return "sizeof(" + oneElement(Edits, Vector) + ")"; };
  const auto *Operation =
      dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(SizeOf));
  if (Operation && Operation->getOpcode() == BO_Div) {
    declineIfSizeDiffers(Edits, Operation, Vector, Site);
    Edits.replace(Operation->getSourceRange(), Count);
  } else if (Operation && Operation->getOpcode() == BO_Mul) {
    // The other factor shows whether a count or an element's size was meant.
    const Expr *Factor = definingValue(asWritten(Operation->getLHS()) == SizeOf
                                           ? Operation->getRHS()
                                           : Operation->getLHS(),
                                       TU);
    if (isa<UnaryExprOrTypeTraitExpr>(Factor)) {
      declineIfSizeDiffers(Edits, Operation, Vector, Site);
      Edits.replace(SizeOf->getSourceRange(), Count);
      return;
    }
    if (TU.Code.owner(SizeOf) != TU.Code.owner(Site))
      declineIfSizeDiffers(Edits, Operation, Vector, Site);
    if (!sizedObject(Factor))
      Edits.guess();
    Edits.replace(SizeOf->getSourceRange(), Each());
  } else {
    declineIfSizeDiffers(Edits, SizeOf, Vector, Site);
    if (const VarDecl *Holder = TU.Code.initialized(SizeOf);
        Holder &&
        llvm::any_of(TU.Code.references(Holder), [&](const Expr *Use) {
          return llvm::none_of(TU.get<RuntimeApi>().calls(),
                               [&](const ApiCall &User) {
                                 return User.Node == TU.Code.writtenParent(Use);
                               });
        }))
      Edits.decline(Holder->getLocation(),
                    quote(Holder) + " is also used for something else");
    Edits.replace(SizeOf->getSourceRange(), Count + " * " + Each());
  }
}

void declineIfEmpty(Editor &Edits, const Expr *Vector, const Expr *Site) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Vector));
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(
      Variable && Variable->isLocalVarDecl() ? Variable->getInit() : nullptr);
  if (!Made || !Made->getConstructor()->isDefaultConstructor())
    return;
  const RawToken *Declared = Edits.TU.Raw.at(Variable->getLocation());
  const RawToken *Used = Edits.TU.Raw.at(Site->getBeginLoc());
  for (const RawToken *Token = Declared + 1; Token < Used; ++Token)
    if (Token->is(Declared->Text) && !Token[-2].is("sizeof") &&
        !Token[1].is("[") &&
        !llvm::is_contained({MemberUse::Reserve, MemberUse::Size,
                             MemberUse::Data, MemberUse::Begin, MemberUse::End},
                            memberUseOf(Token[2].Text)))
      return;
  Edits.decline(Variable->getLocation(),
                quote(Variable) + " is empty; give it a size first");
}

} // namespace clang::cudatidy
