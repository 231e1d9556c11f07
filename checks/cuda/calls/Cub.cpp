#include "checks/cuda/calls/Cub.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

StringRef CubCall::family() const {
  return nameOf(cast<CXXMethodDecl>(Callee)->getParent());
}

std::string CubCall::name() const {
  return ("cub::" + family() + "::" + nameOf(Callee)).str();
}

StringRef CubCall::parameter(size_t Index) const {
  return Index < Callee->getNumParams() ? nameOf(Callee->getParamDecl(Index))
                                        : "";
}

bool CubCall::isDevicePointer(size_t Index) const {
  if (!parameter(Index).starts_with("d_"))
    return false;
  // A histogram of several channels takes a host array of device pointers.
  const ParmVarDecl *Declared = Callee->getParamDecl(Index);
  return Declared->getType()->isPointerType() &&
         !Declared->getOriginalType()->isArrayType() &&
         !nameOf(Callee).starts_with("MultiHistogram");
}

bool CubCall::isInput(size_t Index) const {
  return isDevicePointer(Index) && parameter(Index).ends_with("_in");
}

bool CubCall::isOutput(size_t Index) const {
  return isDevicePointer(Index) && parameter(Index).ends_with("_out");
}

int CubCall::lengthOf(size_t Index) const {
  // The others keep only some elements, or have segments that may leave gaps.
  const bool FillsOutput =
      llvm::is_contained({"DeviceScan", "DeviceRadixSort"}, family());
  if (family().starts_with("DeviceSegmented") ||
      !(isInput(Index) || (isOutput(Index) && FillsOutput)))
    return -1;
  for (const int Each : llvm::seq<int>(Arguments.size()))
    if (parameter(Each) == "num_items")
      return Each;
  return -1;
}

std::optional<CubCall> cubCallOf(const Call &Site) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (!Method || !Method->isStatic() || Site.isRejected() ||
      Site.Arguments.size() < 3 ||
      !nameOf(Method->getParent()).starts_with("Device") || !isInCub(Method) ||
      !Method->getParamDecl(0)->getType()->isVoidPointerType() ||
      !Method->getParamDecl(1)->getType()->isReferenceType())
    return std::nullopt;
  return CubCall{Site};
}

Collectives::Collectives(Unit &TU) {
  for (const CXXConstructExpr *Node : TU.Code.all<CXXConstructExpr>()) {
    const CXXConstructorDecl *Constructor = Node->getConstructor();
    const auto *Class =
        dyn_cast<ClassTemplateSpecializationDecl>(Constructor->getParent());
    const bool IsOfWarp = nameOf(Class).starts_with("Warp");
    if ((!IsOfWarp && !nameOf(Class).starts_with("Block")) || !isInCub(Class) ||
        Constructor->isCopyOrMoveConstructor())
      continue;
    Collective Made{Node, Class, IsOfWarp, {0, 1, 1}, nullptr};
    for (const auto &[Parameter, Given] :
         llvm::zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
                   Class->getTemplateArgs().asArray())) {
      // It is BLOCK_DIM_X in some releases, and BlockDimX in others.
      std::string Name = nameOf(Parameter).lower();
      llvm::erase(Name, '_');
      if (Name == "logicalwarpthreads")
        Name = "blockdimx";
      if (Given.getKind() == TemplateArgument::Integral &&
          llvm::is_contained({"blockdimx", "blockdimy", "blockdimz"}, Name))
        Made.Shape[Name.back() - 'x'] = Given.getAsIntegral().getExtValue();
    }
    if (Node->getNumArgs() == 1 && Node->getArg(0)->isLValue() &&
        nameOf(Node->getArg(0)->getType()->getAsCXXRecordDecl()) ==
            "TempStorage")
      Made.Storage = Node->getArg(0);
    if (Made.Shape[0] > 0)
      All.push_back(Made);
  }
}

} // namespace clang::cudatidy
