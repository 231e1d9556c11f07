#include "checks/cuda/calls/Sums.h"
#include "checks/cuda/types/Handles.h"

namespace clang::cudatidy {

bool isNumber(QualType Type) {
  return !Type.isNull() && Type->isBuiltinType() && Type->isArithmeticType();
}

/// What a function object returns. One like `plus<>` returns what it is given.
static QualType resultOfFunctor(const Expr *Functor, QualType Given,
                                ASTContext &AST) {
  const QualType Type = asWritten(Functor)->getType();
  const auto Operators =
      membersNamed(Type, AST.DeclarationNames.getCXXOperatorName(OO_Call));
  if (Operators.size() != 1 || !Operators.front()->getAsFunction())
    return {};
  const QualType Result =
      Operators.front()->getAsFunction()->getReturnType().getNonReferenceType();
  if (isNumber(Result))
    return Result.getCanonicalType().getUnqualifiedType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const bool IsTransparent =
      AST.getSourceManager().isInSystemHeader(Class->getLocation()) &&
      llvm::is_contained({"plus", "minus", "multiplies", "maximum", "minimum",
                          "negate", "square"},
                         nameOf(Class));
  return IsTransparent ? Given : QualType();
}

bool narrows(QualType From, QualType To, const ASTContext &AST) {
  if (!isNumber(From) || !isNumber(To))
    return false;
  return From->isFloatingType() != To->isFloatingType()
             ? From->isFloatingType()
             : AST.getTypeSize(From) > AST.getTypeSize(To);
}

QualType sumType(const AlgorithmCall &Site, int Init, ASTContext &AST) {
  const StringRef Name = Site.Row->Name;
  const bool ByKey = Name.ends_with("by_key");
  QualType Addend = valueTypeOf(Site.Arguments[ByKey ? 2 : 0]->getType());
  if (Name.starts_with("transform"))
    Addend = resultOfFunctor(Site.Arguments[Init - 1], Addend, AST);
  if (Name == "inner_product") {
    if (const QualType Second = valueTypeOf(Site.Arguments[2]->getType());
        narrows(Second, Addend, AST))
      Addend = Second;
    if (const Expr *Product = Site.argument(Init + 2))
      Addend = resultOfFunctor(Product, Addend, AST);
  }
  const Expr *Combine = Site.argument(Init + (ByKey ? 2 : 1));
  const QualType Sum = Combine ? resultOfFunctor(Combine, Addend, AST) : Addend;
  // Whole numbers stay whole, even if a functor carries them as floats.
  return isNumber(Addend) && isNumber(Sum) && Sum->isFloatingType() &&
                 !Addend->isFloatingType() &&
                 Site.Arguments[Init]->getType()->isIntegerType()
             ? Addend
             : Sum;
}

QualType destinationOf(const AlgorithmCall &Site, const Unit &TU) {
  if (const int Output = Site.position(Operand::Output); Output >= 0)
    return valueTypeOf(Site.Arguments[Output]->getType());
  if (Site.Row->Name == "reduce_by_key")
    return valueTypeOf(Site.Arguments[Site.Form.size() - 1]->getType());
  if (isa_and_nonnull<ReturnStmt>(TU.Code.writtenParent(Site.Node)) &&
      !TU.Code.function(Site.Node)
           ->getDeclaredReturnType()
           ->getContainedAutoType())
    return TU.Code.function(Site.Node)->getReturnType();
  const VarDecl *Variable = TU.Code.initialized(Site.Node);
  return Variable && !Variable->getType()->getContainedAutoType()
             ? Variable->getType()
             : QualType();
}

QualType narrowSumOf(const AlgorithmCall &Site, const Unit &TU) {
  // A function object may have another type, and another operation.
  if (!Site.has(Algorithm::Combines) || Site.IsStd || Site.isRejected() ||
      Site.Row->Name.starts_with("transform") ||
      Site.Arguments.size() > Site.Form.size())
    return {};
  const Expr *Init = Site.argument(Site.position(Operand::Init));
  const QualType Sum =
      Init ? Init->getType().getUnqualifiedType()
           : valueTypeOf(
                 Site.Arguments[Site.Row->Name.ends_with("by_key") ? 2 : 0]
                     ->getType());
  const QualType Kept = destinationOf(Site, TU);
  if (!isNumber(Sum) || !isNumber(Kept) || !Sum->isIntegerType() ||
      !Kept->isIntegerType() ||
      TU.AST.getIntWidth(Sum) >= TU.AST.getIntWidth(Kept))
    return {};
  // A total often goes into a size_t that is not meant to be filled, and
  // generic code keeps offsets in an iterator's difference type.
  const auto *Input =
      dyn_cast_or_null<ParmVarDecl>(variableOf(Site.Arguments[0]));
  const bool MayHaveSpareBits =
      Site.Node->getType()->isArithmeticType() ||
      (Input && Input->getType()->getAs<SubstTemplateTypeParmType>());
  return MayHaveSpareBits && !TU.AST.isPromotableIntegerType(Sum) ? QualType()
                                                                  : Sum;
}

} // namespace clang::cudatidy
