#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

bool hasBits(const Expr *Value, unsigned Bits, const Unit &TU) {
  return Value->getType()->isIntegerType() &&
         TU.AST.getIntWidth(Value->getType()) == Bits;
}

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

struct Widening {
  /// The sum that holds the product.
  const Expr *Whole;
  /// The conversion to 64 bits, or the subscript that implies one.
  const Expr *By;
  /// The cast that the author wrote, if any.
  const ExplicitCastExpr *Written;
};

std::optional<Widening> wideningOf(const Expr *Value, const Unit &TU) {
  const Expr *Whole = Value;
  while (const auto *Parent = dyn_cast_or_null<Expr>(TU.Code.parent(Value))) {
    const auto *Binary = dyn_cast<BinaryOperator>(Parent);
    if (isa<ArraySubscriptExpr>(Parent) || (Binary && Binary->isAdditiveOp() &&
                                            Binary->getType()->isPointerType()))
      return Widening{Whole, Parent, nullptr};
    if (isa<CastExpr>(Parent) && hasBits(Parent, 64, TU))
      return Widening{
          Whole, Parent,
          dyn_cast_or_null<ExplicitCastExpr>(TU.Code.writtenParent(Whole))};
    if (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul))
      Whole = Binary;
    else if (!isa<ParenExpr, ImplicitCastExpr>(Parent) ||
             !hasBits(Parent, 32, TU))
      break;
    Value = Parent;
  }
  return std::nullopt;
}

/// Collects the first factor of each product in a sum, from left to right.
void findFactors(const Expr *Value, SmallVectorImpl<const Expr *> &Found,
                 bool IsFactor = false) {
  const auto *Binary = dyn_cast<BinaryOperator>(asWritten(Value));
  if (Binary && (Binary->getOpcode() == BO_Mul || Binary->isAdditiveOp())) {
    findFactors(Binary->getLHS(), Found,
                IsFactor || Binary->getOpcode() == BO_Mul);
    findFactors(Binary->getRHS(), Found);
  } else if (IsFactor) {
    Found.push_back(asWritten(Value));
  }
}

Claim fixFor(Unit &TU, const Widening &Seen) {
  Editor Edits(TU, "widen before multiplying");
  std::string Type =
      Seen.Whole->getType()->isSignedIntegerType() ? "long long" : "size_t";
  if (Seen.Written)
    Type = TU.text(Seen.Written->getTypeInfoAsWritten()
                       ->getTypeLoc()
                       .getSourceRange())
               .str();
  else if (isa<CastExpr>(Seen.By))
    Type = typeNameIn(Edits, Seen.By->getType().getUnqualifiedType(),
                      TU.Code.function(Seen.By), {});
  std::string Text = Edits.keep(Seen.Whole);
  const StringRef Original = TU.text(Seen.Whole->getSourceRange());
  SmallVector<const Expr *> Factors;
  findFactors(Seen.Whole, Factors);
  for (const Expr *Factor : llvm::reverse(Factors)) {
    const StringRef Old = TU.text(Factor->getSourceRange());
    if (Type.empty() || Old.empty() || Old.begin() < Original.begin() ||
        Old.end() > Original.end())
      return Edits.decline(Factor->getBeginLoc(), "a macro writes this")
          .finish();
    Text.replace(Old.begin() - Original.begin(), Old.size(),
                 formatv("static_cast<{0}>({1})", Type, Old));
  }
  // The late cast can go, unless it also serves as a pair of parentheses.
  const bool DropsCast =
      Seen.Written && !TU.text(Seen.Written->getSourceRange()).empty() &&
      TU.Raw.at(Seen.Written->getBeginLoc())[-1].isAnyOf(
          {"=", "[", "return"}) &&
      TU.Raw.at(Seen.Written->getEndLoc())[1].isAnyOf({";", "]"});
  return Edits
      .replace((DropsCast ? Seen.Written : Seen.Whole)->getSourceRange(), Text)
      .finish();
}

class IndexOverflowCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override;
};

void IndexOverflowCheck::inspect(Unit &TU) {
  llvm::DenseMap<const Expr *, bool> Wraps;
  ThreadDependence &Kernels = TU.get<ThreadDependence>();
  for (const FunctionDecl *Kernel : Kernels.kernels())
    for (const auto &[Product, Does] : Kernels.of(Kernel).Wraps)
      Wraps[Product] |= Does;
  // The callers of a library may pass any size.
  const bool IsLibrary =
      llvm::none_of(TU.Code.declared<FunctionDecl>(),
                    [](const FunctionDecl *Each) { return Each->isMain(); });

  llvm::SmallPtrSet<const Expr *, 8> Reported;
  for (const BinaryOperator *Product : TU.Code.all<BinaryOperator>()) {
    if (Product->getOpcode() != BO_Mul || Product->containsErrors() ||
        !hasBits(Product, 32, TU) || runsOnlyOnHost(TU.Code.function(Product)))
      continue;
    const std::optional<Widening> Seen = wideningOf(Product, TU);
    if (!Seen || isHash(Product, TU))
      continue;
    const bool IsCertain = Wraps.lookup(Product);
    const bool IsLikely = !Wraps.contains(Product) && isa<CastExpr>(Seen->By) &&
                          (Seen->Written || IsLibrary) &&
                          growsWithGrid(Product, TU);
    if ((IsCertain || IsLikely) && Reported.insert(Seen->Whole).second)
      report(Product,
             formatv("{0} is computed in 32 bits and widened afterwards, so it "
                     "wraps around {1}",
                     TU.quote(Product),
                     IsCertain ? "at the size that is launched"
                               : "on a large grid"))
          .fix(fixFor(TU, *Seen));
  }
}

} // namespace

extern const Rule IndexOverflow{
    "cuda-index-overflow", Enabled::OptIn, Fixes::Safe,
    "An index is multiplied in 32 bits, and widened too late.",
    make<IndexOverflowCheck>};

} // namespace clang::cudatidy
