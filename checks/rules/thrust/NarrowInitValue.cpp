#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

bool isNumber(QualType Type) {
  return !Type.isNull() && Type->isBuiltinType() && Type->isArithmeticType();
}

/// What a function object returns. One like `plus<>` returns what it is given.
QualType resultOf(const Expr *Functor, QualType Given, ASTContext &AST) {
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

/// The type of the partial results that the initial value at Init must hold.
QualType sumType(const AlgorithmCall &Site, int Init, ASTContext &AST) {
  const StringRef Name = Site.Row->Name;
  const bool ByKey = Name.ends_with("by_key");
  QualType Addend = valueTypeOf(Site.Arguments[ByKey ? 2 : 0]->getType());
  if (Name.starts_with("transform"))
    Addend = resultOf(Site.Arguments[Init - 1], Addend, AST);
  if (Name == "inner_product") {
    if (const QualType Second = valueTypeOf(Site.Arguments[2]->getType());
        narrows(Second, Addend, AST))
      Addend = Second;
    if (const Expr *Product = Site.argument(Init + 2))
      Addend = resultOf(Product, Addend, AST);
  }
  const Expr *Combine = Site.argument(Init + (ByKey ? 2 : 1));
  const QualType Sum = Combine ? resultOf(Combine, Addend, AST) : Addend;
  // Whole numbers stay whole, even if a functor carries them as floats.
  return isNumber(Addend) && isNumber(Sum) && Sum->isFloatingType() &&
                 !Addend->isFloatingType() &&
                 Site.Arguments[Init]->getType()->isIntegerType()
             ? Addend
             : Sum;
}

/// The type in which the caller keeps the result.
QualType destinationOf(const AlgorithmCall &Site, const Unit &TU) {
  if (const int Output = Site.position(Operand::Output); Output >= 0)
    return valueTypeOf(Site.Arguments[Output]->getType());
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

/// A decimal literal respelled in another type, or the empty string.
std::string literalAs(StringRef Text, QualType Type) {
  StringRef Digits = Text.rtrim("fFuUlL");
  if (Digits.empty() ||
      Digits.find_first_not_of("-.0123456789") != StringRef::npos)
    return "";
  std::string Real = (Digits + (Digits.contains('.') ? "" : ".0")).str();
  switch (Type->castAs<BuiltinType>()->getKind()) {
  case BuiltinType::Float:
    return Real + "f";
  case BuiltinType::Double:
    return Real;
  case BuiltinType::LongLong:
    return (Digits + "LL").str();
  case BuiltinType::ULongLong:
    return (Digits + "ULL").str();
  default:
    return "";
  }
}

/// Whether code would change its meaning along with the type of a value.
bool reliesOnType(const Expr *Value, const Unit &TU) {
  if (const VarDecl *Variable = TU.Code.initialized(Value))
    return Variable->getType()->getContainedAutoType() &&
           llvm::any_of(TU.Code.references(Variable),
                        [&](const Expr *Use) { return reliesOnType(Use, TU); });
  const Stmt *Parent = TU.Code.writtenParent(Value);
  if (isa_and_nonnull<ReturnStmt>(Parent))
    return TU.Code.function(Value)
               ->getDeclaredReturnType()
               ->getContainedAutoType() != nullptr;
  if (const std::optional<Call> Site = callOf(Parent))
    return Site->Callee->isVariadic() || isa<UnaryOperator>(Value) ||
           (Site->Callee->getPrimaryTemplate() &&
            TU.isUsers(Site->Callee->getLocation()));
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
  return isa_and_nonnull<BinaryOperator, UnaryOperator, ConditionalOperator>(
             Parent) &&
         !(Binary && (Binary->isAssignmentOp() || Binary->isComparisonOp())) &&
         reliesOnType(cast<Expr>(Parent), TU);
}

Claim widen(Unit &TU, const AlgorithmCall &Site, const Expr *Init,
            QualType Sum) {
  Editor Edits(TU, "start from a value of the elements' type");
  const std::string Type = typeNameIn(
      Edits, Sum, Site.Arguments[Site.Row->Name.ends_with("by_key") ? 2 : 0]);
  const bool IsLiteral =
      isa<IntegerLiteral, FloatingLiteral>(withoutCasts(Init));
  // A limit such as INT_MAX may have to change along with the type.
  if (!IsLiteral ||
      (Site.Node->getType()->isArithmeticType() && reliesOnType(Site.Node, TU)))
    Edits.guess();
  if (const std::string Literal =
          literalAs(TU.text(Init->getSourceRange()), Sum);
      !Literal.empty() && Type == TU.spell(Sum.getCanonicalType()))
    return Edits.replace(Init->getSourceRange(), Literal).finish();
  return Edits
      .wrap(Init->getSourceRange(),
            IsLiteral && isValidAsciiIdentifier(Type)
                ? Type + "("
                : "static_cast<" + Type + ">(",
            ")")
      .finish();
}

class NarrowInitValueCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All) {
      const int Index = Site.position(Operand::Init);
      if (!Site.argument(Index) || Site.isRejected() ||
          (Site.IsStd &&
           !isInThrust(Site.Arguments[0]->getType()->getAsCXXRecordDecl())))
        continue;
      const QualType Own = Site.argument(Index)->getType();
      const QualType Sum = sumType(Site, Index, TU.AST);
      if (!narrows(Sum, Own, TU.AST))
        continue;
      const bool Truncates = Sum->isFloatingType() && !Own->isFloatingType();
      if (const QualType Kept = destinationOf(Site, TU);
          !Truncates && isNumber(Kept) && !narrows(Kept, Own, TU.AST))
        continue;
      const Expr *Init = asWritten(Site.argument(Index));
      report(Init, formatv("the initial value {0} makes {1} compute in '{2}', "
                           "but the values are '{3}', so {4}",
                           TU.quote(Init), Site.name(),
                           TU.spell(Own.getUnqualifiedType()), TU.spell(Sum),
                           Truncates               ? "fractions are cut off"
                           : Sum->isFloatingType() ? "precision is lost"
                                                   : "the result can overflow"))
          .fix(widen(TU, Site, Init, Sum));
    }
  }
};

} // namespace

extern const Rule NarrowInitValue{
    "thrust-narrow-init-value", Enabled::ByDefault, Fixes::Safe,
    "The initial value of a reduction or scan is narrower than its elements.",
    make<NarrowInitValueCheck>};

} // namespace clang::cudatidy
