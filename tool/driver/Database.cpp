#include "tool/driver/Database.h"
#include "tool/driver/Paths.h"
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
  const auto Buffer = llvm::MemoryBuffer::getFile(Read.Path);
  if (!Buffer)
    return Broken(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // Clang's reader takes the first entries of a cut-off file for all of them.
  if (auto Json = llvm::json::parse(
          llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text));
      !Json)
    return Broken(llvm::toString(Json.takeError()));
  std::string Problem;
  const auto Parsed = tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return Broken(Problem);

  Read.Entries = Parsed->getAllCompileCommands();
  for (CompileCommand &Entry : Read.Entries) {
    Entry.Directory = absolutePath(Entry.Directory, foldersAbove(Read.Path)[0]);
    Entry.Filename = absolutePath(Entry.Filename, Entry.Directory);
  }
  llvm::stable_sort(Read.Entries, [](const auto &Left, const auto &Right) {
    return Left.Filename < Right.Filename;
  });
  return Read;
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
