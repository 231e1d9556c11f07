#include "checks/core/Mentions.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/containers/ContainerFixes.h"
#include "checks/rewrite/containers/DeviceUses.h"
#include "checks/rewrite/containers/Shipment.h"

namespace clang::cudatidy {

using enum Part::Need;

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
  bool rewriteInstantiation(const RawToken *Name);
  void settleOtherMention(const RawToken *Name);
  void declineOverloads();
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

/// The local, parameter or constant that Value is, if nothing changes it.
static const VarDecl *steadyVariable(const Expr *Value, const Unit &TU) {
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(variableOf(withoutCasts(Value)));
  if (!Variable || Variable->getType().isConstQualified())
    return Variable;
  return Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType() &&
                 isOnlyRead(Variable, TU)
             ? Variable
             : nullptr;
}

/// Whether a pointer is a parameter that each call in sight gives a host
/// object.
static bool isGivenHostObject(const Expr *Pointer, Unit &TU) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(steadyVariable(Pointer, TU));
  const auto *Function =
      Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  if (!Function)
    return false;
  const ArrayRef<const Call *> Sites = TU.get<Calls>().to(Function);
  return !Sites.empty() && llvm::all_of(Sites, [&](const Call *Site) {
    const Expr *Given =
        Site->argument(static_cast<int>(Parameter->getFunctionScopeIndex()));
    return Given && pointsToHostObject(Given, TU);
  });
}

/// The array in `rows = new Vector[count]`, if count still is its length.
static std::optional<Source> newArrayAt(Editor &Edits, const Expr *Pointer,
                                        const Expr *Site) {
  Unit &TU = Edits.TU;
  const auto *New = dyn_cast<CXXNewExpr>(definingValue(Pointer, TU));
  const Expr *Length = New ? New->getArraySize().value_or(nullptr) : nullptr;
  if (!Length || !variableOf(withoutCasts(Pointer)) ||
      !(isa<IntegerLiteral>(withoutCasts(Length)) ||
        steadyVariable(Length, TU)))
    return std::nullopt;
  return Source{Edits.operand(withoutCasts(Pointer)),
                TU.AST.getIncompleteArrayType(New->getAllocatedType(),
                                              ArraySizeModifier::Normal, 0),
                Site, true, Edits.operand(withoutCasts(Length))};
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
    } else if (!Object && isGivenHostObject(Argument, TU)) {
      Object = withoutCasts(Argument);
      Edits.guess();
    } else if (const auto Rows = newArrayAt(Edits, Argument, Start.Node)) {
      return valuesFrom(*Rows, Start);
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

/// The condition that some unit rewrites the launch whose kernel is named here.
static std::string launchAt(Unit &TU, const RawToken *Name) {
  const Location Where = TU.locate(Name->Loc);
  return Where.Path + "@" + std::to_string(Where.Offset);
}

void ParameterFix::rewriteLaunch(const Launch &Start) {
  // The name itself, past any qualifier.
  const auto *Resolved = dyn_cast<DeclRefExpr>(Start.Name);
  const SourceLocation Loc =
      Resolved ? Resolved->getLocation() : Start.Name->getExprLoc();
  const RawToken *Name = TU.Raw.at(TU.Sources.getSpellingLoc(Loc));
  Rewritten.insert(Name);
  Edits.need(launchAt(TU, Name));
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

/// The parameters in a list, whose types may hold commas of their own.
static SmallVector<TokenSpan> parametersIn(const RawToken *Open) {
  SmallVector<TokenSpan> Found;
  if (!Open->is("("))
    return Found;
  ptrdiff_t Depth = 0;
  for (const TokenSpan Item : itemsIn(Open)) {
    if (Depth > 0)
      Found.back().Last = Item.Last;
    else
      Found.push_back(Item);
    for (const RawToken &Token : Item)
      Depth += llvm::count(Token.Text, '<') - llvm::count(Token.Text, '>');
  }
  return Found;
}

/// `template __global__ void fill<int>(...);` spells out the parameters.
bool ParameterFix::rewriteInstantiation(const RawToken *Name) {
  const FunctionTemplateDecl *Template = Kernel->getDescribedFunctionTemplate();
  if (!Template || IsGeneric)
    return false;
  for (const FunctionDecl *Each : Template->specializations()) {
    if (!isTemplateExplicitInstantiationOrSpecialization(
            Each->getTemplateSpecializationKind()) ||
        Each->getPointOfInstantiation() != Name->Loc)
      continue;
    const RawToken *Open = Name;
    while (!Open->isPadding() && !(Open->Partner && Open->Partner[1].is(";")))
      ++Open;
    const SmallVector<TokenSpan> Written = parametersIn(Open);
    if (Written.size() != Each->getNumParams())
      return false;
    Pieces Items;
    for (Part &Target : partsOf(Edits, Each->getParamDecl(Index)->getType(), "",
                                Each, Name->Loc, true)) {
      Target.Name = Target.SizeName = Target.RowSizesName =
          Target.RowCountName = "";
      llvm::append_range(Items, declarationsOf(Edits, Target, Name->Loc));
    }
    Edits.replace(Written[Index].range(), std::move(Items));
    return true;
  }
  return false;
}

/// Whether Name is in a call such as cudaFuncSetAttribute(Name, ...), which
/// takes any kernel.
static bool isOnlyTuned(const Unit &TU, const RawToken *Name) {
  const RawToken *Open = enclosingBracket(Name);
  return Open && Open->is("(") &&
         TU.Code.declared<FunctionDecl>(Open[-1].Text).empty() &&
         (Open[-1].Text.starts_with("cudaFunc") ||
          Open[-1].Text.starts_with("cudaOccupancy"));
}

/// Whether Name is in a function template that this unit never instantiates.
static bool isInUnusedTemplate(Unit &TU, const RawToken *Name) {
  bool IsInside = false;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
    if (!Function->doesThisDeclarationHaveABody() ||
        !TU.Sources.isPointWithin(Name->Loc, Function->getBeginLoc(),
                                  Function->getEndLoc()))
      continue;
    if (!Function->isTemplated())
      return false;
    IsInside = true;
  }
  return IsInside;
}

void ParameterFix::settleOtherMention(const RawToken *Name) {
  if (rewriteInstantiation(Name) || (isOnlyTuned(TU, Name) && !IsGeneric))
    return;
  if (isInUnusedTemplate(TU, Name))
    Edits.decline(Name->Loc,
                  quote(Kernel) + " is used here, in a template that no "
                                  "checked file instantiates with a launch",
                  "!" + launchAt(TU, Name));
  else
    Edits.decline(Name->Loc,
                  quote(Kernel) + (TU.Code.namedAt(Name->Loc).empty()
                                       ? " is also named in code that is not "
                                         "compiled"
                                       : " is used here without a launch"));
}

/// Whether two parameters are vectors of, or pointers to, different numbers.
/// Neither's argument can then be taken for the other's, fixed or not.
static bool holdDifferentNumbers(QualType Left, QualType Right) {
  auto Element = [](QualType Type) {
    const std::optional<Container> Vector = containerOf(Type);
    const QualType Item = Vector ? Vector->Element : Type->getPointeeType();
    return !Item.isNull() && Item->isArithmeticType()
               ? Item->getCanonicalTypeInternal().getTypePtr()
               : nullptr;
  };
  return Element(Left) && Element(Right) && Element(Left) != Element(Right);
}

void ParameterFix::declineOverloads() {
  for (const FunctionDecl *Other :
       TU.Code.declared<FunctionDecl>(nameOf(Kernel))) {
    if (patternOf(Other) == Kernel ||
        !Other->getDeclContext()->Equals(Kernel->getDeclContext()) ||
        Other->getNumParams() <= Index)
      continue;
    const QualType Type = Other->getParamDecl(Index)->getType();
    if (Other->isFunctionTemplateSpecialization() ||
        ((Type->isPointerType() || containerOf(Type)) &&
         !holdDifferentNumbers(Type, parameter()->getType())))
      Edits.decline(Other->getLocation(),
                    "the new signature could be confused with this overload");
  }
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
  Edits.claim(Kernel);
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
  for (const Launch *Start : TU.get<Calls>().launchesOf(Kernel))
    if (patternOf(Start->Callee) == Kernel)
      rewriteLaunch(*Start);
  for (const RawToken *Name : allMentions(TU, Kernel))
    if (!Rewritten.contains(Name))
      settleOtherMention(Name);
  declineOverloads();
  return {Edits.finish(), Uses.writes()};
}

ContainerFix flattenKernelParameter(Unit &TU, const FunctionDecl *Kernel,
                                    unsigned Index) {
  return ParameterFix(TU, Kernel, Index).build();
}

Claim passElements(Unit &TU, const Launch &Start, const Expr *Argument,
                   const Expr *Object) {
  const auto Kind =
      containerOf((Object ? Object : withoutCasts(Argument))->getType());
  Editor Edits(TU, "pass a pointer to the elements");
  if (!Start.HasChevrons || !Kind->IsVector || !Kind->reachableFromDevice() ||
      containerOf(Kind->Element))
    Edits.decline(Argument->getBeginLoc(), "this needs a device array first");
  Edits.replace(
      Argument->getSourceRange(),
      rawPointerTo(sourceOf(Edits, Object ? Object : Argument, Start.Node).Text,
                   *Kind));
  return Edits.finish();
}

} // namespace clang::cudatidy
