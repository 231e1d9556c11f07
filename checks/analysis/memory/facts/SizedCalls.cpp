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

/// Whether the operands are one level of pointer off, so that their types say
/// nothing about the size. cuda-pointer-indirection reports that.
static bool isMisaddressed(const ApiCall &Site) {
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
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
    if (const Expr *Bytes =
            Site[Role::Bytes] ? Site[Role::Bytes] : Site[Role::Width];
        Bytes && Site.Api->isCuda() && !containerSizeIn(Bytes, TU) &&
        !isMisaddressed(Site))
      ByNode.try_emplace(Site.Node, Site, Bytes, TU);
  for (const SizedCall &Each : all())
    BySizeOf[Each.SizeOf].push_back(&Each);
}

const SizedCall *SizedCalls::find(const Expr *Node) const {
  const auto *const Found = ByNode.find(Node);
  return Found == ByNode.end() ? nullptr : &Found->second;
}

} // namespace clang::cudatidy
