#include "checks/cuda/values/ByteSize.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

static bool isSizeOf(const Stmt *Node) {
  const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(Node);
  return Trait && Trait->getKind() == UETT_SizeOf;
}

ByteSize::ByteSize(const Expr *Bytes, const Unit &TU) : Bytes(Bytes) {
  addFactors(Bytes, TU);
}

void ByteSize::addFactors(const Expr *Value, const Unit &TU) {
  Value = definingValue(Value, TU);
  if (const auto *Product = dyn_cast<BinaryOperator>(Value);
      Product && Product->getOpcode() == BO_Mul) {
    addFactors(Product->getLHS(), TU);
    addFactors(Product->getRHS(), TU);
  } else if (isSizeOf(Value) && !SizeOf) {
    SizeOf = cast<UnaryExprOrTypeTraitExpr>(Value);
  } else {
    Factors.push_back(Value);
  }
}

bool ByteSize::hasPart(llvm::function_ref<bool(const Stmt *)> Test) const {
  return llvm::any_of(Factors, [&](const Expr *Factor) {
    return llvm::any_of(nodesIn(Factor), Test);
  });
}

bool ByteSize::hasSizeOf() const { return SizeOf || hasPart(isSizeOf); }

bool ByteSize::asksSizeOf(const ValueDecl *Vector) const {
  return Vector && hasPart([&](const Stmt *Part) {
           const Expr *Object = sizedObject(Part);
           return Object && variableOf(Object) == Vector;
         });
}

const Expr *sizedObject(const Stmt *Node) {
  const std::optional<Call> Site = callOf(Node);
  return Site && Site->Object && Site->memberUse() == MemberUse::Size
             ? asWritten(Site->Object)
             : nullptr;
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

} // namespace clang::cudatidy
