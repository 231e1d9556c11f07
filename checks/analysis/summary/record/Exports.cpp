// Decides what a unit tells the others.

#include "checks/analysis/kernel/Kernels.h"
#include "checks/analysis/kernel/Sharing.h"
#include "checks/analysis/summary/record/Recorder.h"
#include "checks/analysis/summary/replay/SharedHolders.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TimeProfiler.h"

namespace clang::cudatidy {

/// Whether another unit may call it, and not have its body.
static bool isOffered(const FunctionDecl *Function, Unit &TU) {
  const bool IsOnDevice = isKernel(Function);
  return Function->doesThisDeclarationHaveABody() && Function->getBody() &&
         Function->isExternallyVisible() && !Function->isInlined() &&
         !Function->isTemplated() && !Function->isMain() &&
         !Function->isInvalidDecl() && !Function->isVariadic() &&
         Function->getTemplateSpecializationKind() !=
             TSK_ImplicitInstantiation &&
         TU.Sources.isInMainFile(
             TU.Sources.getExpansionLoc(Function->getBody()->getBeginLoc())) &&
         (IsOnDevice || !runsOnlyOnDevice(Function)) &&
         TU.get<Sides>().isParsedFor(IsOnDevice ? Side::Device : Side::Host,
                                     Function);
}

static void addModels(ArrayRef<const FunctionDecl *> Launched, Unit &TU,
                      std::vector<Exported> &All) {
  // Models are most of what a unit with many kernels would export.
  int64_t NodesLeft = 20000;
  for (const FunctionDecl *Kernel : Launched)
    if (const Kernels::Entry *Known = TU.get<Kernels>().judged(Kernel);
        Known && !Known->Code->IsCut &&
        std::cmp_less_equal(Known->Code->Effort, NodesLeft)) {
      NodesLeft -= Known->Code->Effort;
      All.push_back(kernel::lend(*Known->Code, Known->Faulty, TU));
    }
}

std::vector<Exported> exportsOf(Unit &TU, bool WithFunctions,
                                std::string *Text) {
  constexpr size_t MostRegions = 256;
  const llvm::TimeTraceScope Timed("Summaries");
  Elsewhere &Others = TU.get<Elsewhere>();
  std::vector<Exported> All = exportSharedHolders(TU, Text);
  if (!WithFunctions)
    return All;

  llvm::append_range(All, TU.get<RuntimeApi>().exportWrappers());
  llvm::SetVector<const FunctionDecl *> Launched;
  for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
    if (!isOffered(Function, TU))
      continue;
    llvm::SetVector<unsigned> Asked;
    const llvm::SaveAndRestore Logged(Others.Log, &Asked);
    summary::Trial Run(TU, Function);
    const summary::Recorder Made(Run);
    if (Made.Does.Regions.size() > MostRegions)
      continue;
    TermPacker Out(Made.Terms);
    Out.put(Made.Nodes.Nodes, Made.Does);
    All.push_back(
        Made.Nodes.seal(Others.keyOf(Function), std::move(Out.Bytes)));
    All.back().Asks.assign(Asked.begin(), Asked.end());
    if (isKernel(Function))
      Launched.insert(Function);
    for (const FunctionDecl *Kernel : Made.Launched)
      if (Kernel->isDefined())
        Launched.insert(Kernel->getDefinition());
    if (Text)
      *Text += Function->getQualifiedNameAsString() + "\n" + spell(Made);
  }
  addModels(Launched.getArrayRef(), TU, All);
  return All;
}

} // namespace clang::cudatidy
