#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/rewrite/Editor.h"
#include "checks/rules/kernels/launch/Growth.h"
#include "checks/rules/kernels/launch/Refusals.h"

namespace clang::cudatidy {
namespace {

struct Diagnosis {
  std::string Problem;
  bool LooksSwapped = false;
  bool IsBlockCount = false;
  bool CannotRun = false;
  DynamicUse Unserved;
};

void diagnoseSwap(const LaunchUse &Use, Unit &TU, Diagnosis &Found) {
  const Launch &Start = Use.Site;
  const Extent Grid = extentOf(Use.Grid);
  const Extent Block = extentOf(Use.Block);
  const std::optional<int64_t> Count = volumeOf(Grid);
  if (!Start.Block || !Count || *Count % WarpSize != 0 ||
      volumeOf(Block) == 0 || !blockFault(Grid, Start.Callee, TU).empty())
    return;
  Found.CannotRun = !blockFault(Block, Start.Callee, TU).empty();
  Found.IsBlockCount = isBlockCount(Start, *Grid[0], Found.CannotRun, TU);
  Found.LooksSwapped =
      Found.IsBlockCount
          ? Found.CannotRun || volumeOf(Block).value_or(1) % WarpSize != 0
          : volumeOf(Block) > LargestBlock && Block[0] > LargestBlock;
  if (Found.LooksSwapped && Found.IsBlockCount)
    Found.Problem =
        formatv("the grid and the block are swapped: {0} is a number of "
                "blocks, and {1} does not run when it exceeds {2}",
                TU.quote(Start.Block), quote(Start.Callee), LargestBlock);
}

void diagnoseDynamicMemory(const LaunchUse &Use, Unit &TU, Diagnosis &Found) {
  const Launch &Start = Use.Site;
  const auto Bytes =
      Use.SharedBytes ? Use.SharedBytes->constant() : std::nullopt;
  if (!Bytes)
    return;
  const DynamicUse Needed = TU.get<Kernels>().dynamicUseOf(Use);
  if (!Needed.Node || Needed.Bytes <= *Bytes)
    return;
  Found.Unserved = Needed;
  Found.Problem =
      *Bytes == 0
          ? formatv("{0} uses the extern __shared__ array {1}, but this "
                    "launch gives it no memory",
                    quote(Start.Callee), Needed.Variable)
                .str()
          : formatv("{0} uses at least {1} bytes of the extern __shared__ "
                    "array {2}, but this launch gives it {3}",
                    quote(Start.Callee), Needed.Bytes, Needed.Variable, *Bytes)
                .str();
}

Diagnosis diagnose(const LaunchUse &Use, Unit &TU) {
  const Launch &Start = Use.Site;
  Diagnosis Found;
  if (!Start.Config && (!Start.Grid || !Start.Block))
    return Found;
  diagnoseSwap(Use, TU, Found);
  std::string &Problem = Found.Problem;
  if (!Problem.empty())
    return Found;
  if (const std::string Refusal = refusalOf(Use, TU); !Refusal.empty()) {
    if (!Use.IsGuarded)
      Problem = Refusal + ", so " + quote(Start.Callee) + " does not run";
    return Found;
  }
  if (const std::optional<int64_t> Meant = intendedBlock(Use, TU))
    Problem = formatv("the grid is computed for blocks of {0} threads, but the "
                      "block's size is the whole count, and {1} does not run "
                      "when that exceeds {2}",
                      *Meant, quote(Start.Callee), LargestBlock);
  else
    diagnoseDynamicMemory(Use, TU, Found);
  return Found;
}

/// What goes wrong only for some data, as far as the options ask for it.
std::string riskOf(const LaunchUse &Use, Unit &TU) {
  std::string Risk;
  if (TU.setting("UnboundedLaunches") == "true")
    Risk = unboundedSize(Use, TU);
  return Risk.empty() && TU.setting("EmptyGrids") == "true" ? emptyGrid(Use, TU)
                                                            : Risk;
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
    llvm::SmallPtrSet<const Expr *, 4> Wrong;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Launches, [&](const LaunchUse &Use) {
           return !(Diagnoses[&Use] = diagnose(Use, TU)).Problem.empty();
         })) {
      const Diagnosis &Seen = Diagnoses[&Found.Seen];
      const Launch &Start = Found.Seen.Site;
      Wrong.insert(Start.Node);
      // A swap is wrong in the launch, whatever the callers pass.
      const Expr *Where =
          Seen.LooksSwapped && Seen.IsBlockCount ? Start.Node : Found.Where;
      Report &Entry = report(Where, Seen.Problem);
      if (Seen.Unserved.Node)
        Entry.note(
            Seen.Unserved.Node->getBeginLoc(),
            Start.Config
                ? "it is used here; dynamicSmemBytes is its size"
                : "it is used here; the launch's third value is its size in "
                  "bytes");
      Entry.notes(traceCalls(TU, Found.Seen, Where).Notes);
      if (Seen.LooksSwapped && Where == Start.Node)
        Entry.fix(swapSizes(TU, Start, Seen.IsBlockCount && Seen.CannotRun));
    }
    // Apart, or a risk in a helper would hide what one caller gets wrong.
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Launches, [&](const LaunchUse &Use) {
           return !Wrong.contains(Use.Node) && !riskOf(Use, TU).empty();
         }))
      report(Found.Where, riskOf(Found.Seen, TU))
          .notes(traceCalls(TU, Found.Seen, Found.Where).Notes);
  }
};

} // namespace

extern const Rule LaunchConfig{
    "cuda-launch-config",
    Enabled::ByDefault,
    Fixes::Safe,
    "A launch has sizes with which its kernel cannot run.",
    make<LaunchConfigCheck>,
    Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
