#include "checks/cuda/uses/Functors.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"

namespace clang::cudatidy {

const Expr *functorUnfitFor(Side Wanted, const AlgorithmCall &Site,
                            const Unit &TU) {
  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const QualType Type = Argument->getType();
    if (Site.isIterator(Index))
      continue;
    if (Type->isFunctionPointerType() || Type->isFunctionType()) {
      if (Wanted == Side::Device)
        return Argument;
      continue;
    }
    for (const NamedDecl *Each : membersNamed(
             Type, TU.AST.DeclarationNames.getCXXOperatorName(OO_Call)))
      if (Wanted == Side::Device ? runsOnlyOnHost(Each->getAsFunction())
                                 : runsOnlyOnDevice(Each->getAsFunction()))
        return Argument;
  }
  return nullptr;
}

} // namespace clang::cudatidy
