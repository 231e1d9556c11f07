#include "checks/cuda/libraries/Rows.h"
#include "checks/core/Syntax.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

StringRef documentedName(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_v2"})
    Name.consume_back(Suffix);
  return Name;
}

const ApiFunction *libraryRowOf(const FunctionDecl *Function) {
  static const llvm::StringMap<ApiFunction> ByName = [] {
    llvm::StringMap<ApiFunction> Map;
    for (const auto &[Of, Rows] : {std::pair(Library::C, cLibraryRows()),
                                   {Library::Runtime, runtimeRows()},
                                   {Library::Driver, driverRows()},
                                   {Library::Thrust, thrustRows()},
                                   {Library::Cublas, cublasRows()},
                                   {Library::Cufft, cufftRows()},
                                   {Library::Curand, curandRows()}})
      for (const ApiFunction &Row : Rows) {
        assert(!Map.contains(Row.Name) && "a function has one row");
        Map.try_emplace(Row.Name, Row).first->second.Of = Of;
      }
    return Map;
  }();
  const auto Row = ByName.find(documentedName(Function));
  const SourceLocation Declared = Function->getFirstDecl()->getLocation();
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  if (Row == ByName.end() || isa<CXXMethodDecl>(Function) ||
      (Declared.isValid() && !Sources.isInSystemHeader(Declared)))
    return nullptr;
  // The first API of cuBLAS has the same names, and no handle.
  if (Row->second.Of == Library::Cublas &&
      Row->second.position(Role::Context) == 0 &&
      (Function->param_empty() ||
       !Function->getParamDecl(0)->getType()->isPointerType()))
    return nullptr;
  if (Row->second.Of == Library::Thrust)
    return isInThrust(Function) ? &Row->second : nullptr;
  const DeclContext *Scope = Function->getDeclContext()->getRedeclContext();
  return Scope->isTranslationUnit() || isInStd(Function) ? &Row->second
                                                         : nullptr;
}

} // namespace clang::cudatidy
