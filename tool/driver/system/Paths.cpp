#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Joined(Path);
  if (!Base.empty())
    llvm::sys::path::make_absolute(Base, Joined);
  std::ignore = llvm::sys::fs::make_absolute(Joined);
  SmallString<256> Real;
  if (!llvm::sys::fs::real_path(Joined, Real))
    return Real.str().str();
  llvm::sys::path::remove_dots(Joined, true);
  return Joined.str().str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::string relativeTo(StringRef Path, StringRef Folder) {
  return (isWithin(Path, Folder) ? Path.drop_front(Folder.size()).ltrim('/')
                                 : Path)
      .str();
}

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char Each : Path) {
    if (llvm::isAlnum(Each) || StringRef("/-._~").contains(Each))
      Uri += Each;
    else
      Uri += "%" + llvm::toHex(StringRef(&Each, 1));
  }
  return Uri;
}

std::vector<std::string> namesInFolder(const Twine &Folder) {
  std::vector<std::string> Names;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator Entry(Folder, Failure), End;
       Entry != End && !Failure; Entry.increment(Failure))
    Names.push_back(llvm::sys::path::filename(Entry->path()).str());
  llvm::sort(Names);
  return Names;
}

std::string spellingOnDisk(StringRef Name, StringRef Folder) {
  namespace fs = llvm::sys::fs;
  std::string Plain =
      llvm::sys::path::convert_to_slash(Name, llvm::sys::path::Style::windows);
  std::string Found;
  for (const StringRef Part : llvm::split(Plain, '/')) {
    const std::string Parent = (Folder + "/" + Found).str();
    std::string Match = fs::exists(Parent + Part) ? Part.str() : "";
    if (Match.empty())
      for (const std::string &Each : namesInFolder(Parent))
        if (Part.equals_insensitive(Each))
          Match = Each;
    if (Match.size() != Part.size())
      return Plain;
    Found += Match + "/";
  }
  Found.pop_back();
  return Found;
}

std::vector<std::string> newestFirstIn(const Twine &Folder) {
  std::vector<std::string> Names = namesInFolder(Folder);
  llvm::sort(Names, [](StringRef Left, StringRef Right) {
    return Left.compare_numeric(Right) > 0;
  });
  return Names;
}

std::string prefixOf(StringRef Program) {
  return absolutePath("..",
                      llvm::sys::path::parent_path(absolutePath(Program)));
}

SmallVector<StringRef> foldersAbove(StringRef Path) {
  SmallVector<StringRef> Folders;
  while (!(Path = llvm::sys::path::parent_path(Path)).empty())
    Folders.push_back(Path);
  return Folders;
}

} // namespace clang::cudatidy
