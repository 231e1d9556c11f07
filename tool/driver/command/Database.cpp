#include "tool/driver/command/Database.h"
#include "tool/driver/command/BuildLog.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"

namespace clang::cudatidy {

using tooling::CompileCommand;

Expected<Database> Database::load(StringRef Path) {
  Database Read;
  Read.Path = llvm::sys::fs::is_directory(Path)
                  ? absolutePath(Path) + "/compile_commands.json"
                  : absolutePath(Path);
  auto Broken = [&](const Twine &Why) {
    return llvm::createStringError("cannot read the compilation database '" +
                                   Read.Path + "': " + Why);
  };
  Expected<std::string> Text = readText(Read.Path, LargestList);
  if (!Text)
    return Broken(llvm::toString(Text.takeError()));
  // Clang's reader takes the first entries of a cut-off file for all of them.
  if (auto Json = parseJson(*Text); !Json)
    return Broken(llvm::toString(Json.takeError()));
  std::string Problem;
  const auto Parsed = tooling::JSONCompilationDatabase::loadFromBuffer(
      *Text, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return Broken(Problem);

  Read.assign(Parsed->getAllCompileCommands());
  return Read;
}

Expected<Database> Database::fromLog(StringRef Path) {
  Database Read;
  Read.Path = absolutePath(Path);
  Expected<std::string> Text = readText(Read.Path, LargestList);
  if (!Text)
    return llvm::createStringError("cannot read the build log '" + Path +
                                   "': " + llvm::toString(Text.takeError()));
  Read.assign(commandsInLog(
      *Text, {absolutePath("."), foldersAbove(Read.Path).front().str()}));
  if (Read.Entries.empty())
    return llvm::createStringError(
        "the build log '" + Path +
        "' has no command that compiles a file which exists; save a verbose "
        "build from scratch, as with `make -nB`, and run in the same folder");
  return Read;
}

/// Whether an entry is a step that nvcc itself ran, as bear records them.
static bool isStepOfNvcc(const CompileCommand &Entry) {
  const StringRef Name = llvm::sys::path::filename(Entry.Filename);
  if (Name.starts_with("tmpxft_") || Name.contains(".cudafe1.") ||
      Name == "link.stub")
    return true;
  // It runs the host compiler on the user's own file too.
  auto Has = [&](StringRef Start) {
    return llvm::any_of(Entry.CommandLine, [&](StringRef Word) {
      return Word.starts_with(Start);
    });
  };
  return Has("-D__NVCC__") && Has("-D__CUDA_API_VER_MAJOR__=") &&
         (Name.ends_with(".cu") || Has("-D__CUDACC__"));
}

void Database::assign(std::vector<CompileCommand> Listed) {
  Entries = std::move(Listed);
  llvm::erase_if(Entries, isStepOfNvcc);
  for (CompileCommand &Entry : Entries) {
    Entry.Directory =
        absolutePath(Entry.Directory, llvm::sys::path::parent_path(Path));
    Entry.Filename = absolutePath(Entry.Filename, Entry.Directory);
  }
  llvm::stable_sort(Entries, [](const auto &Left, const auto &Right) {
    return Left.Filename < Right.Filename;
  });
}

std::optional<std::string> Database::findFor(StringRef File) {
  for (const StringRef Folder : foldersAbove(File))
    for (const StringRef Name :
         {"/compile_commands.json", "/build/compile_commands.json"})
      if (llvm::sys::fs::exists(Folder + Name))
        return (Folder + Name).str();
  return std::nullopt;
}

ArrayRef<CompileCommand> Database::entriesFor(StringRef File) const {
  const auto Found = std::ranges::equal_range(Entries, File.str(), {},
                                              &CompileCommand::Filename);
  return {Found.data(), Found.size()};
}

const CompileCommand *Database::nearestTo(StringRef File) const {
  auto Likeness = [&](const CompileCommand &Entry) {
    const StringRef Other = Entry.Filename;
    return std::tuple(Other.ends_with(".cu"),
                      std::ranges::mismatch(File, Other).in1 - File.begin());
  };
  return Entries.empty() ? nullptr
                         : &*std::ranges::max_element(Entries, {}, Likeness);
}

} // namespace clang::cudatidy
