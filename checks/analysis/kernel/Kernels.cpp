#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/kernel/Trials.h"
#include "checks/analysis/kernel/launch/Alignment.h"
#include "checks/core/Limits.h"
#include "checks/core/Sides.h"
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

Kernels::Kernels(Unit &TU) : TU(TU) {
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (isKernel(Function) && !Function->isTemplated() &&
        Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        TU.get<Sides>().isParsedFor(Side::Device, Function) &&
        Launches.try_emplace(Function).second)
      Functions.push_back(Function);
  for (const LaunchUse &Start : TU.get<MemoryFacts>().Launches)
    if (const auto Known = Launches.find(Start.Site.Callee->getDefinition());
        Known != Launches.end())
      Known->second.push_back(&Start);
}

const Kernels::Entry *Kernels::entryOf(const FunctionDecl *Kernel) {
  // Some libraries have hundreds of instances of one long kernel.
  constexpr uint64_t WorkPerTemplate = 12'000'000;
  constexpr uint64_t WorkPerNode = 200;
  if (const auto Known = Entries.find(Kernel); Known != Entries.end())
    return &Known->second;
  if (!Launches.contains(Kernel))
    return nullptr;
  uint64_t &Done = Work[Kernel->getLocation()];
  if (Done > WorkPerTemplate) {
    TU.get<Limits>().note(Limit::Instances, Kernel, Kernel->getLocation());
    return nullptr;
  }
  const llvm::TimeTraceScope Timed("LowerKernel");
  Entry &Made = Entries[Kernel];
  Made.Code = kernel::lower(Kernel, TU);
  Done += WorkPerNode * Made.Code->Effort;
  kernel::Model &Model = Made.Code->Kernel;
  for (kernel::Input &Each : Model.Inputs)
    Each.IsAligned =
        Each.Given && Each.IsInteger &&
        Kernel->getParamDecl(Each.Given->Argument)
            ->getType()
            ->isIntegerType() &&
        kernel::isAligned(Kernel, Each.Given->Argument, Launches[Kernel], TU);
  Made.Bindings =
      kernel::bindAll(Model, Launches[Kernel], TU.get<MemoryFacts>(), Spare);
  return &Made;
}

/// A fixed amount of dynamic memory that can never do is the launch's mistake.
bool Kernels::isFaultOfLaunch(const KernelFault &Seen) {
  const LaunchUse *Start = Seen.launch();
  if (Seen.Is != FaultKind::OutOfBounds || !Start || !Start->SharedBytes ||
      Seen.Code->Kernel.Buffers[*Seen.Buffer].Is !=
          kernel::Buffer::Kind::Dynamic)
    return false;
  const std::optional<int64_t> Bytes = Start->SharedBytes->constant();
  return Bytes && dynamicUseOf(*Start).Bytes > *Bytes;
}

void Kernels::analyse() {
  if (std::exchange(IsAnalysed, true))
    return;
  for (const FunctionDecl *Kernel : Functions) {
    const llvm::TimeTraceScope Timed(
        "Kernel", [&] { return Kernel->getQualifiedNameAsString(); });
    const Entry *Known = entryOf(Kernel);
    if (!Known)
      continue;
    const kernel::Lowered &Code = *Known->Code;
    kernel::Verdict Found = kernel::judge(Code.Kernel, Known->Bindings);
    Work[Kernel->getLocation()] += Found.Work;
    if (Found.IsOverBudget || Code.IsCut)
      TU.get<Limits>().note(Limit::KernelSteps, Kernel, Kernel->getLocation());
    if (Found.Untried)
      TU.get<Limits>().note(Limit::KernelLaunches, Kernel,
                            Found.Untried->Node->getBeginLoc());
    for (kernel::Fault &Each : Found.All)
      if (KernelFault Made{std::move(Each), &Code}; !isFaultOfLaunch(Made))
        Faults.push_back(std::move(Made));
    for (const auto &[At, Does] : Found.Wraps)
      Wraps[Code.expressionAt(At)] |= Does;
  }
}

std::vector<const KernelFault *> Kernels::faults(ArrayRef<FaultKind> Kinds) {
  analyse();
  std::vector<const KernelFault *> Found;
  for (const KernelFault &Each : Faults)
    if (llvm::is_contained(Kinds, Each.Is))
      Found.push_back(&Each);
  return Found;
}

const llvm::DenseMap<const Expr *, bool> &Kernels::wraps() {
  analyse();
  return Wraps;
}

DynamicUse Kernels::dynamicUseOf(const LaunchUse &Start) {
  // This comes first, so that the budget is spent in the same order.
  analyse();
  const Entry *Known = entryOf(Start.Site.Callee->getDefinition());
  if (!Known ||
      llvm::none_of(Known->Code->Kernel.Buffers, [](const auto &Each) {
        return Each.Is == kernel::Buffer::Kind::Dynamic;
      }))
    return {};
  const kernel::Model &Model = Known->Code->Kernel;
  const auto [Use, Bytes] = kernel::dynamicNeedOf(
      Model, kernel::bind(Model, &Start, TU.get<MemoryFacts>(), Spare));
  if (!Use)
    return {};
  return {Known->Code->expressionAt(Use->At),
          "'" + Model.Buffers[Use->Buffer].Name + "'", Bytes};
}

} // namespace clang::cudatidy
