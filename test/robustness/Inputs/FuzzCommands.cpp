// Reads a compile command, with one word on each line.

#include "tool/driver/command/Command.h"

using namespace clang;
using namespace clang::cudatidy;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const StringRef Text(Data, Size);
  // Response files must stay inside the folder that the fuzzer runs in.
  if (Text.contains('/') && (Text.contains('@') || Text.contains("opt")))
    return -1;
  std::vector<std::string> Words;
  for (const StringRef Word : llvm::split(Text, '\n'))
    Words.push_back(Word.str());
  BuildFlags Flags;
  if (llvm::errorToBool(Flags.readCommand(Words)))
    return 0;
  static Translator Clang("");
  Flags.Nvcc = Flags.CudaPath = "";
  // These are values, which may look like anything.
  Flags.ForcedIncludes.clear();
  for (const Pass Read : {Pass::Host, Pass::Device}) {
    const Command Made = llvm::cantFail(Clang.translate("a.cu", Flags, Read));
    for (const StringRef Word : Made.arguments())
      if (Word == "-load" || Word.starts_with("-fplugin") || Word == "-o")
        llvm::reportFatalInternalError("a command got through with " + Word);
  }
  return 0;
}
