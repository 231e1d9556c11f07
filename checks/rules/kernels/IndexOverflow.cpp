#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/Widening.h"

namespace clang::cudatidy {
namespace {

/// Whether a value grows with the size of the grid.
bool growsWithGrid(const Expr *Value, const Unit &TU, unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  Value = computedValue(Value, TU);
  if (const std::optional<Coordinate> Which = coordinateOf(Value))
    return Which->Is == Coordinate::Of::Block ||
           Which->Is == Coordinate::Of::GridSize;
  const auto *Binary = dyn_cast<BinaryOperator>(Value);
  return Binary && Depth < Deepest &&
         (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul) &&
         (growsWithGrid(Binary->getLHS(), TU, Depth + 1) ||
          growsWithGrid(Binary->getRHS(), TU, Depth + 1));
}

/// A hash multiplies by a huge constant, and means to wrap.
bool isHash(const BinaryOperator *Product, const Unit &TU) {
  constexpr int64_t LargestStride = 1 << 20;
  return llvm::any_of(Product->children(), [&](const Stmt *Factor) {
    const auto Number = constantOf(cast<Expr>(Factor), TU);
    return Number > LargestStride && *Number % 2 == 1;
  });
}

/// Whether a factor is only known when the program runs, as a row's length is.
bool hasOpenFactor(const BinaryOperator *Product, const Unit &TU) {
  return llvm::any_of(Product->children(), [&](const Stmt *Each) {
    const auto *Factor = cast<Expr>(Each);
    return !constantOf(Factor, TU) && !growsWithGrid(Factor, TU) &&
           !coordinateOf(computedValue(Factor, TU));
  });
}

class IndexOverflowCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override;
};

void IndexOverflowCheck::inspect(Unit &TU) {
  const auto &Wraps = TU.get<Kernels>().wraps();
  // The callers of a library may pass any size.
  const bool IsLibrary =
      llvm::none_of(TU.Code.declared<FunctionDecl>(),
                    [](const FunctionDecl *Each) { return Each->isMain(); });
  const bool HasLargeArrays = TU.setting("LargeArrays") == "true";

  llvm::SmallPtrSet<const Expr *, 8> Reported;
  for (const BinaryOperator *Product : TU.Code.all<BinaryOperator>()) {
    if (Product->getOpcode() != BO_Mul || Product->containsErrors() ||
        !isIntegerOf(32, Product, TU) ||
        runsOnlyOnHost(TU.Code.function(Product)))
      continue;
    const LateWidening Seen = lateWideningOf(Product, TU);
    if (!Seen.By || isHash(Product, TU))
      continue;
    const bool IsCertain = Wraps.lookup(Product);
    const bool IsMeantWide =
        isa<CastExpr>(Seen.By) && (Seen.Written || IsLibrary);
    const bool IsLikely =
        !Wraps.contains(Product) && growsWithGrid(Product, TU) &&
        (IsMeantWide || (HasLargeArrays && hasOpenFactor(Product, TU)));
    if ((!IsCertain && !IsLikely) || !Reported.insert(Seen.Whole).second)
      continue;
    Editor Edits(TU, "widen before multiplying");
    widenEarly(Edits, Seen);
    report(
        Product,
        formatv("{0} is computed in 32 bits and widened afterwards, so it "
                "wraps around {1}",
                TU.quote(Product),
                IsCertain ? "at the size that is launched" : "on a large grid"))
        .fix(Edits.finish());
  }
}

} // namespace

extern const Rule IndexOverflow{
    "cuda-index-overflow", Enabled::OptIn, Fixes::Safe,
    "An index is multiplied in 32 bits, and widened too late.",
    make<IndexOverflowCheck>};

} // namespace clang::cudatidy
