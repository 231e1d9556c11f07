#include "checks/rewrite/Shipment.h"
#include "checks/cuda/DeviceCode.h"

namespace clang::cudatidy {

/// The array or vector whose first element a pointer argument points at.
static const Expr *sequenceBehind(const Expr *Pointer) {
  Pointer = withoutCasts(Pointer);
  if (Pointer->getType()->isArrayType())
    return Pointer;
  if (const std::optional<Call> Site = callOf(Pointer)) {
    const StringRef Name = nameOf(Site->Callee);
    if (Name == "data" && Site->Object)
      return asWritten(Site->Object);
    if (Name == "raw_pointer_cast" && Site->Arguments.size() == 1)
      return sequenceBehind(Site->Arguments.front());
    if (Name == "get" && Site->Object)
      return sequenceBehind(Site->Object);
  }
  return nullptr;
}

/// The sequence in `&sequence[0]`.
static const Expr *sequenceStartingAt(const Expr *Item) {
  const Expr *Sequence = nullptr;
  const Expr *Position = nullptr;
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Item)) {
    Sequence = Subscript->getBase();
    Position = Subscript->getIdx();
  } else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Item);
             Operator && Operator->getOperator() == OO_Subscript) {
    Sequence = Operator->getArg(0);
    Position = Operator->getArg(1);
  }
  const auto *Literal =
      Position ? dyn_cast<IntegerLiteral>(asWritten(Position)) : nullptr;
  return Literal && Literal->getValue() == 0 ? asWritten(Sequence) : nullptr;
}

const Expr *objectBehind(const Expr *Pointer) {
  const Expr *Addressed = addressedBy(Pointer);
  const Expr *Sequence =
      Addressed ? sequenceStartingAt(Addressed) : sequenceBehind(Pointer);
  return Sequence ? Sequence : Addressed;
}

static bool isVariable(const Expr *Value, const VarDecl *Variable) {
  if (!Value)
    return false;
  const Expr *Addressed = addressedBy(Value);
  return variableOf(withoutCasts(Addressed ? Addressed : Value)) == Variable;
}

std::optional<Shipment> Shipment::of(Unit &TU, const Expr *Pointer) {
  Shipment Found;
  Found.Variable = dyn_cast_or_null<VarDecl>(variableOf(withoutCasts(Pointer)));
  if (!Found.Variable || !Found.Variable->isLocalVarDecl() ||
      !Found.Variable->getType()->isPointerType())
    return std::nullopt;

  bool IsAllocated = false;
  bool IsAmbiguous = false;
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls()) {
    auto Uses = [&](Role Each) {
      return isVariable(Site[Each], Found.Variable);
    };
    if (!llvm::any_of(std::array{Role::Result, Role::Freed, Role::Source,
                                 Role::Destination},
                      Uses))
      continue;
    Found.Sites.push_back(&Site);
    IsAllocated |= Uses(Role::Result) && Site.Api->Allocator == Family::Device;
    if (Site.Api->Does != ApiFunction::Effect::Copy)
      continue;
    const Expr *Other =
        Site[Uses(Role::Source) ? Role::Destination : Role::Source];
    const Expr *Object = Other ? objectBehind(Other) : nullptr;
    IsAmbiguous |=
        !Object || !variableOf(Object) ||
        (Found.Object && variableOf(Found.Object) != variableOf(Object));
    Found.Object = Object;
  }
  if (IsAmbiguous)
    Found.Object = nullptr;
  for (const Launch &Start : TU.get<Calls>().Launches)
    if (llvm::any_of(Start.Arguments, [&](const Expr *Argument) {
          return isVariable(Argument, Found.Variable);
        }))
      Found.Launches.push_back(&Start);
  return IsAllocated ? std::optional(Found) : std::nullopt;
}

void Shipment::declineStrayUses(Editor &Edits) const {
  Unit &TU = Edits.TU;
  llvm::SmallPtrSet<const RawToken *, 16> Known{
      TU.Raw.at(Variable->getLocation())};
  auto Add = [&](const Call *Site) {
    for (const Expr *Argument : Site->Arguments)
      if (isVariable(Argument, Variable))
        for (const RawToken &Token : TU.Raw.in(Argument->getSourceRange()))
          Known.insert(&Token);
  };
  llvm::for_each(Sites, Add);
  llvm::for_each(Launches, Add);
  const auto *Function =
      cast<FunctionDecl>(Variable->getParentFunctionOrMethod());
  for (const RawToken &Token : bodyTokens(TU, Function))
    if (names(TU, Token, Variable) && !Known.contains(&Token))
      Edits.decline(Token.Loc, quote(Variable) + " is also used here");
  for (const Launch *Start : Launches)
    if (Start->Callee != Launches.front()->Callee)
      Edits.decline(Start->Node->getBeginLoc(),
                    quote(Variable) + " also goes to another kernel");
  const TokenSpan Declaration =
      statementAround(TU.Raw.at(Variable->getLocation()));
  if (Declaration.Last != TU.Raw.at(Variable->getEndLoc()) ||
      TU.Raw.at(Variable->getLocation())[-2].is(","))
    Edits.decline(Variable->getLocation(),
                  quote(Variable) + " shares its declaration with others");
  if (!Object)
    Edits.decline(Variable->getLocation(), "it is not clear which one object " +
                                               quote(Variable) +
                                               " is meant to hold");
  Edits.guess();
}

void Shipment::shipElements(Editor &Edits) const {
  declineStrayUses(Edits);
  const auto Vector = Object ? containerOf(Object->getType()) : std::nullopt;
  if (!Vector || !Vector->IsVector || containerOf(Vector->Element)) {
    Edits.decline(Variable->getLocation(), "only a vector can be copied whole");
    return;
  }
  Edits.replace({Variable->getBeginLoc(), Variable->getLocation()},
                Edits.type(Vector->Element, Variable->getLocation()) + " *" +
                    nameOf(Variable).str());
  for (const ApiCall *Site : Sites) {
    for (const Role Operand : {Role::Source, Role::Destination})
      if (const Expr *Value = (*Site)[Operand];
          Value && !isVariable(Value, Variable))
        Edits.replace(withoutCasts(Value)->getSourceRange(),
                      rawPointerTo(Edits.operand(Object), *Vector));
    if (const Expr *Bytes = (*Site)[Role::Bytes])
      if (const auto *SizeOf = containerSizeIn(Bytes, Edits.TU))
        countElementBytes(Edits, SizeOf, Object, Sites.back()->Node);
  }
  declineIfEmpty(Edits, Object, Sites.front()->Node);
}

void Shipment::cancel(Editor &Edits) const {
  declineStrayUses(Edits);
  Edits.removeDeclaration(Variable);
  for (const ApiCall *Site : Sites)
    Edits.removeCallStatement(Site->Node);
}

static const UnaryExprOrTypeTraitExpr *
sizeWrittenIn(const Expr *Bytes, Unit &TU, bool EntersHelpers) {
  const Expr *Written = definingValue(Bytes, TU);
  Bytes = EntersHelpers ? computedValue(Bytes, TU) : Written;
  // One level is enough, and a helper may call itself.
  EntersHelpers &= Bytes == Written;
  if (const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(Bytes)) {
    const QualType Type = SizeOf->getTypeOfArgument();
    return SizeOf->getKind() == UETT_SizeOf &&
                   containerOf(TU.AST.getBaseElementType(Type))
               ? SizeOf
               : nullptr;
  }
  const auto *Product = dyn_cast<BinaryOperator>(Bytes);
  // The C idiom for a length, `sizeof(v) / sizeof(v[0])`.
  if (Product && Product->getOpcode() == BO_Div &&
      isa<UnaryExprOrTypeTraitExpr>(asWritten(Product->getRHS()))) {
    const auto *Whole = sizeWrittenIn(Product->getLHS(), TU, EntersHelpers);
    return Whole && !Whole->getTypeOfArgument()->isArrayType() ? Whole
                                                               : nullptr;
  }
  if (!Product || Product->getOpcode() != BO_Mul)
    return nullptr;
  const auto *Left = sizeWrittenIn(Product->getLHS(), TU, EntersHelpers);
  return Left ? Left : sizeWrittenIn(Product->getRHS(), TU, EntersHelpers);
}

const UnaryExprOrTypeTraitExpr *containerSizeIn(const Expr *Bytes, Unit &TU) {
  return sizeWrittenIn(Bytes, TU, true);
}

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
    const std::optional<Call> Length = callOf(Factor);
    if (isa<UnaryExprOrTypeTraitExpr>(Factor)) {
      declineIfSizeDiffers(Edits, Operation, Vector, Site);
      Edits.replace(SizeOf->getSourceRange(), Count);
      return;
    }
    if (TU.Code.owner(SizeOf) != TU.Code.owner(Site))
      declineIfSizeDiffers(Edits, Operation, Vector, Site);
    if (!Length || nameOf(Length->Callee) != "size")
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
        !Token[2].isAnyOf({"reserve", "size", "data", "begin", "end"}))
      return;
  Edits.decline(Variable->getLocation(),
                quote(Variable) + " is empty; give it a size first");
}

} // namespace clang::cudatidy
