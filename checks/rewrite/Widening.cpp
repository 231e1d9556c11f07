#include "checks/rewrite/Widening.h"
#include "checks/cuda/values/Values.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {

bool isIntegerOf(unsigned Bits, const Expr *Value, const Unit &TU) {
  return Value->getType()->isIntegerType() &&
         TU.AST.getIntWidth(Value->getType()) == Bits;
}

static bool scales(const BinaryOperator *Binary) {
  return Binary->getOpcode() == BO_Mul || Binary->getOpcode() == BO_Shl;
}

LateWidening lateWideningOf(const Expr *Product, const Unit &TU) {
  const Expr *Whole = Product;
  for (const Expr *Value = Product;
       const auto *Parent = dyn_cast_or_null<Expr>(TU.Code.parent(Value));
       Value = Parent) {
    const auto *Binary = dyn_cast<BinaryOperator>(Parent);
    if (isa<ArraySubscriptExpr>(Parent) || (Binary && Binary->isAdditiveOp() &&
                                            Binary->getType()->isPointerType()))
      return {Product, Whole, Parent};
    if (isa<CastExpr>(Parent) && isIntegerOf(64, Parent, TU))
      return {Product, Whole, Parent,
              dyn_cast_or_null<ExplicitCastExpr>(TU.Code.writtenParent(Whole))};
    if (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul ||
                   (scales(Binary) && Binary->getLHS() == Value)))
      Whole = Binary;
    else if (!isa<ParenExpr, ImplicitCastExpr>(Parent) ||
             !isIntegerOf(32, Parent, TU))
      break;
  }
  return {Product, Whole};
}

/// Collects the first factor of each product in a sum, from left to right.
static void findFactors(const Expr *Value, const Expr *Product, const Unit &TU,
                        SmallVectorImpl<const Expr *> &Found,
                        bool IsFactor = false) {
  const auto *Binary = dyn_cast<BinaryOperator>(asWritten(Value));
  // A macro for a constant is as good as a name, if the fault is not in it.
  const bool IsNamed = Value->getBeginLoc().isMacroID() &&
                       isa<ParenExpr>(Value->IgnoreImpCasts()) &&
                       constantOf(Value, TU) &&
                       !llvm::is_contained(nodesIn(Value), Product);
  if (!IsNamed && Binary && (scales(Binary) || Binary->isAdditiveOp())) {
    findFactors(Binary->getLHS(), Product, TU, Found,
                IsFactor || scales(Binary));
    if (Binary->getOpcode() != BO_Shl)
      findFactors(Binary->getRHS(), Product, TU, Found);
  } else if (IsFactor) {
    Found.push_back(IsNamed ? Value : asWritten(Value));
  }
}

void widenEarly(Editor &Edits, const LateWidening &Seen) {
  Unit &TU = Edits.TU;
  std::string Type =
      Seen.Whole->getType()->isSignedIntegerType() ? "long long" : "size_t";
  if (Seen.Written)
    Type = TU.text(Seen.Written->getTypeInfoAsWritten()
                       ->getTypeLoc()
                       .getSourceRange())
               .str();
  else if (isa<CastExpr>(Seen.By) &&
           isa<PredefinedSugarType>(Seen.By->getType()))
    // Only Clang knows its own name for the type of a sizeof.
    Type = Seen.By->getType()->isUnsignedIntegerType() ? "size_t" : "long long";
  else if (isa<CastExpr>(Seen.By))
    Type = typeNameIn(Edits, Seen.By->getType().getUnqualifiedType(),
                      TU.Code.function(Seen.By), {});
  widenEarly(Edits, Seen, Type);
}

void widenEarly(Editor &Edits, const LateWidening &Seen, StringRef Type) {
  Unit &TU = Edits.TU;
  std::string Text = Edits.keep(Seen.Whole);
  const StringRef Original = TU.text(Seen.Whole->getSourceRange());
  SmallVector<const Expr *> Factors;
  findFactors(Seen.Whole, Seen.Product, TU, Factors);
  for (const Expr *Factor : llvm::reverse(Factors)) {
    const StringRef Old = TU.text(Factor->getSourceRange());
    if (Type.empty() || Old.empty() || Old.begin() < Original.begin() ||
        Old.end() > Original.end()) {
      Edits.decline(Factor->getBeginLoc(), "a macro writes this");
      return;
    }
    Text.replace(Old.begin() - Original.begin(), Old.size(),
                 formatv("static_cast<{0}>({1})", Type, Old));
  }
  // The late cast can go, unless it also serves as a pair of parentheses.
  const bool DropsCast =
      Seen.Written && !TU.text(Seen.Written->getSourceRange()).empty() &&
      TU.Raw.at(Seen.Written->getBeginLoc())[-1].isAnyOf(
          {"=", "[", "return"}) &&
      TU.Raw.at(Seen.Written->getEndLoc())[1].isAnyOf({";", "]"});
  Edits.replace((DropsCast ? Seen.Written : Seen.Whole)->getSourceRange(),
                Text);
}

} // namespace clang::cudatidy
