#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Git.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool isSourceFile(StringRef Path) {
  return llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c++", ".C"},
                            path::extension(Path));
}

bool isHeaderFile(StringRef Path) {
  return llvm::is_contained({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl"},
                            path::extension(Path));
}

void walk(StringRef Folder, const llvm::StringSet<> &Skipped,
          llvm::function_ref<bool(const std::string &)> Visit) {
  std::error_code Failure;
  for (fs::recursive_directory_iterator Entry(Folder, Failure, false), End;
       Entry != End; Entry.increment(Failure)) {
    const std::string &Path = Entry->path();
    const StringRef Name = path::filename(Path);
    if (Entry->type() != fs::file_type::directory_file) {
      if (!Skipped.contains(Path) && !Visit(Path))
        return;
    } else if (Skipped.contains(Path) || Name.starts_with(".") ||
               Name == "CMakeFiles") {
      Entry.no_push();
    }
  }
}

/// Nothing, outside a repository or in a folder that is itself ignored.
static llvm::StringSet<> ignoredIn(StringRef Folder) {
  const std::string Names =
      llvm::expectedToOptional(
          git(Folder, {"ls-files", "-z", "--others", "--ignored",
                       "--exclude-standard", "--directory"}))
          .value_or("");
  llvm::StringSet<> Paths;
  for (const StringRef Name : llvm::split(Names, '\0'))
    Paths.insert((Folder.rtrim('/') + "/" + Name.rtrim('/')).str());
  return Paths;
}

std::vector<std::string> codeFilesIn(StringRef Folder, bool Recursive) {
  std::vector<std::string> Found;
  auto Add = [&](const std::string &Path) {
    if ((isSourceFile(Path) || isHeaderFile(Path)) && fs::is_regular_file(Path))
      Found.push_back(absolutePath(Path));
    return true;
  };
  std::error_code Failure;
  if (Recursive)
    walk(Folder, ignoredIn(Folder), Add);
  else
    for (fs::directory_iterator Entry(Folder, Failure), End;
         Entry != End && !Failure; Entry.increment(Failure))
      Add(Entry->path());
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Found;
}

std::string projectRootOf(StringRef File) {
  const std::string Working = absolutePath(".");
  return markedRootOf(File, isWithin(File, Working) && Working != "/"
                                ? StringRef(Working)
                                : path::parent_path(File));
}

std::string markedRootOf(StringRef File, StringRef Least) {
  StringRef Root = Least;
  for (const StringRef Folder : foldersAbove(File)) {
    if (fs::exists(Folder + "/.git"))
      return Folder.str();
    auto Has = [&](StringRef Name) { return fs::exists(Folder + "/" + Name); };
    if (Folder.size() < Root.size() &&
        (llvm::any_of(BuildScripts, Has) || Has("compile_commands.json") ||
         Has("build/compile_commands.json")))
      Root = Folder;
  }
  return Root.str();
}

} // namespace clang::cudatidy
