#include "checks/cuda/DeviceCode.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/rewrite/ContainerFixes.h"
#include "checks/rewrite/DeviceUses.h"
#include "checks/rewrite/Shipment.h"
#include "clang/Index/USRGeneration.h"

namespace clang::cudatidy {

using enum Part::Need;

void claim(Claim &Share, Unit &TU, const NamedDecl *Declaration) {
  SmallString<128> Usr;
  index::generateUSRForDecl(Declaration, Usr);
  Share.Key = Usr.str();
  Share.Name = nameOf(Declaration).str();
  if (llvm::any_of(Declaration->redecls(), [&](const Decl *Each) {
        return !TU.Sources.isInMainFile(Each->getLocation());
      }))
    Share.Visible = Reach::Header;
  else if (isa<FunctionDecl>(Declaration) && !Declaration->isTemplated() &&
           Declaration->isExternallyVisible())
    Share.Visible = Reach::Linkage;
}

namespace {

class ParameterFix {
public:
  ParameterFix(Unit &TU, const FunctionDecl *Kernel, unsigned Index)
      : TU(TU), Edits(TU, "pass a pointer to the elements"), Instance(Kernel),
        Kernel(patternOf(Kernel)), Index(Index) {}

  ContainerFix build();

private:
  const ParmVarDecl *parameter() const { return Kernel->getParamDecl(Index); }
  SmallVector<Part, 1> partsIn(const FunctionDecl *Declaration);
  void rewriteDeclaration(const FunctionDecl *Declaration);
  void rewriteLaunch(const Launch &Start);
  Pieces valuesFor(const Expr *Argument, const Launch &Start);
  Pieces valuesFrom(Source From, const Launch &Start);
  void declineOtherMentions();
  void declineOtherUsesOfTypeParameter();

  Unit &TU;
  Editor Edits;
  const FunctionDecl *Instance;
  const FunctionDecl *Kernel;
  unsigned Index;
  /// Whether the parameter's type is a template parameter, which then becomes
  /// the pointer type.
  bool IsGeneric = false;
  SmallVector<Part, 1> Parts;
  llvm::SmallPtrSet<const RawToken *, 8> Rewritten;
};

} // namespace

SmallVector<Part, 1> ParameterFix::partsIn(const FunctionDecl *Declaration) {
  const ParmVarDecl *Written = Declaration->getParamDecl(Index);
  const QualType Type =
      (IsGeneric ? Instance->getParamDecl(Index) : Written)->getType();
  return partsOf(Edits, Type, nameOf(Written), Declaration,
                 Written->getLocation(), true);
}

void ParameterFix::rewriteDeclaration(const FunctionDecl *Declaration) {
  const ParmVarDecl *Written = Declaration->getParamDecl(Index);
  Rewritten.insert(TU.Raw.at(Declaration->getLocation()));
  if (Written->hasDefaultArg())
    Edits.decline(Written->getLocation(), "this parameter has a default value");
  Pieces Items;
  for (const Part &Each : partsIn(Declaration))
    llvm::append_range(Items,
                       declarationsOf(Edits, Each, Written->getLocation()));
  if (IsGeneric)
    for (Claim::Piece &Item : Items)
      if (llvm::any_of(
              std::array{Read, Write, ReadRows, WriteRows},
              [&](auto Each) { return Item.When == Parts[0].when(Each); }))
        Item.Text =
            TU.spell(
                Written->getType().getNonReferenceType().getUnqualifiedType()) +
            " " + nameOf(Written).str();
  Edits.replace(Written->getSourceRange(), std::move(Items));
}

/// Whether a pointer is known to point to one object on the host.
static bool pointsToHostObject(const Expr *Pointer, const Unit &TU) {
  const Expr *Value = definingValue(Pointer, TU);
  const auto *New = dyn_cast<CXXNewExpr>(Value);
  return isa<CXXThisExpr>(Value) || (New && !New->isArray()) ||
         (addressedBy(Value) && variableOf(addressedBy(Value)));
}

Pieces ParameterFix::valuesFrom(Source From, const Launch &Start) {
  From.CanCopyBack = !Start.Stream;
  const bool IsPointer = From.Type->isPointerType();
  if (IsPointer)
    From.Type = From.Type->getPointeeType();
  if (IsPointer && Parts[0].Members.empty())
    From.Text = "(*" + From.Text + ")";
  Pieces Values;
  for (const Part &Each : Parts)
    llvm::append_range(
        Values, valuesOf(Edits, Each,
                         From.member(Each.Members, IsPointer ? "->" : ".")));
  return Values;
}

Pieces ParameterFix::valuesFor(const Expr *Argument, const Launch &Start) {
  const Expr *Object = Argument;
  if (Instance->getParamDecl(Index)->getType()->isPointerType()) {
    Object = objectBehind(Argument);
    if (!Object && pointsToHostObject(Argument, TU)) {
      Object = withoutCasts(Argument);
    } else if (const auto Shipped = Shipment::of(TU, Argument)) {
      Object = Shipped->object();
      const auto Vector =
          Object ? containerOf(Object->getType()) : std::nullopt;
      if (Vector && !Vector->reachableFromDevice() &&
          !containerOf(Vector->Element)) {
        Shipped->shipElements(Edits);
        Edits.decline(Argument->getBeginLoc(),
                      "one vector is sent, but the kernel expects several",
                      Parts[0].when(Table));
        return {{Parts[0].when(Flat), Edits.text(withoutCasts(Argument))},
                {Parts[0].when(Size), Edits.operand(Object) + ".size()"}};
      }
      Shipped->cancel(Edits);
    } else if (Object && Object->getType()->isPointerType()) {
      // `&rows[0]`, where it is not known how many rows follow.
      Object = nullptr;
    }
  }
  if (!Object) {
    Edits.decline(Argument->getBeginLoc(),
                  "it is not clear which container this points to");
    return {};
  }
  return valuesFrom(sourceOf(Edits, Object, Start.Node), Start);
}

/// Whether more arguments can be written next to this one.
static bool takesMoreArguments(Unit &TU, const Launch &Start,
                               const Expr *Argument) {
  const SourceLocation Loc = Argument->getBeginLoc();
  if (Loc.isFileID() || TU.text(Start.Node->getSourceRange()).contains("<<"))
    return true;
  const SourceLocation InBody = TU.Sources.getSpellingLoc(
      TU.Sources.getImmediateExpansionRange(Loc).getBegin());
  const RawToken *Parameter = TU.Raw.at(InBody);
  return Parameter && Parameter->is("__VA_ARGS__");
}

void ParameterFix::rewriteLaunch(const Launch &Start) {
  // The name itself, past any qualifier.
  const auto *Resolved = dyn_cast<DeclRefExpr>(Start.Name);
  const SourceLocation Loc =
      Resolved ? Resolved->getLocation() : Start.Name->getExprLoc();
  const RawToken *Name = TU.Raw.at(TU.Sources.getSpellingLoc(Loc));
  Rewritten.insert(Name);
  const Expr *Argument = Start.argument(static_cast<int>(Index));
  if (!Start.HasChevrons)
    Edits.decline(Loc, "this launch passes its arguments in an array");
  else if (!Argument || !runsOnlyOnHost(TU.Code.function(Start.Node)))
    Edits.decline(Loc, "this launch cannot be given a pointer");
  else if (IsGeneric && Name[1].is("<"))
    Edits.decline(Loc, "this launch names the container's type");
  else {
    Pieces Values = valuesFor(Argument, Start);
    if (!takesMoreArguments(TU, Start, Argument))
      for (const Part &Each : Parts)
        for (const Part::Need More : {Size, RowSizes, RowCount, Any})
          if (More != Any || !Each.Members.empty())
            Edits.decline(Loc, "this macro has no room for another argument",
                          Each.when(More));
    Edits.replace(Argument->getSourceRange(), std::move(Values));
  }
}

void ParameterFix::declineOtherMentions() {
  for (const RawToken *Token : allMentions(TU, Kernel))
    if (!Rewritten.contains(Token))
      Edits.decline(Token->Loc,
                    quote(Kernel) + (TU.Code.namedAt(Token->Loc).empty()
                                         ? " is also named in code that is not "
                                           "compiled"
                                         : " is used here without a launch"));
  for (const FunctionDecl *Other : TU.Code.declared<FunctionDecl>())
    if (nameOf(Other) == nameOf(Kernel) && patternOf(Other) != Kernel &&
        Other->getDeclContext()->Equals(Kernel->getDeclContext()) &&
        Other->getNumParams() > Index &&
        (Other->getParamDecl(Index)->getType()->isPointerType() ||
         Other->isFunctionTemplateSpecialization() ||
         containerOf(Other->getParamDecl(Index)->getType())))
      Edits.decline(Other->getLocation(),
                    "the new signature could be confused with this overload");
}

void ParameterFix::declineOtherUsesOfTypeParameter() {
  const std::string Name = TU.spell(
      parameter()->getType().getNonReferenceType().getUnqualifiedType());
  const TokenSpan Own = TU.Raw.in(parameter()->getSourceRange());
  for (const RawToken &Token : TU.Raw.in(Kernel->getSourceRange()))
    if (Token.is(Name) && (&Token < Own.First || &Token > Own.Last))
      Edits.decline(Token.Loc, "the kernel also uses the type '" + Name + "'");
  if (Parts.size() != 1 || !Parts[0].Members.empty())
    Edits.decline(parameter()->getLocation(), "the kernel is generic");
}

ContainerFix ParameterFix::build() {
  claim(Edits.Share, TU, Kernel);
  Edits.Share.Key += "#" + std::to_string(Index);
  if (Kernel->getNumParams() != Instance->getNumParams() ||
      parameter()->isParameterPack())
    return {Edits.decline(Kernel->getLocation(), "the kernel is variadic")
                .finish()};
  IsGeneric = isa<TemplateTypeParmType>(
      parameter()->getType().getNonReferenceType().getCanonicalType());
  Parts = partsIn(Kernel);
  if (IsGeneric)
    declineOtherUsesOfTypeParameter();

  DeviceUses Uses(Edits, Parts);
  Edits.Share.AwaitsDefinition = !Kernel->hasBody();
  if (Kernel->hasBody()) {
    Edits.Share.Definition = TU.locate(Kernel->getLocation());
    if (!nameOf(parameter()).empty())
      Uses.rewriteAll(parameter(), bodyTokens(TU, Kernel), Kernel);
    Uses.finish();
    if (Parts[0].Members.empty() &&
        llvm::is_contained({Part::Shape::Unsupported, Part::Shape::Value},
                           Parts[0].Form))
      Edits.decline(parameter()->getLocation(),
                    "only vectors can be passed as a pointer and a size");
  }
  for (const FunctionDecl *Declaration : Kernel->redecls())
    rewriteDeclaration(Declaration);
  for (const Launch &Start : TU.get<Calls>().Launches)
    if (patternOf(Start.Callee) == Kernel)
      rewriteLaunch(Start);
  declineOtherMentions();
  return {Edits.finish(), Uses.writes()};
}

ContainerFix flattenKernelParameter(Unit &TU, const FunctionDecl *Kernel,
                                    unsigned Index) {
  return ParameterFix(TU, Kernel, Index).build();
}

} // namespace clang::cudatidy
