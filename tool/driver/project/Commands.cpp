#include "tool/driver/project/Commands.h"
#include "tool/driver/project/guesses/Guesses.h"
#include "tool/driver/project/guesses/Python.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

Expected<BuildFlags> flagsFor(StringRef File,
                              const tooling::CompileCommand *Entry,
                              ArrayRef<std::string> Given,
                              const tidy::ClangTidyOptions &Options) {
  const std::vector<std::string> None;
  std::vector<std::string> Words = Entry ? Entry->CommandLine : Given.vec();
  for (const std::string &Word : Options.RemovedArgs.value_or(None))
    llvm::erase(Words, Word);
  BuildFlags Flags{Entry ? Entry->Directory : absolutePath(".")};
  llvm::Error Failure = Flags.readNvcc(Options.ExtraArgsBefore.value_or(None));
  if (!Failure)
    Failure = Entry ? Flags.readCommand(Words) : Flags.readNvccCommand(Words);
  if (Entry && Entry->Filename != File)
    Flags.IsCuda.reset();
  if (!Failure)
    Failure = Flags.readNvcc(Options.ExtraArgs.value_or(None));
  if (Failure)
    return llvm::createFileError(File, std::move(Failure));
  return Flags;
}

Expected<Command> CommandMaker::make(Order Asked, IncludeScan &Scan) {
  if (!Asked.Root.empty())
    guessLanguage(Asked.Flags, Asked.File, Asked.Root);
  Expected<Command> Build =
      Clang.translate(Asked.File, Asked.Flags, Asked.Read);
  if (!Build)
    return Build;
  Outside.mark(*Build, Asked.Wanted, Scan);
  addInstalledTorch(*Build, Scan);
  if (!Asked.Root.empty()) {
    Headers.complete(*Build, Asked.Root, Scan);
    // The headers that were found may lead to more.
    Outside.mark(*Build, Asked.Wanted, Scan);
    addInstalledTorch(*Build, Scan);
  }
  return Build;
}

} // namespace clang::cudatidy
