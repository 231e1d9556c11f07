#include "tool/driver/parse/KernelInstances.h"
#include "checks/core/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

void KernelInstances::HandleCXXImplicitFunctionInstantiation(
    FunctionDecl *Wanted) {
  // A fix must know whether a kernel has more instances than one.
  constexpr unsigned AlwaysMade = 2;
  const SourceManager &Sources = Instance.getSourceManager();
  auto &Queue = Instance.getSema().PendingInstantiations;
  if (!Wanted->hasAttr<CUDAGlobalAttr>() || Queue.empty() ||
      Queue.back().first != Wanted ||
      Wanted->getTemplateSpecializationKind() != TSK_ImplicitInstantiation ||
      Sources.isInSystemHeader(Wanted->getLocation()) ||
      Sources.isInSystemHeader(Queue.back().second) ||
      ++Templates[Wanted->getLocation()].Instances <= AlwaysMade)
    return;
  Queue.pop_back();
  Held.push_back(Wanted);
}

/// Only the user's code counts, which is the same at any depth of parsing.
bool KernelInstances::HandleTopLevelDecl(DeclGroupRef Made) {
  // Clang would miss the body of one whose argument is a lambda.
  for (; Excused != Held.size(); ++Excused)
    Instance.getSema().UndefinedButUsed.erase(
        Held[Excused]->getCanonicalDecl());
  if (Payer.isInvalid())
    return true;
  const SourceManager &Sources = Instance.getSourceManager();
  for (const Decl *Each : Made)
    if (const auto *Function = dyn_cast<FunctionDecl>(Each);
        Function && !Sources.isInSystemHeader(Function->getLocation()) &&
        !Sources.isInSystemHeader(Function->getPointOfInstantiation()))
      Templates[Payer].Nodes += nodesIn(Function->getBody()).size();
  return true;
}

void KernelInstances::HandleTranslationUnit(ASTContext &) { make(60'000); }

void KernelInstances::make(uint64_t NodesPerTemplate) {
  if (Held.empty())
    return;
  Sema &Clang = Instance.getSema();
  // The unit has ended, but a built-in is declared where it is first used.
  Scope Outermost(nullptr, Scope::DeclScope, Clang.getDiagnostics());
  Outermost.setEntity(Clang.Context.getTranslationUnitDecl());
  const llvm::SaveAndRestore Reopened(Clang.TUScope, &Outermost);
  Clang.DeclsToCheckForDeferredDiags.clear();
  // A kernel may launch another, which adds to the list.
  for (size_t Next = 0; Next != Held.size();) {
    FunctionDecl *Kernel = Held[Next++];
    if (Templates[Kernel->getLocation()].Nodes > NodesPerTemplate)
      continue;
    const llvm::SaveAndRestore Paying(Payer, Kernel->getLocation());
    Clang.InstantiateFunctionDefinition(Kernel->getPointOfInstantiation(),
                                        Kernel, /*Recursive=*/true);
  }
  Clang.emitDeferredDiags();
}

} // namespace clang::cudatidy
