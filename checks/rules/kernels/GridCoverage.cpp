#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/kernel/launch/Alignment.h"
#include "checks/core/Check.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

/// How the number of blocks along an axis is written.
struct GridSize {
  const Expr *Value;
  /// Whether a variable on the way has other uses.
  bool IsShared = false;
  /// Whether Value is not about this axis, which then has one block.
  bool IsOfOtherAxis = false;
};

GridSize gridSizeOf(const Expr *Value, unsigned Axis, const Unit &TU) {
  GridSize Found{Value};
  for (const Expr *Last = nullptr; Last != Found.Value;) {
    Last = Found.Value;
    if (const ValueDecl *Name = variableOf(withoutCasts(Last)))
      Found.IsShared |=
          !constantOf(Last, TU) && TU.Code.references(Name).size() > 1;
    Found.Value = definingValue(Last, TU);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Found.Value);
        Made && Axis < Made->getNumArgs())
      Found.Value = Made->getArg(std::exchange(Axis, 0));
    else if (const std::optional<Call> Site = callOf(Found.Value);
             Site && Site->Arguments.size() == 1 &&
             !TU.isUsers(Site->Callee->getLocation()) &&
             Found.Value->getType()->isRealFloatingType())
      Found.Value = Site->Arguments[0];
  }
  Found.IsOfOtherAxis = Axis != 0;
  return Found;
}

const BinaryOperator *quotientIn(const Expr *Value) {
  const auto *Quotient = dyn_cast<BinaryOperator>(Value);
  return Quotient && Quotient->getOpcode() == BO_Div &&
                 Quotient->getType()->isIntegerType()
             ? Quotient
             : nullptr;
}

/// One that takes blocks away leaves them out on purpose.
bool isComputedFromCount(const Expr *Blocks) {
  const auto *Made = dyn_cast<BinaryOperator>(Blocks);
  return Made && Made->getOpcode() != BO_Sub;
}

/// Whether code computes what a division leaves over, or where that starts.
bool findsTail(const Stmt *Node, const BinaryOperator *Quotient,
               const Unit &TU) {
  const auto *Made = dyn_cast<BinaryOperator>(Node);
  const ValueDecl *Count = variableOf(Quotient->getLHS());
  if (!Made || !Count)
    return false;
  if (Made->getOpcode() == BO_Rem || Made->getOpcode() == BO_And)
    return variableOf(Made->getLHS()) == Count;
  auto IsQuotient = [&](const Expr *Factor, const Expr *Other) {
    const BinaryOperator *Again = quotientIn(definingValue(Factor, TU));
    return Again && variableOf(Again->getLHS()) == Count &&
           TU.quote(Other) == TU.quote(Again->getRHS());
  };
  return Made->getOpcode() == BO_Mul &&
         (IsQuotient(Made->getLHS(), Made->getRHS()) ||
          IsQuotient(Made->getRHS(), Made->getLHS()));
}

/// Whether the code shows that it has thought of a count with a remainder.
bool mindsRemainder(const KernelFault &Seen, const BinaryOperator *Quotient,
                    Unit &TU) {
  const kernel::Model &Kernel = Seen.Code->Kernel;
  const SmallVector<const Atom *> Sources = Kernel.sourcesOf(Seen.RestsOn);
  const FunctionDecl *Host = TU.Code.function(Seen.launch()->Node);

  return llvm::any_of(Kernel.Inputs,
                      [&](const kernel::Input &Each) {
                        return Each.Given &&
                               llvm::is_contained(Sources, Each.Is) &&
                               kernel::isCheckedMultiple(Seen.Code->Function,
                                                         Each.Given->Argument,
                                                         Seen.launch(), TU);
                      }) ||
         (Quotient && llvm::any_of(TU.Code.statementsOf(Host),
                                   [&](const Stmt *Node) {
                                     return findsTail(Node, Quotient, TU);
                                   })) ||
         // Another launch may take the rest, from an offset.
         (llvm::count_if(TU.get<Calls>().launchesOf(Seen.Code->Function),
                         [&](const Launch *Each) {
                           return TU.Code.function(Each->Node) == Host;
                         }) > 1 &&
          llvm::count_if(Kernel.Inputs, [&](const kernel::Input &Each) {
            return llvm::is_contained(Sources, Each.Is);
          }) > 1);
}

Claim roundUp(Unit &TU, const BinaryOperator *Quotient, bool IsDoubtful) {
  Editor Edits(TU, "round up");
  const Expr *Count = Quotient->getLHS()->IgnoreParenImpCasts();
  const auto *Inner = dyn_cast<BinaryOperator>(Count);
  const bool IsTight =
      !isa<ConditionalOperator>(Count) &&
      (!Inner || Inner->isAdditiveOp() || Inner->isMultiplicativeOp());

  if (IsDoubtful || (Inner && Inner->getOpcode() != BO_Mul))
    Edits.guess();
  return Edits
      .replace(Quotient->getLHS()->getSourceRange(),
               formatv("({0} + {1} - 1)",
                       Edits.keep(IsTight ? Count : Quotient->getLHS()),
                       Edits.text(Quotient->getRHS())))
      .finish();
}

class GridCoverageCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    Reported.clear();
    for (const KernelFault *Seen : TU.get<Kernels>().faults(
             {FaultKind::GridRoundsDown, FaultKind::GridTooSmall,
              FaultKind::GridTooLarge}))
      if (Seen->launch()->Site.Grid)
        reportGrid(TU, *Seen);
    for (const KernelFault *Seen :
         TU.get<Kernels>().faults({FaultKind::OddHalving}))
      report(
          Seen->statement(Seen->At)->getBeginLoc(),
          formatv("this reduction halves a block of {0} threads, which is no "
                  "power of two, so it drops elements of {1}",
                  Seen->Count, Seen->buffer()))
          .notes(Seen->trail(TU))
          .witness(*Seen);
  }
  void reportGrid(Unit &TU, const KernelFault &Seen);

  llvm::SmallPtrSet<const ValueDecl *, 4> Reported;
};

void GridCoverageCheck::reportGrid(Unit &TU, const KernelFault &Seen) {
  const Launch &Start = Seen.launch()->Site;
  const auto [Size, IsShared, IsOfOtherAxis] =
      gridSizeOf(Start.Grid, Seen.Axis, TU);
  const BinaryOperator *Quotient = IsOfOtherAxis ? nullptr : quotientIn(Size);
  const bool RoundsDown = Seen.Is == FaultKind::GridRoundsDown;
  // A grid that is simply written down may be meant as a short trial.
  if (RoundsDown ? mindsRemainder(Seen, Quotient, TU)
                 : Seen.Setting->Bound->Grid[Seen.Axis].constant() &&
                       !isComputedFromCount(computedValue(Size, TU)))
    return;
  // Several launches may use one grid.
  if (const ValueDecl *Grid = variableOf(withoutCasts(Start.Grid));
      Grid && !Quotient && !Reported.insert(Grid).second)
    return;
  const bool IsLarge = Seen.Is == FaultKind::GridTooLarge;
  Report &Entry = report(
      RoundsDown && Quotient ? Quotient : Start.Node,
      formatv(
          "{0}the grid {1} {2} indices along {3}, but {4} has work for {5}{6}",
          Seen.circumstances(), RoundsDown ? "is rounded down to" : "covers",
          Seen.Element, "xyz"[Seen.Axis], quote(Seen.Code->Function),
          IsLarge ? "only " : "", Seen.Count));
  Entry.note(Seen.node()->getBeginLoc(), "this test gives the kernel's range")
      .witness(Seen);
  // What else is sized by the grid may not expect another block.
  if (RoundsDown && Quotient)
    Entry.notes(Seen.trail(TU))
        .fix(roundUp(TU, Quotient, IsShared || !Seen.IsAllGuarded));
}

} // namespace

extern const Rule GridCoverage{
    "cuda-grid-coverage",
    Enabled::ByDefault,
    Fixes::Safe,
    "A grid or a block does not fit the work of its kernel.",
    make<GridCoverageCheck>,
    Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
