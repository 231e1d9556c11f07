#include "checks/core/Check.h"
#include "checks/cuda/calls/Sums.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/TypeNames.h"

namespace clang::cudatidy {
namespace {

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
      if (const QualType Sum = narrowSumOf(Site, TU);
          !Sum.isNull() &&
          (!Site.argument(Index) ||
           !narrows(sumType(Site, Index, TU.AST), Sum, TU.AST))) {
        reportOutput(TU, Site, Sum);
        continue;
      }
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

  void reportOutput(Unit &TU, const AlgorithmCall &Site, QualType Sum) {
    const QualType Kept = destinationOf(Site, TU).getUnqualifiedType();
    const int Index = Site.position(Operand::Init);
    const Expr *Init = Site.argument(Index);
    const int Output = Site.position(Operand::Output);
    Editor Edits(TU, "start from a value of the result's type");
    const std::string Type =
        Output < 0 ? Edits.type(Kept, Site.Node->getBeginLoc())
                   : typeNameIn(Edits, Kept, Site.Arguments[Output]);
    const std::string Cast = isValidAsciiIdentifier(Type)
                                 ? Type + "("
                                 : "static_cast<" + Type + ">(";
    if (Init)
      Edits.wrap(Init->getSourceRange(), Cast, ")");
    else if (Index >= 0)
      Edits.insertAfter(Site.Arguments.back()->getSourceRange(),
                        ", " + Cast + "0)");
    else
      Edits.decline(
          Site.Node->getBeginLoc(),
          "copy the values to the wider type first, and work on that");
    // A sum of flags may be meant to say whether any is set.
    if (Sum->isBooleanType() || (Output < 0 && !TU.Code.initialized(Site.Node)))
      Edits.guess();
    report(Init ? asWritten(Init) : Site.Node,
           formatv("{0} adds in '{1}', the type of {2}, so the sum can "
                   "overflow before it is stored as '{3}'",
                   Site.name(), TU.spell(Sum),
                   Init ? "its initial value" : "its input", TU.spell(Kept)))
        .fix(Edits.finish());
  }
};

} // namespace

extern const Rule NarrowInitValue{
    "thrust-narrow-init-value", Enabled::ByDefault, Fixes::Safe,
    "The initial value of a reduction or scan is narrower than its elements.",
    make<NarrowInitValueCheck>};

} // namespace clang::cudatidy
