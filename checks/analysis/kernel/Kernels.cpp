#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/kernel/Sharing.h"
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

static const FunctionDecl *definitionOf(const FunctionDecl *Kernel) {
  const FunctionDecl *Body = Kernel->getDefinition();
  return Body ? Body : Kernel->getCanonicalDecl();
}

Kernels::Kernels(Unit &TU) : TU(TU) {
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>())
    if (isKernel(Function) && !Function->isTemplated() &&
        Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        TU.get<Sides>().isParsedFor(Side::Device, Function) &&
        Launches.try_emplace(Function).second)
      Functions.push_back(Function);
  for (const LaunchUse &Start : TU.get<MemoryFacts>().Launches) {
    const FunctionDecl *Kernel = definitionOf(Start.Site.Callee);
    if (!Kernel->isDefined() && patternOf(Kernel)->isDefined() &&
        Kernel->getTemplateSpecializationKind() == TSK_ImplicitInstantiation) {
      TU.get<Limits>().note(Limit::Instances, Kernel, Kernel->getLocation());
      continue;
    }
    if (!Kernel->isDefined())
      Borrowed.insert(Kernel);
    if (!Kernel->isDefined() || Launches.contains(Kernel))
      Launches[Kernel].push_back(&Start);
  }
}

bool Kernels::lower(const FunctionDecl *Kernel, Entry &Made) {
  // Some libraries have hundreds of instances of one long kernel.
  constexpr uint64_t WorkPerTemplate = 12'000'000;
  constexpr uint64_t WorkPerNode = 200;
  uint64_t &Done = Work[Kernel->getLocation()];
  if (Done > WorkPerTemplate) {
    TU.get<Limits>().note(Limit::Instances, Kernel, Kernel->getLocation());
    return false;
  }
  const llvm::TimeTraceScope Timed("LowerKernel");
  Made.Code = Borrowed.contains(Kernel)
                  ? kernel::borrow(Kernel, TU, Made.Faulty)
                  : kernel::lower(Kernel, TU);
  if (Made.Code)
    Done += WorkPerNode * Made.Code->Effort;
  return Made.Code != nullptr;
}

const Kernels::Entry *Kernels::entryOf(const FunctionDecl *Kernel) {
  Kernel = definitionOf(Kernel);
  if (const auto Known = Entries.find(Kernel); Known != Entries.end())
    return &Known->second;
  Entry Lowered;
  if (!Launches.contains(Kernel) || !lower(Kernel, Lowered))
    return nullptr;
  Entry &Made = Entries[Kernel] = std::move(Lowered);
  kernel::Model &Model = Made.Code->Kernel;
  for (kernel::Input &Each : Model.Inputs)
    Each.IsAligned |=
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

/// Whether a fault is one that the kernel's own unit has not judged.
static bool isNews(const KernelFault &Seen, uint64_t Faulty) {
  // Only that unit sees whether the code around the launch minds a remainder.
  return Seen.launch() && !(Faulty & kernel::bitsOf(Seen.Is)) &&
         !(Seen.Is == FaultKind::GridRoundsDown &&
           Seen.launch()->isElsewhere());
}

void Kernels::analyse() {
  if (std::exchange(IsAnalysed, true))
    return;
  for (const FunctionDecl *Kernel :
       llvm::concat<const FunctionDecl *const>(Functions, Borrowed)) {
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
    const bool IsBorrowed = Borrowed.contains(Kernel);
    for (kernel::Fault &Each : Found.All) {
      KernelFault Made{std::move(Each), &Code};
      if (!IsBorrowed)
        Entries[Kernel].Faulty |= kernel::bitsOf(Made.Is);
      if ((!IsBorrowed || isNews(Made, Known->Faulty)) &&
          !isFaultOfLaunch(Made))
        Faults.push_back(std::move(Made));
    }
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

const Kernels::Entry *Kernels::judged(const FunctionDecl *Kernel) {
  // This comes first, so that the budget is spent in the same order.
  analyse();
  return entryOf(Kernel);
}

DynamicUse Kernels::dynamicUseOf(const LaunchUse &Start) {
  const Entry *Known = judged(Start.Site.Callee);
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
