#include "checks/analysis/kernel/ThreadDependence.h"
#include "checks/analysis/kernel/BlockRun.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/ExecutionSpace.h"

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
  // Some libraries have hundreds of instances of one kernel.
  constexpr unsigned MostInstances = 4;
  llvm::DenseMap<SourceLocation, unsigned> Instances;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (isKernel(Function) && !Function->isTemplated() &&
        Function->doesThisDeclarationHaveABody() &&
        TU.get<Sides>().isParsedFor(Side::Device, Function) &&
        ++Instances[Function->getLocation()] <= MostInstances)
      Kernels.push_back(Function);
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

namespace {
/// The names that each function tests to be a multiple of something. It reads
/// tokens, because an assertion may be compiled out.
class Remainders {
public:
  explicit Remainders(Unit &TU) : TU(TU) {}

  bool areTested(const FunctionDecl *Function, StringRef Name) {
    const auto [Known, IsNew] = Tested.try_emplace(Function);
    if (IsNew && Function)
      for (const RawToken &Token : bodyTokens(TU, Function))
        if (const RawToken *Next = &Token + 1;
            Next->is("%") || (Next->is(")") && Next[1].is("%")))
          Known->second.insert(Token.Text);
    return Known->second.contains(Name);
  }

private:
  Unit &TU;
  std::map<const FunctionDecl *, llvm::StringSet<>> Tested;
};
} // namespace

/// The parameters that may be whole numbers of warps or blocks by design.
static SmallVector<const ParmVarDecl *>
alignedParameters(const FunctionDecl *Kernel, Unit &TU) {
  SmallVector<const ParmVarDecl *> Found;
  Remainders &Taken = TU.get<Remainders>();
  for (const ParmVarDecl *Parameter : Kernel->parameters())
    if (Parameter->getType()->isIntegerType() &&
        (Taken.areTested(Kernel, nameOf(Parameter)) ||
         llvm::any_of(TU.get<Calls>().to(Kernel), [&](const Call *Start) {
           const Expr *Given =
               Start->argument(Parameter->getFunctionScopeIndex());
           return Given && Taken.areTested(TU.Code.function(Start->Node),
                                           nameOf(variableOf(Given)));
         })))
      Found.push_back(Parameter);
  return Found;
}

void ThreadDependence::follow(const FunctionDecl *Kernel,
                              const LaunchUse *Start, ThreadFacts &Into) {
  constexpr int64_t UsualBlock = 256;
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
  Setting.Aligned = alignedParameters(Kernel, TU);
  const int64_t Most = launchBoundOf(Kernel, TU).value_or(UsualBlock);
  Setting.Block = likelyBlock(Block, Most, false);
  if (!Setting.IsBlockKnown) {
    ThreadFacts Trial;
    BlockRun Probe(TU, Setting, Trial);
    Probe.run();
    Setting.Block = likelyBlock(Block, Most, Probe.usedRows());
  }
  BlockRun(TU, Setting, Into).run();
  // The last block is where the data runs out.
  Setting.IsLastBlock = Setting.Start && volumeOf(Setting.Grid) > 1;
  if (Setting.IsLastBlock)
    BlockRun(TU, Setting, Into).run();
}

const ThreadFacts &ThreadDependence::of(const FunctionDecl *Kernel) {
  constexpr size_t MostLaunches = 3;
  const auto [Entry, IsNew] = Known.try_emplace(Kernel);
  if (!IsNew)
    return Entry->second;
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
    if (Clarity == Best && Clearest.size() < MostLaunches &&
        (Best == 2 || llvm::none_of(Clearest, [&](const LaunchUse *Other) {
           return extentOf(Other->Block) == extentOf(Start.Block);
         })))
      Clearest.push_back(&Start);
  }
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
  if (llvm::is_contained(Kernels, Kernel) &&
      (featuresOf(Kernel) & HasDynamicMemory))
    follow(Kernel, &Start, Facts);
  return Facts.Dynamic;
}

} // namespace clang::cudatidy
