#include "tool/clangd/Commands.h"
#include "tool/driver/command/Database.h"
#include "tool/driver/project/Commands.h"
#include "tool/driver/project/Configuration.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/project/guesses/Guesses.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include <mutex>

namespace clang::cudatidy {
namespace {

using tooling::CompileCommand;

/// Whether a file is CUDA whatever its command says.
bool isCudaFile(StringRef File) {
  if (File.ends_with(".cu") || File.ends_with(".cuh"))
    return true;
  if (!isHeaderFile(File))
    return false;
  const std::string Text = peekAt(File);
  return llvm::any_of(
      std::array{"__global__", "__device__", "<cub/", "\"cub/", ".cuh\"",
                 ".cuh>", "<cooperative_groups"},
      [&](StringRef Sign) { return StringRef(Text).contains(Sign); });
}

bool readsCuda(const CompileCommand &Entry) {
  BuildFlags Flags{Entry.Directory};
  llvm::consumeError(Flags.readCommand(Entry.CommandLine));
  return Flags.IsCuda.value_or(StringRef(Entry.Filename).ends_with(".cu"));
}

class LendingDatabase : public tooling::CompilationDatabase {
public:
  explicit LendingDatabase(std::unique_ptr<CompilationDatabase> Guessing)
      : Guessing(std::move(Guessing)) {}

  std::vector<std::string> getAllFiles() const override {
    return Guessing->getAllFiles();
  }

  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Guessing->getAllCompileCommands();
  }

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Guessed = Guessing->getCompileCommands(File);
    if (Guessed.empty() || Guessed.front().Heuristic.empty())
      return Guessed;
    StringRef Source = Guessed.front().Heuristic;
    Source.consume_front("inferred from ");
    const std::vector<CompileCommand> Model =
        Guessing->getCompileCommands(Source);
    if (!isCudaFile(File) && llvm::none_of(Model, readsCuda))
      return Guessed;

    std::call_once(IsListed, [&] { Listed.assign(getAllCompileCommands()); });
    const CompileCommand *Nearest = Listed.nearestTo(absolutePath(File));
    if (!Nearest)
      return {};
    CompileCommand Lent = *Nearest;
    Lent.Heuristic = "inferred from " + Lent.Filename;
    return {std::move(Lent)};
  }

private:
  std::unique_ptr<CompilationDatabase> Guessing;
  mutable std::once_flag IsListed;
  mutable Database Listed;
};

/// What clangd's threads share.
struct SharedState {
  std::mutex Lock;
  Translator Clang{""};
  CommandMaker Maker{""};
  llvm::StringMap<std::string> Problems;
};

SharedState &shared() {
  // Threads may still be at work when the program ends.
  static auto *const State = new SharedState;
  return *State;
}

/// A host compiler's command keeps its flags, warnings among them. It gains the
/// toolkit's headers, which the checks must not take for the user's code.
void addLibraryFolders(CompileCommand &Entry, const BuildFlags &Flags,
                       const Command &Translated) {
  std::vector<std::string> Added;
  for (const StringRef Folder : Translated.libraryDirs()) {
    if (llvm::is_contained(Flags.IncludeDirs, Folder))
      Added.push_back("-isystem" + Folder.str());
    else if (!llvm::is_contained(Flags.SystemDirs, Folder))
      Added.push_back("-idirafter" + Folder.str());
  }
  std::vector<std::string> &Words = Entry.CommandLine;
  Words.insert(llvm::find(Words, "--"), Added.begin(), Added.end());
}

llvm::Error translate(CompileCommand &Entry, StringRef File, bool IsCuda,
                      const tidy::ClangTidyOptions &Options) {
  Expected<BuildFlags> Flags = flagsFor(File, &Entry, {}, Options);
  if (!Flags)
    return Flags.takeError();
  Flags->IsCuda = IsCuda ? std::optional(true) : std::nullopt;
  const bool IsListed = Entry.Heuristic.empty();
  const std::string Root = IsListed ? "" : projectRootOf(File);
  if (!IsListed)
    guessLanguage(*Flags, File, Root);
  Flags->IsCuda = Flags->IsCuda.value_or(false);

  const std::scoped_lock Guard(shared().Lock);
  Expected<Command> Made = shared().Clang.translate(File, *Flags);
  if (!Made)
    return Made.takeError();
  if (!Made->IsCuda && !Flags->IsNvcc) {
    addLibraryFolders(Entry, *Flags, *Made);
    return llvm::Error::success();
  }
  IncludeScan Scan;
  Made = shared().Maker.make(
      {File, *Flags, Root, Configuration().librariesAskedFor(Options)}, Scan);
  if (!Made)
    return Made.takeError();
  Entry.CommandLine = Made->arguments();
  return llvm::Error::success();
}

} // namespace

void translateForEditor(CompileCommand &Entry, StringRef File) {
  // A C++ source may borrow the flags of a CUDA file, but not its language.
  const bool KeepsLanguage = Entry.Heuristic.empty() || !isSourceFile(File);
  const bool IsCuda = isCudaFile(File) || (KeepsLanguage && readsCuda(Entry));
  tidy::ClangTidyOptions Options;
  llvm::Error Failure = Configuration().forFile(File).moveInto(Options);
  const std::string Problem = llvm::toString(llvm::joinErrors(
      std::move(Failure), translate(Entry, File, IsCuda, Options)));

  const std::scoped_lock Guard(shared().Lock);
  // Other files are clangd's business, with a toolkit or without.
  if (IsCuda && !Problem.empty())
    shared().Problems[File] = Problem;
  else
    shared().Problems.erase(File);
}

bool isTranslatedCuda(const CompileCommand &Entry) {
  return llvm::is_contained(Entry.CommandLine, "-xcuda") &&
         llvm::is_contained(Entry.CommandLine, "--cuda-host-only");
}

std::string setupProblem(StringRef File) {
  const std::scoped_lock Guard(shared().Lock);
  return shared().Problems.lookup(File);
}

std::unique_ptr<tooling::CompilationDatabase>
lendCudaCommands(std::unique_ptr<tooling::CompilationDatabase> Guessing) {
  return std::make_unique<LendingDatabase>(std::move(Guessing));
}

} // namespace clang::cudatidy
