#include "tool/driver/SourceTree.h"
#include "tool/driver/Paths.h"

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

std::vector<std::string> codeFilesIn(StringRef Folder, bool Recursive) {
  std::vector<std::string> Found;
  std::error_code Failure;
  for (fs::recursive_directory_iterator Entry(Folder, Failure, false), End;
       Entry != End; Entry.increment(Failure)) {
    const std::string &Path = Entry->path();
    const StringRef Name = path::filename(Path);
    if (!Recursive || Name.starts_with(".") || Name == "CMakeFiles")
      Entry.no_push();
    if ((isSourceFile(Path) || isHeaderFile(Path)) && fs::is_regular_file(Path))
      Found.push_back(absolutePath(Path));
  }
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Found;
}

std::string projectRootOf(StringRef File) {
  const std::string Working = absolutePath(".");
  StringRef Root = isWithin(File, Working) && Working != "/"
                       ? StringRef(Working)
                       : path::parent_path(File);
  for (const StringRef Folder : foldersAbove(File)) {
    if (fs::exists(Folder + "/.git"))
      return Folder.str();
    for (const StringRef Marker :
         {"CMakeLists.txt", "meson.build", "Makefile", "compile_commands.json",
          "build/compile_commands.json"})
      if (Folder.size() < Root.size() && fs::exists(Folder + "/" + Marker))
        Root = Folder;
  }
  return Root.str();
}

} // namespace clang::cudatidy
