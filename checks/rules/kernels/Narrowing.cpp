#include "checks/core/Check.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/values/Floats.h"

namespace clang::cudatidy {
namespace {

/// Whether a kernel turns its integer back into a floating value at each use.
bool isUsedAsFloat(const ParmVarDecl *Parameter, const Unit &TU) {
  const ArrayRef<const Expr *> Uses = TU.Code.references(Parameter);
  return !Uses.empty() && llvm::all_of(Uses, [&](const Expr *Use) {
    const Stmt *Parent = TU.Code.parent(Use);
    while (isa_and_nonnull<ParenExpr, CastExpr, UnaryOperator>(Parent) &&
           !cast<Expr>(Parent)->getType()->isRealFloatingType())
      Parent = TU.Code.parent(Parent);
    return isa_and_nonnull<CastExpr>(Parent);
  });
}

/// Whether there is evidence that the fraction of an argument matters. A count
/// that is computed in floating point is meant to lose it.
bool losesFraction(const Expr *Argument, const FunctionDecl *Kernel,
                   unsigned Index, const Unit &TU) {
  if (!Argument->getType()->isRealFloatingType() || isWholeValued(Argument, TU))
    return false;
  const Expr *Origin = definingValue(Argument, TU);
  if (const auto *Sign = dyn_cast<UnaryOperator>(Origin))
    Origin = asWritten(Sign->getSubExpr());
  if (const FunctionDecl *Body = Kernel->getDefinition())
    return isa<FloatingLiteral>(Origin) ||
           isUsedAsFloat(Body->getParamDecl(Index), TU);
  return isa<FloatingLiteral>(Origin) || variableOf(Origin);
}

/// What a statement adds to the variable that Use names, or null.
const Expr *addedTo(const Expr *Use, const Unit &TU) {
  const auto *Store = dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Use));
  if (!Store || Store->getLHS() != Use)
    return nullptr;
  if (Store->getOpcode() == BO_AddAssign || Store->getOpcode() == BO_SubAssign)
    return Store->getRHS();
  const auto *Sum = dyn_cast<BinaryOperator>(asWritten(Store->getRHS()));
  return Store->getOpcode() == BO_Assign && Sum && Sum->isAdditiveOp() &&
                 (variableOf(Sum->getLHS()) == variableOf(Use) ||
                  variableOf(Sum->getRHS()) == variableOf(Use))
             ? Sum
             : nullptr;
}

bool repeatsInLifeOf(const VarDecl *Variable, const Stmt *Node,
                     const Unit &TU) {
  while (Node && !isLoop(Node))
    Node = TU.Code.parent(Node);
  return Node && !TU.encloses(Node, Variable->getLocation());
}

/// Whether a value leaves its function as a double.
bool isStoredWide(const Expr *Value, const Unit &TU) {
  const Stmt *Parent = TU.Code.parent(Value);
  if (const std::optional<Call> Site = callOf(Parent))
    return hasKind(BuiltinType::Double, Value) &&
           intrinsicOf(*Site, TU) == Intrinsic::Atomic;
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
  if (Binary && Binary->isAssignmentOp())
    return Binary->getRHS() == Value &&
           hasKind(BuiltinType::Double, Binary->getLHS()) &&
           !isa<DeclRefExpr>(asWritten(Binary->getLHS()));
  if (isa_and_nonnull<ParenExpr, ImplicitCastExpr, UnaryOperator>(Parent) ||
      (Binary && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())))
    return isStoredWide(cast<Expr>(Parent), TU);
  return isa_and_nonnull<ReturnStmt>(Parent) &&
         hasKind(BuiltinType::Double, Value);
}

class NarrowingCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const Launch &Start : TU.get<Calls>().Launches)
      inspectArguments(TU, Start);
    // The type that a template's caller picks for a sum is a choice.
    for (const VarDecl *Variable : TU.Code.declared<VarDecl>())
      if (Variable->isLocalVarDecl() &&
          Variable->getType()->isSpecificBuiltinType(BuiltinType::Float) &&
          !Variable->getType()->getAs<SubstTemplateTypeParmType>())
        inspectSum(TU, Variable);
  }

  void inspectArguments(Unit &TU, const Launch &Start) {
    for (const auto &[Argument, Parameter] :
         llvm::zip(Start.Arguments, Start.Callee->parameters()))
      if (const QualType Type = Parameter->getType();
          Type->isIntegerType() && !Type->isBooleanType() &&
          losesFraction(asWritten(Argument), Start.Callee,
                        Parameter->getFunctionScopeIndex(), TU))
        report(Argument,
               formatv("{0} loses its fraction, because {1} takes it as '{2}'",
                       TU.quote(Argument), quote(Start.Callee),
                       TU.spell(Type.getUnqualifiedType())))
            .note(Parameter->getLocation(), "the parameter is declared here");
  }

  void inspectSum(Unit &TU, const VarDecl *Sum) {
    const Expr *Data = nullptr;
    for (const Expr *Use : TU.Code.references(Sum)) {
      if (!Data && repeatsInLifeOf(Sum, Use, TU)) {
        Data = doubleDataIn(addedTo(Use, TU), TU);
      } else if (Data && isStoredWide(Use, TU) &&
                 !runsOnlyOnHost(TU.Code.function(Use))) {
        report(Sum->getLocation(),
               formatv("{0} sums doubles in single precision, but its result "
                       "is kept as a double",
                       quote(Sum)),
               TU.Code.function(Use))
            .note(Data->getBeginLoc(), TU.quote(Data) + " is a double")
            .note(Use->getBeginLoc(), "the sum is widened here, too late");
        return;
      }
    }
  }
};

} // namespace

extern const Rule Narrowing{"cuda-narrowing",
                            Enabled::ByDefault,
                            Fixes::None,
                            "A kernel's argument loses its fraction, or a sum "
                            "of doubles its precision.",
                            make<NarrowingCheck>,
                            Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
