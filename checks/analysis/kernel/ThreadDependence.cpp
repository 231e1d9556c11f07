#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/analysis/kernel/Alignment.h"
#include "checks/analysis/kernel/BlockRun.h"
#include "checks/core/Limits.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "llvm/Support/TimeProfiler.h"

namespace clang::cudatidy {

Extent extentOf(const std::array<std::optional<Term>, 3> &Sizes) {
  Extent Found;
  for (const auto &[Size, Number] : llvm::zip(Sizes, Found))
    Number = Size ? Size->constant() : std::nullopt;
  return Found;
}

std::optional<int64_t> volumeOf(const Extent &Sizes) {
  int64_t Product = 1;
  for (const std::optional<int64_t> &Size : Sizes)
    if (!Size || llvm::MulOverflow(Product, *Size, Product))
      return std::nullopt;
  return Product;
}

ThreadDependence::ThreadDependence(Unit &TU) : TU(TU) {
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (isKernel(Function) && !Function->isTemplated() &&
        Function->doesThisDeclarationHaveABody() &&
        TU.get<Sides>().isParsedFor(Side::Device, Function))
      Kernels.insert(Function);
  for (const LaunchUse &Start : TU.get<MemoryFacts>().Launches)
    Launches[Start.Site.Callee->getDefinition()].push_back(&Start);
}

unsigned ThreadDependence::featuresOf(const FunctionDecl *Function) {
  Function = Function->getDefinition();
  if (!Function)
    return 0;
  if (const auto [Entry, IsNew] = Features.try_emplace(Function, 0); !IsNew)
    return Entry->second;
  unsigned Found = 0;
  for (const Stmt *Node : TU.Code.statementsOf(Function)) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node);
        Name && isSharedVariable(Name->getDecl())) {
      Found |= Cooperates;
      if (cast<VarDecl>(Name->getDecl())->hasExternalStorage())
        Found |= HasDynamicMemory;
    } else if (const std::optional<Call> Site = callOf(Node)) {
      if (llvm::is_contained({Intrinsic::Barrier, Intrinsic::MaskedWarp},
                             intrinsicOf(*Site, TU)))
        Found |= Cooperates;
      else if (TU.isUsers(Site->Callee->getLocation()))
        Found |= featuresOf(Site->Callee);
    }
  }
  return Features[Function] = Found;
}

/// Fills in what a launch leaves open with sizes that make whole warps.
static std::array<unsigned, 3> likelyBlock(const Extent &Given, int64_t Most,
                                           bool HasRows) {
  const int64_t Width = Given[0].value_or(
      HasRows || Given[1] > 1 ? std::min<int64_t>(WarpSize, Most) : Most);
  auto Rest = [&](int64_t Used) { return std::max<int64_t>(Most / Used, 1); };
  const int64_t Height =
      Given[1].value_or(HasRows ? Rest(Width * Given[2].value_or(1)) : 1);
  const int64_t Depth =
      Given[2].value_or(Given[0] && Given[1] ? Rest(Width * Height) : 1);
  return {static_cast<unsigned>(Width), static_cast<unsigned>(Height),
          static_cast<unsigned>(Depth)};
}

void ThreadDependence::follow(const FunctionDecl *Kernel,
                              const LaunchUse *Start, ThreadFacts &Into) {
  constexpr int64_t UsualBlock = 256;
  const llvm::TimeTraceScope Timed(
      "ThreadsOfKernel", [&] { return Kernel->getQualifiedNameAsString(); });
  Extent Block = Start ? extentOf(Start->Block) : Extent();
  // A launch that cannot run says nothing about the kernel.
  if (volumeOf(Block) > LargestBlock ||
      llvm::any_of(Block, [](const std::optional<int64_t> &Size) {
        return Size && (*Size < 1 || *Size > LargestBlock);
      }))
    Block = {};
  BlockSetting Setting{Kernel, Start ? extentOf(Start->Grid) : Extent()};
  Setting.IsBlockKnown = volumeOf(Block).has_value();
  // With a size missing, the arguments would be held against made-up ones.
  if (Setting.IsBlockKnown && volumeOf(Setting.Grid) > 0)
    Setting.Start = Start;
  const auto [Aligned, IsNew] = AlignedBounds.try_emplace(Kernel);
  if (IsNew)
    Aligned->second = alignedParameters(Kernel, Launches[Kernel], TU);
  Setting.Aligned = Aligned->second;
  const int64_t Most = launchBoundOf(Kernel, TU).value_or(UsualBlock);
  Setting.Block = likelyBlock(Block, Most, false);
  unsigned &Steps = StepsTaken[Kernel->getLocation()];
  if (!Setting.IsBlockKnown) {
    ThreadFacts Trial;
    BlockRun Probe(TU, Setting, Trial);
    Steps += Probe.run();
    Setting.Block = likelyBlock(Block, Most, Probe.usedRows());
  }
  Steps += BlockRun(TU, Setting, Into).run();
  // The last block is where the data runs out.
  Setting.IsLastBlock = Setting.Start && volumeOf(Setting.Grid) > 1;
  if (Setting.IsLastBlock)
    Steps += BlockRun(TU, Setting, Into).run();
}

/// Whether two launches have the same grid, and pass the same known numbers.
static bool runsAlike(const LaunchUse &Left, const LaunchUse &Right) {
  auto Known = [](const Reading &Given) {
    return Given.Number && !Given.Target ? Given.Number->constant()
                                         : std::nullopt;
  };
  return extentOf(Left.Grid) == extentOf(Right.Grid) &&
         Left.Members.empty() &&
         llvm::equal(llvm::map_range(Left.Arguments, Known),
                     llvm::map_range(Right.Arguments, Known));
}

const ThreadFacts &ThreadDependence::of(const FunctionDecl *Kernel) {
  constexpr size_t MostLaunches = 3;
  const auto [Entry, IsNew] = Known.try_emplace(Kernel);
  if (!IsNew)
    return Entry->second;
  // Some libraries have hundreds of instances of one long kernel.
  constexpr unsigned StepsPerTemplate = 400000;
  if (StepsTaken[Kernel->getLocation()] > StepsPerTemplate) {
    TU.get<Limits>().note(Limit::Instances, Kernel, Kernel->getLocation());
    return Entry->second;
  }
  // A launch in a helper is seen for each caller, and once with no caller.
  SmallVector<const LaunchUse *> Clearest;
  int Best = 0;
  for (const LaunchUse &Start : llvm::make_pointee_range(Launches[Kernel])) {
    const int Clarity = !volumeOf(extentOf(Start.Block))  ? 0
                        : !volumeOf(extentOf(Start.Grid)) ? 1
                                                          : 2;
    if (Clarity > Best)
      Clearest.clear();
    Best = std::max(Best, Clarity);
    if (Clarity == Best && Clearest.size() <= MostLaunches &&
        llvm::none_of(Clearest, [&](const LaunchUse *Other) {
          return extentOf(Other->Block) == extentOf(Start.Block) &&
                 (Best < 2 || runsAlike(*Other, Start));
        }))
      Clearest.push_back(&Start);
  }
  if (Clearest.size() > MostLaunches)
    TU.get<Limits>().note(Limit::KernelLaunches, Kernel,
                          Clearest.pop_back_val()->Node->getBeginLoc());
  if (Clearest.empty())
    Clearest.push_back(nullptr);
  for (const LaunchUse *Start : Clearest)
    follow(Kernel, Start, Entry->second);
  return Entry->second;
}

SmallVector<const ThreadFacts *> ThreadDependence::cooperating() {
  SmallVector<const ThreadFacts *> Found;
  for (const FunctionDecl *Kernel : Kernels)
    if (featuresOf(Kernel) & Cooperates)
      Found.push_back(&of(Kernel));
  return Found;
}

DynamicUse ThreadDependence::dynamicUseOf(const LaunchUse &Start) {
  const FunctionDecl *Kernel = Start.Site.Callee->getDefinition();
  ThreadFacts Facts;
  if (Kernel && Kernels.contains(Kernel) &&
      (featuresOf(Kernel) & HasDynamicMemory))
    follow(Kernel, &Start, Facts);
  return Facts.Dynamic;
}

} // namespace clang::cudatidy
