// Reads the log of a build that started in the current folder.

#include "tool/driver/command/BuildLog.h"

using namespace clang;
using namespace clang::cudatidy;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  for (const tooling::CompileCommand &Each : commandsInLog({Data, Size}, {"."}))
    if (!llvm::is_contained(Each.CommandLine, Each.Filename))
      llvm::reportFatalInternalError("a command does not name its file");
  return 0;
}
