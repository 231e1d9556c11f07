#include "checks/rules/kernels/launch/Growth.h"
#include "checks/cuda/values/ByteSize.h"
#include "checks/cuda/values/Floats.h"
#include "checks/rules/kernels/launch/Refusals.h"
#include "llvm/ADT/SetOperations.h"

namespace clang::cudatidy {

/// The size along an axis as it was computed, or null.
static const Expr *sizeAlong(unsigned Axis, const Expr *Sizes, const Unit &TU) {
  if (!Sizes)
    return nullptr;
  Sizes = definingValue(Sizes, TU);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Sizes);
      Made && Made->getNumArgs() > Axis)
    return definingValue(Made->getArg(Axis), TU);
  return Axis == 0 ? Sizes : nullptr;
}

/// Whether the code compares a size, or what it is computed from,
/// with something. Its author then has its limit in mind.
static bool isTested(const Stmt *Size, const Unit &TU, unsigned Depth = 0) {
  constexpr unsigned Deepest = 12;
  if (!Size || Depth > Deepest)
    return false;
  const auto *Name = dyn_cast<DeclRefExpr>(Size);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable)
    return llvm::any_of(Size->children(), [&](const Stmt *Child) {
      return isTested(Child, TU, Depth + 1);
    });
  return !constantOf(Name, TU) &&
         (isTested(Variable->getInit(), TU, Depth + 1) ||
          llvm::any_of(TU.Code.references(Variable), [&](const Expr *Use) {
            const Stmt *Parent = TU.Code.writtenParent(Use);
            if (isa_and_nonnull<MemberExpr>(Parent))
              Parent = TU.Code.writtenParent(Parent);
            const auto *Test = dyn_cast_or_null<BinaryOperator>(Parent);
            return Test && Test->isRelationalOp() &&
                   !isa_and_nonnull<ForStmt>(TU.Code.parent(Test)) &&
                   constantOf(Test->getLHS(), TU).value_or(WarpSize) >=
                       WarpSize &&
                   constantOf(Test->getRHS(), TU).value_or(WarpSize) >=
                       WarpSize;
          }));
}

bool isBlockCount(const Launch &Start, int64_t GridWidth, bool CannotRun,
                  const Unit &TU) {
  const Expr *Width = sizeAlong(0, Start.Block, TU);
  if (!Width || (!CannotRun && isTested(Start.Block, TU)))
    return false;
  if (const auto *Sum = dyn_cast<BinaryOperator>(Width);
      Sum && Sum->getOpcode() == BO_Add && constantOf(Sum->getRHS(), TU) == 1)
    Width = withoutCasts(Sum->getLHS());
  else if (const auto *Exact = dyn_cast<BinaryOperator>(Width);
           Exact && !isa<BinaryOperator>(withoutCasts(Exact->getLHS())))
    return false;
  const auto *Quotient = dyn_cast<BinaryOperator>(computedValue(Width, TU));
  if (!Quotient || Quotient->getOpcode() != BO_Div)
    return false;
  const Expr *Divisor = withoutCasts(Quotient->getRHS());
  if (const auto *Parameter =
          dyn_cast_or_null<ParmVarDecl>(variableOf(Divisor)))
    if (const std::optional<Call> Helper = callOf(Width))
      Divisor = Helper->argument(Parameter->getFunctionScopeIndex());
  if (!Divisor)
    return false;
  const auto *Member = dyn_cast<MemberExpr>(withoutCasts(Divisor));
  return constantOf(Divisor, TU) == GridWidth ||
         (Member && variableOf(Start.Grid) &&
          variableOf(Member->getBase()) == variableOf(Start.Grid));
}

/// The constant by which a grid divides a count and rounds up, or zero.
static int64_t divisorOf(const Term &Grid, const Term &Count) {
  const Operation *Quotient = (Grid - Grid.fixedPart()).operation();
  if (!Quotient || Quotient->Is != BO_Div)
    return 0;
  const int64_t Divisor = Quotient->Right.constant().value_or(0);
  const Term Added = Quotient->Left - Count + Term(Grid.fixedPart()) * Divisor;
  return Added == Term(Divisor) - 1 || Added == Divisor ? Divisor : 0;
}

/// The same by its spelling, for what has no term, such as `ceil(n / 256.0)`.
static int64_t divisorOf(const Expr *Grid, const Expr *Count, const Unit &TU) {
  const ValueDecl *Named = Count ? variableOf(Count) : nullptr;
  if (!Grid || !Named ||
      (isa<VarDecl>(Named) && !isOnlyRead(cast<VarDecl>(Named), TU)))
    return 0;
  bool RoundsUp = false;
  auto WithoutRounding = [&](const Expr *Value) {
    Value = definingValue(Value, TU);
    if (const std::optional<Call> Site = callOf(Value);
        Site && isMathCall(*Site, {"ceil"}, TU) && Site->argument(0)) {
      RoundsUp = true;
      return definingValue(Site->argument(0), TU);
    }
    for (const BinaryOperator *Sum = nullptr;
         (Sum = dyn_cast<BinaryOperator>(Value)) && Sum->isAdditiveOp() &&
         constantOf(Sum->getRHS(), TU);
         Value = definingValue(Sum->getLHS(), TU))
      RoundsUp |= Sum->getOpcode() == BO_Add;
    return Value;
  };
  const auto *Quotient = dyn_cast<BinaryOperator>(WithoutRounding(Grid));
  if (!Quotient || Quotient->getOpcode() != BO_Div)
    return 0;
  const Expr *Dividend = WithoutRounding(Quotient->getLHS());
  if (!RoundsUp || variableOf(Dividend) != Named ||
      TU.quote(Dividend) != TU.quote(Count))
    return 0;
  llvm::APSInt Divisor(64, false);
  bool IsExact = false;
  if (const auto Number = floatConstantOf(Quotient->getRHS(), TU))
    Number->convertToInteger(Divisor, llvm::RoundingMode::TowardZero, &IsExact);
  return IsExact ? Divisor.getExtValue()
                 : constantOf(Quotient->getRHS(), TU).value_or(0);
}

std::optional<int64_t> intendedBlock(const LaunchUse &Use, const Unit &TU) {
  const std::optional<Term> &Count = Use.Block[0];
  if (!Count || !Use.Grid[0] || Use.Path.valuesOf(*Count).High <= LargestBlock)
    return std::nullopt;
  int64_t Divisor = divisorOf(*Use.Grid[0], *Count);
  if (Divisor == 0)
    Divisor = divisorOf(sizeAlong(0, Use.Site.Grid, TU),
                        sizeAlong(0, Use.Site.Block, TU), TU);
  // Any other grid may share out the rows of a square.
  return Divisor > 0 && Divisor <= LargestBlock && Divisor % WarpSize == 0 &&
                 !isTested(Use.Site.Block, TU)
             ? std::optional(Divisor)
             : std::nullopt;
}

/// Whether a size is plain arithmetic on numbers from elsewhere. The result of
/// a call or of a branch may have been clamped, which its term does not show.
static bool isPlainData(const Expr *Size, const Unit &TU, unsigned Depth = 0) {
  constexpr unsigned Deepest = 12;
  if (!Size || Depth > Deepest)
    return false;
  Size = computedValue(Size, TU);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Size))
    return isPlainData(Binary->getLHS(), TU, Depth + 1) &&
           isPlainData(Binary->getRHS(), TU, Depth + 1);
  // A test for null clamps nothing.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Size))
    return asWritten(Choice->getCond())->getType()->isPointerType() &&
           isPlainData(Choice->getTrueExpr(), TU, Depth + 1);
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Size)))
    return isOnlyRead(Variable, TU);
  // A library's struct, such as cudaDeviceProp, describes the machine.
  if (const auto *Member = dyn_cast<MemberExpr>(Size))
    return TU.isUsers(Member->getMemberDecl()->getLocation());
  return constantOf(Size, TU) || subscriptOf(Size).Base || sizedObject(Size);
}

/// Whether two numbers have an unknown in common.
static bool isRelated(const Term &Left, const Term &Right) {
  SmallVector<const Term *> Pending;
  std::array<llvm::SmallPtrSet<const Atom *, 8>, 2> Seen;
  for (const auto &[Number, Own] : llvm::zip(std::array{&Left, &Right}, Seen))
    for (Pending = {Number}; !Pending.empty();)
      for (const Term::Addend &Each : Pending.pop_back_val()->addends())
        if (Own.insert(Each.Of).second && Each.Of->Of)
          Pending.append({&Each.Of->Of->Left, &Each.Of->Of->Right});
  return llvm::set_intersects(Seen[0], Seen[1]);
}

/// Whether the run starts in a helper whose callers are all followed too.
static bool lacksCallers(const LaunchUse &Use, Unit &TU) {
  const Stmt *Outermost = Use.Node;
  for (const Activation *Each = Use.Context; Each; Each = Each->Caller)
    Outermost = Each->Site;
  const FunctionDecl *Root = TU.Code.function(Outermost);
  return Root && !TU.get<Calls>().to(Root).empty() &&
         (!Root->isExternallyVisible() ||
          !TU.Code.declared<FunctionDecl>("main").empty());
}

static bool mayExceed(const Term &Size, int64_t Limit,
                      const PathCondition &Path) {
  // A count of tiles needs data of a size that few programs meet.
  const bool IsScaledDown =
      llvm::all_of(Size.addends(), [](const Term::Addend &Each) {
        const Operation *Made = Each.Of->Of;
        return Made && (Made->Is == BO_Div || Made->Is == BO_Shr);
      });
  auto Bounds = [&](const PathCondition::Fact *Known) {
    return Known->That != PathCondition::Fact::Says::NotZero &&
           llvm::any_of(Known->About.addends(), [&](const Term::Addend &Each) {
             return (Each.Multiple < 0 ||
                     Known->That == PathCondition::Fact::Says::Zero) &&
                    (!Each.Of->Of || Each.Of->Of->Is != BO_Rem) &&
                    isRelated(Term::of(Each.Of), Size);
           });
  };
  return !IsScaledDown && Path.valuesOf(Size).High > Limit &&
         llvm::none_of(Path.facts(), Bounds);
}

std::string unboundedSize(const LaunchUse &Use, Unit &TU) {
  const Launch &Start = Use.Site;
  if (lacksCallers(Use, TU))
    return {};
  auto Judge = [&](const Expr *Sizes, unsigned Axis, const Term &Size,
                   int64_t Limit, StringRef What) -> std::string {
    const Expr *Written = sizeAlong(Axis, Sizes, TU);
    if (!mayExceed(Size, Limit, Use.Path) || !isPlainData(Written, TU) ||
        isTested(Written, TU))
      return {};
    return formatv("nothing bounds {0}, the {1} along {2}, and {3} does not "
                   "run when it exceeds {4}",
                   TU.quote(Written), What, "xyz"[Axis], quote(Start.Callee),
                   Limit);
  };
  std::string Found;
  for (const auto &[Axis, Size] : llvm::enumerate(Use.Block))
    // A block size that the kernel is not given too is a setting, and no count.
    if (Found.empty() && Size &&
        llvm::any_of(Use.Arguments, [&](const Reading &Given) {
          return !Given.Target && Given.Number == Size;
        }))
      Found = Judge(
          Start.Block, Axis, *Size,
          std::min(BlockLimits[Axis],
                   launchBoundOf(Start.Callee, TU).value_or(LargestBlock)),
          "block's size");
  for (const unsigned Axis : {1, 2})
    if (const std::optional<Term> &Size = Use.Grid[Axis]; Found.empty() && Size)
      Found = Judge(Start.Grid, Axis, *Size, GridLimits[Axis], "grid's size");
  return Found;
}

/// The value of a number when all of its unknowns are zero.
static std::optional<int64_t> valueForNoData(const Term &Number,
                                             unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  Term Sum = Number.fixedPart();
  for (const auto &[Of, Multiple] : Number.addends()) {
    if (!Of->Of)
      continue;
    if (Depth > Deepest)
      return std::nullopt;
    const auto Left = valueForNoData(Of->Of->Left, Depth + 1);
    const auto Right = valueForNoData(Of->Of->Right, Depth + 1);
    // Nothing is to be shared out, whatever the size of a block.
    if (Of->Of->Is == BO_Div && Right == 0 && Left <= 0)
      continue;
    const auto Result =
        Left && Right ? fold(Of->Of->Is, *Left, *Right) : std::nullopt;
    if (!Result)
      return std::nullopt;
    Sum = Sum + Term(*Result) * Multiple;
  }
  return Sum.constant();
}

std::string emptyGrid(const LaunchUse &Use, Unit &TU) {
  if (lacksCallers(Use, TU))
    return {};
  for (const auto &[Axis, Size] : llvm::enumerate(Use.Grid)) {
    const Expr *Written = sizeAlong(Axis, Use.Site.Grid, TU);
    if (Size && valueForNoData(*Size) == 0 && Size->values().Low <= 0 &&
        isPlainData(Written, TU) &&
        llvm::none_of(Use.Path.facts(), [&](const PathCondition::Fact *Known) {
          return isRelated(Known->About, *Size);
        }))
      return formatv("{0} is zero when there is no data, and a launch with an "
                     "empty grid fails",
                     TU.quote(Written));
  }
  return {};
}

} // namespace clang::cudatidy
