#include "checks/analysis/memory/facts/SizedCalls.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

SizedCall::SizedCall(const ApiCall &Site, const Expr *Bytes, const Unit &TU)
    : ByteSize(Bytes, TU), Site(&Site) {
  if (SizeOf)
    MeasuredSize = sizeOf(measured(), TU.AST).value_or(0);
  for (const Role Use : {Role::Result, Role::Destination, Role::Source}) {
    const Expr *Pointer = Site[Use] ? withoutCasts(Site[Use]) : nullptr;
    QualType Type = Pointer ? pointeeOf(Pointer->getType()) : QualType();
    if (Use == Role::Result)
      Type = pointeeOf(Type);
    const int64_t Size = sizeOf(Type, TU.AST).value_or(0);
    if (Size == 0)
      continue;
    if (ElementSize == 0) {
      Element = Type.getUnqualifiedType();
      Typed = Pointer;
    } else if (ElementSize != Size) {
      Element = {};
    }
    ElementSize = Size;
  }
}

bool SizedCall::lacksUnit() const {
  return !SizeOf && !Element.isNull() && ElementSize > 1 &&
         !isa<IntegerLiteral>(withoutCasts(Bytes));
}

bool SizedCall::isElementCount(const Unit &TU) const {
  if (!lacksUnit() || !count())
    return false;
  const Expr *Vector = sizedObject(count());
  if (const auto Kind = Vector ? containerOf(Vector->getType()) : std::nullopt;
      Kind && ASTContext::hasSameUnqualifiedType(Kind->Element, Element))
    return true;
  return (*Site)[Role::Width] &&
         llvm::any_of(Site->Arguments, [&](const Expr *Other) {
           const ByteSize Pitch(Other, TU);
           return Pitch.SizeOf && Pitch.count() &&
                  TU.quote(Pitch.count()) == TU.quote(count());
         });
}

bool SizedCall::measuresPointerToElement() const {
  return SizeOf && !Element.isNull() && measured()->isPointerType() &&
         ASTContext::hasSameUnqualifiedType(measured()->getPointeeType(),
                                            Element);
}

bool SizedCall::hasWrongSizeOf() const {
  if (Element.isNull() || MeasuredSize <= 1)
    return false;
  // Room for a few bytes too many does no harm.
  if (measuresPointerToElement())
    return Site->Api->Does == ApiFunction::Effect::Allocate
               ? MeasuredSize < ElementSize
               : MeasuredSize != ElementSize;
  auto IsPlain = [](QualType Type) {
    return Type->isArithmeticType() || Type->isPointerType();
  };
  // `2 * n * sizeof(float)` may well be meant for doubles.
  const bool IsScaled =
      Factors.size() > 1 && llvm::any_of(Factors, [&](const Expr *Factor) {
        const auto *Literal = dyn_cast<IntegerLiteral>(Factor);
        return Literal && Literal->getValue() == ElementSize / MeasuredSize;
      });
  return IsPlain(measured()) && IsPlain(Element) &&
         MeasuredSize < ElementSize && !IsScaled;
}

void SizedCall::countInnermostElements(const ASTContext &AST) {
  if (Element.isNull())
    return;
  Element = AST.getBaseElementType(Element).getUnqualifiedType();
  ElementSize = sizeOf(Element, AST).value_or(0);
}

const ApiCall *allocationThrough(const ApiCall &Site, Role Operand, Unit &TU) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(
      Site[Operand] ? variableOf(withoutCasts(Site[Operand])) : nullptr);
  if (!Parameter || !Parameter->getType()->isPointerType() ||
      !Parameter->getType()->getPointeeType()->isPointerType() ||
      !isOnlyRead(Parameter, TU) || !Site[Role::Bytes] ||
      (Site.Api->Does != Effect::Set &&
       kindSaysDevice(Site, Operand, TU.AST) != true))
    return nullptr;
  for (const ApiCall &Made : TU.get<RuntimeApi>().calls())
    if (Made[Role::Result] && Made[Role::Bytes] &&
        variableOf(withoutCasts(Made[Role::Result])) == Parameter &&
        TU.Sources.isBeforeInTranslationUnit(Made.Node->getBeginLoc(),
                                             Site.Node->getBeginLoc())) {
      // The parameter may lead to a table of pointers in managed memory.
      const ByteSize Size(Site[Role::Bytes], TU);
      return Size.SizeOf && Size.measured()->isPointerType() ? nullptr : &Made;
    }
  return nullptr;
}

/// Whether the operands are one level of pointer off, so that their types say
/// nothing about the size. cuda-pointer-indirection reports that.
static bool isMisaddressed(const ApiCall &Site, Unit &TU) {
  if (allocationThrough(Site, Role::Destination, TU) ||
      allocationThrough(Site, Role::Source, TU))
    return true;
  const Expr *Holder =
      Site[Role::Result] ? addressedBy(Site[Role::Result]) : nullptr;
  const ValueDecl *Parameter = Holder ? variableOf(Holder) : nullptr;
  if (isa_and_nonnull<ParmVarDecl>(Parameter))
    return Parameter->getType()->isPointerType() &&
           Parameter->getType()->getPointeeType()->isPointerType();
  const Expr *Other =
      Site[Role::Source] ? Site[Role::Source] : Site[Role::Destination];
  return Site[Role::Symbol] && Other && variableOf(Site[Role::Symbol]) &&
         ASTContext::hasSameUnqualifiedType(
             asWritten(Site[Role::Symbol])->getType(),
             withoutCasts(Other)->getType()) &&
         withoutCasts(Other)->getType()->isPointerType();
}

SizedCalls::SizedCalls(Unit &TU) {
  // The wrappers that change a size before they pass it on. A wrapper's own
  // calls come before the calls of it.
  llvm::SmallPtrSet<const Decl *, 4> Scaling;
  const RuntimeApi &Api = TU.get<RuntimeApi>();
  for (const ApiCall &Site :
       llvm::concat<const ApiCall>(Api.calls(), Api.driverCalls())) {
    const Expr *Bytes =
        Site[Role::Bytes] ? Site[Role::Bytes] : Site[Role::Width];
    if (!Bytes || Site.Api->Of == Library::C)
      continue;
    const bool IsScaled = Scaling.contains(Site.Callee->getDefinition());
    if (const auto *Parameter =
            dyn_cast_or_null<ParmVarDecl>(variableOf(withoutCasts(Bytes)));
        Parameter && (IsScaled || !isOnlyRead(Parameter, TU)))
      Scaling.insert(cast<Decl>(Parameter->getDeclContext()));
    if (!IsScaled && !containerSizeIn(Bytes, TU) && !isMisaddressed(Site, TU))
      ByNode.try_emplace(Site.Node, Site, Bytes, TU);
  }
  for (const SizedCall &Each : all())
    BySizeOf[Each.SizeOf].push_back(&Each);
}

const SizedCall *SizedCalls::find(const Expr *Node) const {
  const auto *const Found = ByNode.find(Node);
  return Found == ByNode.end() ? nullptr : &Found->second;
}

const VarDecl *SizedCalls::variableForSizes(const SizedCall &Given,
                                            const Unit &TU) const {
  const auto *Local = dyn_cast_or_null<VarDecl>(variableOf(Given.Bytes));
  if (!Local || !Local->isLocalVarDecl() || !Local->hasInit() ||
      isa<InitListExpr>(Local->getInit()) ||
      TU.Code.references(Local).size() < 2)
    return nullptr;
  for (const Expr *Use : TU.Code.references(Local)) {
    const SizedCall *Other =
        find(dyn_cast_or_null<Expr>(TU.Code.writtenParent(Use)));
    if (!Other || asWritten(Other->Bytes) != Use || Other->Element.isNull() ||
        Other->ElementSize != Given.ElementSize)
      return nullptr;
  }
  return Local;
}

} // namespace clang::cudatidy
