#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

constexpr std::array<int64_t, 3> BlockLimits{LargestBlock, LargestBlock, 64};
constexpr std::array<int64_t, 3> GridLimits{INT32_MAX, 65535, 65535};
/// More than this takes a call of cudaFuncSetAttribute.
constexpr int64_t PlainSharedLimit = 48L * 1024;

/// What is wrong with the sizes along each axis, or nothing.
std::string axisFault(const Extent &Sizes, ArrayRef<int64_t> Limits,
                      StringRef Whole, StringRef Parts) {
  for (const auto &[Axis, Size, Limit] : llvm::zip("xyz", Sizes, Limits)) {
    if (Size == 0)
      return formatv("the {0} has no {1}", Whole, Parts);
    if (Size > Limit)
      return formatv("the {0} has {1} {2} along {3}, but the limit is {4}",
                     Whole, *Size, Parts, Axis, Limit);
  }
  return {};
}

std::string blockFault(const Extent &Block, const FunctionDecl *Kernel,
                       const Unit &TU) {
  const std::optional<int64_t> Count = volumeOf(Block);
  if (Count > LargestBlock)
    return formatv("the block has {0} threads, but the limit is {1}", *Count,
                   LargestBlock);
  if (const auto Bound = launchBoundOf(Kernel, TU); Bound && Count > Bound)
    return formatv(
        "the block has {0} threads, but __launch_bounds__ allows {1}", *Count,
        *Bound);
  return axisFault(Block, BlockLimits, "block", "threads");
}

/// The size along x, as it was computed.
const Expr *widthIn(const Expr *Sizes, const Unit &TU) {
  Sizes = definingValue(Sizes, TU);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Sizes);
      Made && Made->getNumArgs() > 0)
    return definingValue(Made->getArg(0), TU);
  return Sizes;
}

/// Whether the block is a count divided by the grid's size and rounded up,
/// which is how the number of blocks is found.
bool isBlockCount(const Launch &Start, int64_t GridWidth, const Unit &TU) {
  const Expr *Width = widthIn(Start.Block, TU);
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

/// Whether the code compares the block's size, or what it is computed from,
/// with something. Its author then has its limit in mind.
bool isTested(const Stmt *Size, const Unit &TU, unsigned Depth = 0) {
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

/// The limit on shared memory belongs to the kernel, so whatever gets its
/// address, here or in another file, may raise it.
bool mayRaiseLimit(const FunctionDecl *Kernel, Unit &TU) {
  const FunctionDecl *Written = patternOf(Kernel);
  if (!Written->hasBody() ||
      (Kernel->isExternallyVisible() &&
       llvm::any_of(Written->redecls(), [&](const Decl *Each) {
         return !TU.Sources.isInMainFile(Each->getLocation());
       })))
    return true;
  llvm::SmallPtrSet<const RawToken *, 4> Plain;
  for (const FunctionDecl *Each : Written->redecls())
    Plain.insert(TU.Raw.at(Each->getLocation()));
  for (const Launch &Start : TU.get<Calls>().Launches)
    Plain.insert(
        TU.Raw.at(TU.Sources.getSpellingLoc(Start.Name->getExprLoc())));
  return llvm::any_of(
             allMentions(TU, Written),
             [&](const RawToken *Name) { return !Plain.contains(Name); }) ||
         llvm::any_of(TU.Code.references(Kernel), [&](const Expr *Use) {
           return llvm::none_of(
               TU.get<Calls>().to(Kernel),
               [&](const Call *Start) { return Start->Name == Use; });
         });
}

struct Diagnosis {
  std::string Problem;
  bool LooksSwapped = false;
  bool IsBlockCount = false;
  bool CannotRun = false;
  DynamicUse Unserved;
};

Diagnosis diagnose(const LaunchUse &Use, Unit &TU) {
  const Launch &Start = Use.Site;
  Diagnosis Found;
  if (!Start.Grid || !Start.Block)
    return Found;
  const Extent Grid = extentOf(Use.Grid);
  const Extent Block = extentOf(Use.Block);
  const auto Bytes =
      Use.SharedBytes ? Use.SharedBytes->constant() : std::nullopt;
  std::string Refusal = blockFault(Block, Start.Callee, TU);
  if (const auto Count = volumeOf(Grid);
      Count && *Count % WarpSize == 0 && volumeOf(Block) != 0 &&
      blockFault(Grid, Start.Callee, TU).empty()) {
    Found.CannotRun = !Refusal.empty();
    Found.IsBlockCount = isBlockCount(Start, *Grid[0], TU) &&
                         (Found.CannotRun || !isTested(Start.Block, TU));
    Found.LooksSwapped =
        Found.IsBlockCount
            ? !Refusal.empty() || volumeOf(Block).value_or(1) % WarpSize != 0
            : volumeOf(Block) > LargestBlock && Block[0] > LargestBlock;
  }
  if (Refusal.empty())
    Refusal = axisFault(Grid, GridLimits, "grid", "blocks");
  if (Refusal.empty() && Bytes > PlainSharedLimit &&
      !mayRaiseLimit(Start.Callee, TU))
    Refusal = formatv("{0} bytes of shared memory are more than the {1} that a "
                      "kernel gets without cudaFuncSetAttribute",
                      *Bytes, PlainSharedLimit);

  if (Found.LooksSwapped && Found.IsBlockCount) {
    Found.Problem =
        formatv("the grid and the block are swapped: {0} is a number of "
                "blocks, and {1} does not run when it exceeds {2}",
                TU.quote(Start.Block), quote(Start.Callee), LargestBlock);
  } else if (!Refusal.empty()) {
    if (!Use.IsGuarded)
      Found.Problem = Refusal + ", so " + quote(Start.Callee) + " does not run";
  } else if (Bytes) {
    const DynamicUse Needed = TU.get<ThreadDependence>().dynamicUseOf(Use);
    if (!Needed.Node || Needed.Bytes <= *Bytes)
      return Found;
    Found.Unserved = Needed;
    Found.Problem =
        *Bytes == 0
            ? formatv("{0} uses the extern __shared__ array {1}, but this "
                      "launch gives it no memory",
                      quote(Start.Callee), quote(Needed.Variable))
                  .str()
            : formatv("{0} uses at least {1} bytes of the extern __shared__ "
                      "array {2}, but this launch gives it {3}",
                      quote(Start.Callee), Needed.Bytes, quote(Needed.Variable),
                      *Bytes)
                  .str();
  }
  return Found;
}

Claim swapSizes(Unit &TU, const Launch &Start, bool IsCertain) {
  Editor Edits(TU, "swap the grid and the block");
  if (!IsCertain)
    Edits.guess();
  return Edits.swap(asWritten(Start.Grid), asWritten(Start.Block)).finish();
}

class LaunchConfigCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::DenseMap<const LaunchUse *, Diagnosis> Diagnoses;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Launches, [&](const LaunchUse &Use) {
           return !(Diagnoses[&Use] = diagnose(Use, TU)).Problem.empty();
         })) {
      const Diagnosis &Seen = Diagnoses[&Found.Seen];
      const Launch &Start = Found.Seen.Site;
      // A swap is wrong in the launch, whatever the callers pass.
      const Expr *Where =
          Seen.LooksSwapped && Seen.IsBlockCount ? Start.Node : Found.Where;
      Report &Entry = report(Where, Seen.Problem);
      if (Seen.Unserved.Node)
        Entry.note(Seen.Unserved.Node->getBeginLoc(),
                   "it is used here; the launch's third value is its size in "
                   "bytes");
      Entry.notes(traceCalls(TU, Found.Seen, Where).Notes);
      if (Seen.LooksSwapped && Where == Start.Node)
        Entry.fix(swapSizes(TU, Start, Seen.IsBlockCount && Seen.CannotRun));
    }
  }
};

} // namespace

extern const Rule LaunchConfig{
    "cuda-launch-config", Enabled::ByDefault, Fixes::Safe,
    "A launch has sizes with which its kernel cannot run.",
    make<LaunchConfigCheck>};

} // namespace clang::cudatidy
