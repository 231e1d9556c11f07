#include "tool/driver/project/Unlisted.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include <set>

namespace clang::cudatidy {

using llvm::sys::path::parent_path;

static StringRef restOfLine(StringRef Text, StringRef Start) {
  return Text.split(Start).second.take_until(isVerticalWhitespace);
}

/// The project that has most of the database's files.
static std::string sourceFolderOf(const Database &Listed) {
  llvm::StringMap<std::string> Roots;
  std::map<std::string, size_t> Votes;
  for (const tooling::CompileCommand &Entry : Listed.entries()) {
    const auto [Root, IsNew] = Roots.try_emplace(parent_path(Entry.Filename));
    if (IsNew)
      Root->second = markedRootOf(Entry.Filename, Root->first());
    ++Votes[Root->second];
  }
  return Votes.empty() ? markedRootOf(Listed.path(), parent_path(Listed.path()))
                       : llvm::max_element(Votes, llvm::less_second())->first;
}

/// CMake's FindCUDA writes a script for each file that it compiles.
static std::set<std::string> builtByFindCuda(StringRef BuildFolder) {
  std::set<std::string> Sources;
  std::error_code Failure;
  for (llvm::sys::fs::recursive_directory_iterator
           Entry(BuildFolder, Failure, false),
       End;
       Entry != End; Entry.increment(Failure)) {
    const StringRef Name = llvm::sys::path::filename(Entry->path());
    if (!Name.contains("_generated_") || !Name.ends_with(".cmake"))
      continue;
    const std::string Script = peekAt(Entry->path());
    const StringRef Source =
        restOfLine(Script, "\nset(source_file \"").split('"').first;
    if (llvm::sys::fs::is_regular_file(Source))
      Sources.insert(absolutePath(Source));
  }
  return Sources;
}

Unlisted Unlisted::find(const Database &Listed, std::string Folder) {
  const StringRef BuildFolder = parent_path(Listed.path());
  const std::string Settings = peekAt(BuildFolder + "/CMakeCache.txt");
  if (Folder.empty()) {
    const StringRef Home =
        restOfLine(Settings, "\nCMAKE_HOME_DIRECTORY:INTERNAL=");
    Folder = llvm::sys::fs::is_directory(Home) ? absolutePath(Home)
                                               : sourceFolderOf(Listed);
  }
  const bool ListsAny = llvm::any_of(Listed.entries(), [&](const auto &Entry) {
    return isWithin(Entry.Filename, Folder) &&
           (StringRef(Entry.Filename).ends_with(".cu") ||
            llvm::is_contained(Entry.CommandLine, "cu"));
  });
  std::set<std::string> Scripted;
  if (StringRef(Settings).contains("\nCUDA_NVCC_EXECUTABLE:"))
    Scripted = builtByFindCuda(BuildFolder);
  // What CMake downloads or generates is not the project's own.
  const bool SkipsBuild = !Settings.empty() && !isWithin(Folder, BuildFolder);

  Unlisted Found;
  for (const std::string &File : Scripted)
    if (isWithin(File, Folder) && Listed.entriesFor(File).empty())
      Found.Built.push_back(File);
  for (const std::string &File : codeFilesIn(Folder))
    if (StringRef(File).ends_with(".cu") && Listed.entriesFor(File).empty() &&
        !Scripted.contains(File) &&
        !(SkipsBuild && isWithin(File, BuildFolder)))
      (ListsAny ? Found.Unused : Found.Built).push_back(File);
  return Found;
}

} // namespace clang::cudatidy
