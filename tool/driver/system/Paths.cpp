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

SmallVector<StringRef> foldersAbove(StringRef Path) {
  SmallVector<StringRef> Folders;
  while (!(Path = llvm::sys::path::parent_path(Path)).empty())
    Folders.push_back(Path);
  return Folders;
}

} // namespace clang::cudatidy
