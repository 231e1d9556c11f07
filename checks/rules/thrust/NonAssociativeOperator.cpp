#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {
namespace {

/// The operator with which an algorithm joins partial results, if it may have
/// one.
const Expr *combinerOf(const AlgorithmCall &Site) {
  if (Site.Row->Name == "inner_product")
    return Site.argument(4);
  return Site.has(Algorithm::Combines) ? Site.Arguments.back() : nullptr;
}

/// The `-`, `/` or `%` that is all a function object does.
StringRef operatorOf(QualType Functor, const Unit &TU) {
  const CXXRecordDecl *Class = Functor->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return "";
  // A class has operators of its own, as a finite field does.
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Instance && llvm::any_of(Instance->getTemplateArgs().asArray(),
                               [&](const TemplateArgument &Each) {
                                 const TagDecl *Own =
                                     Each.getKind() == TemplateArgument::Type
                                         ? Each.getAsType()->getAsTagDecl()
                                         : nullptr;
                                 return Own && TU.isUsers(Own->getLocation());
                               }))
    return "";
  if (!TU.isUsers(Class->getLocation()))
    return llvm::StringSwitch<StringRef>(nameOf(Class))
        .Case("minus", "-")
        .Case("divides", "/")
        .Case("modulus", "%")
        .Default("");
  const auto Operators =
      Class->lookup(TU.AST.DeclarationNames.getCXXOperatorName(OO_Call));
  const FunctionDecl *Method =
      Operators.isSingleResult() ? Operators.front()->getAsFunction() : nullptr;
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Method ? Method->getBody() : nullptr);
  const auto *Return = dyn_cast_or_null<ReturnStmt>(
      Body && Body->size() == 1 ? Body->body_front() : nullptr);
  const auto *Result = dyn_cast_or_null<BinaryOperator>(
      Return && Return->getRetValue() ? withoutCasts(Return->getRetValue())
                                      : nullptr);
  return Result && !Method->getReturnType()->isBooleanType() &&
                 llvm::is_contained({BO_Sub, BO_Div, BO_Rem},
                                    Result->getOpcode()) &&
                 isa_and_nonnull<ParmVarDecl>(variableOf(Result->getLHS())) &&
                 isa_and_nonnull<ParmVarDecl>(variableOf(Result->getRHS()))
             ? Result->getOpcodeStr()
             : "";
}

class NonAssociativeOperatorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All) {
      const Expr *Combiner = combinerOf(Site);
      const StringRef Operator =
          Combiner ? operatorOf(Combiner->getType(), TU) : "";
      if (!Operator.empty() && Site.side() == Side::Device)
        report(Combiner, formatv("{0} groups its operands in any order, and (a "
                                 "{1} b) {1} c is not a {1} (b {1} c)",
                                 Site.name(), Operator));
    }
  }
};

} // namespace

extern const Rule NonAssociativeOperator{
    "thrust-non-associative-operator", Enabled::ByDefault, Fixes::None,
    "A parallel reduction or scan subtracts or divides.",
    make<NonAssociativeOperatorCheck>};

} // namespace clang::cudatidy
