#include "tool/driver/system/Git.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;

static std::vector<StringRef> gitEnvironment() {
  // A partial clone fetches what it lacks, by a command that it may configure.
  std::vector<StringRef> Settings{"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"};
  // A hook's own variables would send git to the wrong repository.
  for (char **Each = environ; *Each; ++Each)
    if (!llvm::is_contained({"GIT_ALLOW_PROTOCOL", "GIT_NO_LAZY_FETCH",
                             "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                            StringRef(*Each).split('=').first))
      Settings.emplace_back(*Each);
  return Settings;
}

Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Arguments) {
  const auto Program = llvm::sys::findProgramByName("git");
  if (!Program)
    return llvm::createStringError("git is not installed");
  SmallString<128> Paths[2];
  llvm::FileRemover Removers[2];
  for (auto &&[Path, Remover] : llvm::zip(Paths, Removers)) {
    if (const std::error_code Failure =
            fs::createTemporaryFile("cuda-tidy-git", "", Path))
      return llvm::createFileError(Path, Failure);
    Remover.setFile(Path);
  }
  SmallVector<StringRef> Words{"git",  "--no-pager", "-C",
                               Folder, "-c",         "core.fsmonitor="};
  llvm::append_range(Words, Arguments);
  const bool Failed =
      llvm::sys::ExecuteAndWait(*Program, Words, gitEnvironment(),
                                {"", Paths[0].str(), Paths[1].str()}) != 0;
  const auto Said = llvm::MemoryBuffer::getFile(Paths[Failed ? 1 : 0]);
  if (!Said)
    return llvm::errorCodeToError(Said.getError());
  StringRef Text = (*Said)->getBuffer();
  if (Failed)
    return llvm::createStringError("git: " + Text.split('\n').first);
  Text.consume_back("\n");
  return Text.str();
}

} // namespace clang::cudatidy
