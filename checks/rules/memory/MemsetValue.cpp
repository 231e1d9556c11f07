#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

bool isSwapped(const Expr *Value, const Expr *Bytes, Unit &TU) {
  Expr::EvalResult Size;
  Expr::EvalResult Byte;
  if (!isa<IntegerLiteral, UnaryOperator>(withoutCasts(Bytes)) ||
      !Bytes->EvaluateAsInt(Size, TU.AST))
    return false;
  const llvm::APSInt &Count = Size.Val.getInt();
  if (Count.isZero() || Count.isAllOnes())
    return !Value->EvaluateAsInt(Byte, TU.AST) || !Byte.Val.getInt().isZero();
  return Count.ule(UINT8_MAX) && ByteSize(Value, TU).hasSizeOf();
}

/// Whether filling every byte of an element fails to give it this value.
bool isNoBytePattern(const Expr *Value, QualType Element, Unit &TU) {
  const int64_t Width = sizeOf(Element, TU.AST).value_or(1);
  const Expr *Written = withoutCasts(Value);
  Expr::EvalResult Known;
  if (!Written->EvaluateAsRValue(Known, TU.AST))
    return Written->getType()->isRealFloatingType() && Width > 1;
  if (Known.Val.isFloat())
    return !Known.Val.getFloat().isZero();
  if (!Known.Val.isInt())
    return false;
  const llvm::APSInt Number = Known.Val.getInt().extOrTrunc(32);
  if (Number.isSplat(8))
    return false;
  if (!Number.isIntN(8) && !(Width == 1 && Number.isSignedIntN(8)))
    return true;
  // Hexadecimal, a character, and the bytes that make "infinity" are meant as
  // bytes.
  const StringRef Text = TU.text(Written->getSourceRange());
  return Width > 1 && Element->isArithmeticType() &&
         !Text.starts_with_insensitive("0x") && !Text.starts_with("'") &&
         Written->getType()->isIntegerType() &&
         sizeOf(Written->getType(), TU.AST) > 1 &&
         !llvm::is_contained({63U, 127U, 128U, 255U}, Number.getZExtValue());
}

Claim fill(Unit &TU, const ApiCall &Site, QualType Element) {
  Editor Edits(TU, "fill the elements with Thrust");
  const Expr *Bytes = Site[Role::Bytes];
  if (Element.isNull() || !Element->isArithmeticType() || Site[Role::Width] ||
      !TU.AST.getLangOpts().CUDA || !TU.get<RuntimeApi>().find(Site.Callee))
    return Edits
        .decline(Site.Node->getBeginLoc(),
                 "this needs a kernel that sets each element")
        .finish();
  const Expr *Pointer = withoutCasts(Site[Role::Destination]);
  const auto *Product = dyn_cast<BinaryOperator>(asWritten(Bytes));
  auto IsUnit = [&](const Expr *Factor) {
    const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(asWritten(Factor));
    return SizeOf && sizeOf(SizeOf->getTypeOfArgument(), TU.AST) ==
                         sizeOf(Element, TU.AST);
  };
  const bool IsProduct = Product && Product->getOpcode() == BO_Mul;
  const std::string Count =
      IsUnit(Bytes)                            ? "1"
      : IsProduct && IsUnit(Product->getRHS()) ? Edits.keep(Product->getLHS())
      : IsProduct && IsUnit(Product->getLHS())
          ? Edits.keep(Product->getRHS())
          : Edits.operand(Bytes) + " / sizeof(*" + Edits.operand(Pointer) + ")";
  std::string Policy = "thrust::device";
  if (Site.Api->position(Role::Stream) >= 0)
    Policy = "thrust::cuda::par_nosync";
  if (const Expr *Stream = Site[Role::Stream])
    Policy += ".on(" + Edits.keep(Stream) + ")";
  replaceCheckedCall(Edits, Site.Node,
                     formatv("thrust::fill_n({0}, {1}, {2}, {3})", Policy,
                             Edits.keep(Pointer), Count,
                             Edits.keep(withoutCasts(Site[Role::Value]))));
  return Edits.include(Site.Node->getBeginLoc(), "thrust/execution_policy.h")
      .include(Site.Node->getBeginLoc(), "thrust/fill.h")
      .guess()
      .finish();
}

class MemsetValueCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls()) {
      const Expr *Value = Site[Role::Value];
      const Expr *Bytes = Site[Role::Bytes];
      if (!Value || !Site[Role::Destination] || !Site.Api->isCuda() ||
          Site.isRejected())
        continue;
      const QualType Element =
          pointeeOf(withoutCasts(Site[Role::Destination])->getType());
      if (Bytes && isSwapped(Value, Bytes, TU)) {
        Editor Edits(TU, "put the value before the size");
        report(Value,
               formatv("{0} takes the value first and then the size, so it "
                       "takes {1} for the number of bytes",
                       Site.Api->Name, TU.quote(Bytes)))
            .fix(Edits.swap(Value, Bytes).finish());
      } else if (isNoBytePattern(Value, Element, TU) &&
                 !(Bytes && constantOf(Bytes, TU) == 1)) {
        report(Value,
               formatv("{0} repeats one byte, so the elements will not be {1}",
                       Site.Api->Name, TU.quote(Value)))
            .fix(fill(TU, Site, Element));
      }
    }
  }
};

} // namespace

extern const Rule MemsetValue{
    "cuda-memset-value", Enabled::ByDefault, Fixes::Safe,
    "cudaMemset is given a value that is not a byte, or its size as the value.",
    make<MemsetValueCheck>};

} // namespace clang::cudatidy
