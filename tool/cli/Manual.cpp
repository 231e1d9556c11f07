#include "tool/cli/Manual.h"
#include "checks/core/Rule.h"
#include "clang-tidy/GlobList.h"
#include "tool/driver/command/Toolkit.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "clang/Basic/Version.h"

namespace clang::cudatidy {

llvm::Error explain(StringRef Check, raw_ostream &Out) {
  const Rule *Record = findRule(Check);
  if (!Record)
    return noSuchCheck(Check, "--explain");
  const std::string Path = pageOf(Check);
  const auto Page = llvm::MemoryBuffer::getFile(Path);
  if (!Page)
    return llvm::createFileError(Path, Page.getError());
  Out << (*Page)->getBuffer() << '\n'
      << (Record->Default == Enabled::ByDefault
              ? "This check is on by default.\n"
              : "This check is off by default; turn it on with --checks.\n");
  return llvm::Error::success();
}

llvm::Error describeConfiguration(Options &Asked, raw_ostream &Out) {
  const std::string Path = absolutePath(
      Asked.Wanted.Paths.empty() ? "." : Asked.Wanted.Paths.front());
  Expected<tidy::ClangTidyOptions> Config = Asked.Config.forFile(
      llvm::sys::fs::is_directory(Path) ? Path + "/any" : Path);
  if (!Config)
    return Config.takeError();
  if (Asked.VerifiesConfig) {
    Out << "The configuration has no errors.\n";
    return llvm::Error::success();
  }
  if (Asked.DumpsConfig) {
    Out << tidy::configurationAsText(*Config);
    return llvm::Error::success();
  }
  const tidy::GlobList Enabled(Config->Checks.value_or(""));
  Out << "Enabled checks:\n";
  for (const Rule *Record : allRules())
    if (Enabled.contains(Record->Name))
      Out << "    " << Record->Name << '\n';
  return llvm::Error::success();
}

void printVersions(StringRef CudaPath, raw_ostream &Out) {
  Out << "cuda-tidy " << version() << " (Clang " CLANG_VERSION_STRING ")\n";
  if (Expected<Toolkit> Cuda = findToolkit(CudaPath, ""))
    Out << llvm::formatv("CUDA {0}.{1} in {2}\n", Cuda->Major, Cuda->Minor,
                         Cuda->Root);
  else
    Out << llvm::toString(Cuda.takeError()) << '\n';
}

} // namespace clang::cudatidy
