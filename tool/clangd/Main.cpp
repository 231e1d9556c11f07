// clangd, with the checks linked in.

#include "tool/clangd/Checks.h"
#include "tool/driver/system/Installation.h"

namespace clang::clangd {

int clangdMain(int Count, char **Arguments);

class SymbolIndex;

namespace remote {
struct NoOwner {
  void operator()(SymbolIndex *) const {}
};

/// Stands in for the client of a remote index, which would need gRPC. clangd
/// goes on without an index that it cannot load.
std::unique_ptr<SymbolIndex, NoOwner> getClient(StringRef, StringRef) {
  llvm::errs() << "cuda-tidy-clangd cannot use a remote index\n";
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd

int main(int Count, char **Arguments) {
  using namespace clang;
  cudatidy::shareCacheWithCommandLine();
  const tidy::ClangTidyModuleRegistry::Add<cudatidy::EditorModule> Registration(
      "cuda-tidy", "Finds host/device misuse in CUDA and Thrust.");
  return clangd::clangdMain(Count, Arguments);
}
