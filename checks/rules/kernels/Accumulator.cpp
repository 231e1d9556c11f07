#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/uses/Accumulation.h"
#include "checks/cuda/values/Floats.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

/// FLT_MIN, DBL_MIN, or a call that gives one of them.
bool isLeastPositive(const Expr *Value, const Unit &TU) {
  const std::optional<llvm::APFloat> Number =
      Value ? floatConstantOf(Value, TU) : std::nullopt;
  return Number && Number->isSmallestNormalized() && !Number->isNegative();
}

Claim startLowest(Unit &TU, const Expr *Start) {
  Editor Edits(TU, "start from the lowest value");
  const std::optional<Call> Site = callOf(Start);
  const TokenSpan Written = TU.Raw.in(Start->getSourceRange());
  if (Site && isMathCall(*Site, {"min"}, TU))
    Edits.replace(Site->Name->getEndLoc(), "lowest");
  else if (Written && Written.First == Written.Last &&
           Written.First->isAnyOf({"FLT_MIN", "DBL_MIN"}))
    Edits.replace(Written.range(),
                  "-" + Written.text().take_front(3).str() + "_MAX");
  else
    Edits.decline(Start->getBeginLoc(), "the value is defined elsewhere");
  // The floor may be meant, to keep a divisor from zero.
  return Edits.guess().finish();
}

/// Whether a jump may pass a declaration, which then can have no initializer.
bool mayBeJumpedOver(const VarDecl *Variable, const FunctionDecl *Function,
                     const Unit &TU) {
  return llvm::any_of(TU.Code.statementsOf(Function), [&](const Stmt *Each) {
    return isa<GotoStmt>(Each) || (isa<SwitchStmt>(Each) &&
                                   TU.encloses(Each, Variable->getLocation()));
  });
}

/// Code that does not compile, or is switched off, may set a variable. This
/// reads the whole function, so it is asked last.
bool hasUnseenUse(const VarDecl *Variable, Unit &TU) {
  const ArrayRef<const Expr *> Uses = TU.Code.references(Variable);
  return mentionsIn(TU, Variable,
                    bodyTokens(TU, TU.Code.function(Uses.front())))
             .size() > Uses.size() + 1;
}

class AccumulatorCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const VarDecl *Variable : TU.Code.declared<VarDecl>()) {
      const ArrayRef<const Expr *> Uses = TU.Code.references(Variable);
      if (!Variable->isLocalVarDecl() || !Variable->hasLocalStorage() ||
          isSharedVariable(Variable) || Uses.empty() ||
          !runsOnlyOnDevice(TU.Code.function(Uses.front())))
        continue;
      inspectUnset(TU, Variable);
      inspectOverwritten(TU, Variable);
      if (isLeastPositive(Variable->getInit(), TU))
        if (const Expr *Step = signedMaximumIn(Variable, TU);
            Step && !hasUnseenUse(Variable, TU))
          reportFloor(TU, asWritten(Variable->getInit()))
              .note(Step->getBeginLoc(), "the maximum is taken here");
    }
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      if (const Expr *Start = Site.argument(Site.position(Operand::Init));
          Site.Row->Name == "reduce" && isLeastPositive(Start, TU) &&
          isMaximum(Site.Arguments.back()->getType(), TU) &&
          !thrustInstance(Site.Arguments[0]->getType(), "transform_iterator"))
        reportFloor(TU, asWritten(Start));
  }

  Report &reportFloor(Unit &TU, const Expr *Start) {
    return report(Start, TU.quote(Start) +
                             " is the least positive number, so this maximum "
                             "is wrong if no value is above zero")
        .fix(startLowest(TU, Start));
  }

  void inspectUnset(Unit &TU, const VarDecl *Sum) {
    const Expr *Step = additionToUnset(Sum, TU);
    if (!Step || hasUnseenUse(Sum, TU))
      return;
    Editor Edits(TU, "start from zero");
    if (mayBeJumpedOver(Sum, TU.Code.function(Step), TU))
      Edits.decline(Sum->getLocation(), "a jump may pass its declaration");
    Edits.insertAfter(Sum->getSourceRange(),
                      Sum->getType()->isScalarType() ? " = 0" : " = {}");
    report(Sum->getLocation(),
           quote(Sum) + " is added to before it has a value, so the sum is "
                        "arbitrary",
           TU.Code.function(Step))
        .note(Step->getBeginLoc(), "the first addition is here")
        .fix(Edits.finish());
  }

  void inspectOverwritten(Unit &TU, const VarDecl *Sum) {
    const auto [Store, Total] = overwrittenPartialSum(Sum, TU);
    if (!Store || hasUnseenUse(Sum, TU))
      return;
    Editor Edits(TU, "add to it");
    report(Store,
           formatv("each round of the loop overwrites {0}, so only a thread's "
                   "last term reaches the total",
                   quote(Sum)))
        .note(Total->getBeginLoc(), "the threads' sums are combined here")
        .fix(Edits.replace(Store->getOperatorLoc(), "+=").guess().finish());
  }
};

} // namespace

extern const Rule Accumulator{
    "cuda-accumulator", Enabled::ByDefault, Fixes::Safe,
    "A sum or maximum starts from a wrong value, or is overwritten.",
    make<AccumulatorCheck>};

} // namespace clang::cudatidy
