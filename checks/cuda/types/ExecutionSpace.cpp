#include "checks/cuda/types/ExecutionSpace.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

/// Clang also adds these attributes by itself, to lambdas and constexpr code.
template <typename Attribute> static bool isMarked(const Decl *Declaration) {
  return llvm::any_of(Declaration->specific_attrs<Attribute>(),
                      [](const Attr *Each) { return !Each->isImplicit(); });
}

static const FunctionDecl *decidingFunction(const FunctionDecl *Function) {
  while (Function && isLambdaCallOperator(Function) &&
         !isMarked<CUDADeviceAttr>(Function) &&
         !isMarked<CUDAHostAttr>(Function))
    Function =
        dyn_cast_or_null<FunctionDecl>(Function->getParentFunctionOrMethod());
  return Function;
}

bool isKernel(const FunctionDecl *Function) {
  return Function && Function->hasAttr<CUDAGlobalAttr>();
}

bool runsOnlyOnDevice(const FunctionDecl *Function) {
  Function = decidingFunction(Function);
  return isKernel(Function) ||
         (Function && isMarked<CUDADeviceAttr>(Function) &&
          !isMarked<CUDAHostAttr>(Function));
}

bool runsOnlyOnHost(const FunctionDecl *Function) {
  Function = decidingFunction(Function);
  return !Function ||
         (!isKernel(Function) && !isMarked<CUDADeviceAttr>(Function));
}

bool isManagedVariable(const ValueDecl *Variable) {
  return Variable &&
         llvm::any_of(Variable->specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *Each) {
                        return Each->getAnnotation() == "cuda-tidy.managed";
                      });
}

bool isDeviceVariable(const ValueDecl *Variable) {
  return isa_and_nonnull<VarDecl>(Variable) && !isManagedVariable(Variable) &&
         (isMarked<CUDADeviceAttr>(Variable) ||
          isMarked<CUDAConstantAttr>(Variable));
}

} // namespace clang::cudatidy
