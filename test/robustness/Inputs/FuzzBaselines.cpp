// Reads a baseline, and holds a finding against it.

#include "tool/output/Baseline.h"

using namespace clang;
using namespace clang::cudatidy;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const std::optional<Baseline> Known =
      llvm::expectedToOptional(Baseline::parse({Data, Size}, "/project"));
  if (!Known)
    return 0;
  FileResult Result{"/project/a.cu"};
  Result.Findings.push_back({"cuda-memory-leak", "", {Result.Path, 11}});
  Known->hideKnown(Result, {{Result.Path, "void f() {\n  leak();\n}\n"}});
  Known->excuses(Result.Path, Status::Failed);
  return 0;
}
