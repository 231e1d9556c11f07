#include "tool/driver/project/guesses/Libraries.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

namespace path = llvm::sys::path;

static bool collectsLibraries(StringRef Folder) {
  static const llvm::Regex Name(
      "^((third|3rd)[-_]?party|extern(als?)?|vendor(ed)?|_?deps|dependencies|"
      "submodules|subprojects|(site|dist)-packages)$",
      llvm::Regex::IgnoreCase);
  return Name.match(path::filename(Folder));
}

bool isVendored(StringRef Folder, StringRef Root, StringRef File) {
  for (; isWithin(Folder, Root) && !isWithin(File, Folder);
       Folder = path::parent_path(Folder))
    if (collectsLibraries(Folder) || llvm::sys::fs::exists(Folder + "/.git"))
      return true;
  return false;
}

bool Libraries::isLibrary(StringRef Folder, const Command &Build) {
  const auto [Entry, IsNew] = Known.try_emplace(
      {Folder.str(), path::parent_path(Build.File).str(), Build.Directory});
  if (!IsNew || isWithin(Build.File, Folder))
    return Entry->second;
  const std::string Root = projectRootOf(Build.File);
  for (const std::string &Own : llvm::concat<const std::string>(
           ArrayRef(Root), Named, ArrayRef(Build.Directory)))
    if (isWithin(Folder, Own) && Own != "/")
      return Entry->second = isVendored(Folder, Own, Build.File);
  // With no repository to go by, `../include` is taken for the project's.
  return Entry->second = llvm::sys::fs::exists(Root + "/.git") ||
                         path::parent_path(Folder) != path::parent_path(Root);
}

void Libraries::mark(Command &Build, StringRef Wanted, IncludeScan &Scan) {
  std::vector<std::string> Folders;
  llvm::copy_if(Build.IncludeDirs, std::back_inserter(Folders),
                [&](StringRef Folder) { return isLibrary(Folder, Build); });
  if (Folders.empty())
    return;
  if (!Wanted.empty()) {
    const llvm::Regex Filter(Wanted);
    for (const std::string &Header : Scan.of(Build).UserFiles)
      if (Filter.match(Header))
        llvm::erase_if(Folders,
                       [&](StringRef Each) { return isWithin(Header, Each); });
  }
  auto Marked = [&] {
    Command Made = Build;
    for (const std::string &Folder : llvm::reverse(Folders))
      Made.addLibrary(Folder);
    return Made;
  };
  // Libraries are searched last, which must not change what a name finds.
  const std::vector<std::string> &Order = Build.IncludeDirs;
  Scan.of(Marked(), [&](const IncludeScan::Lookup &Each) {
    const auto Supplier = llvm::find(Order, Each.Supplier);
    if (Supplier != Order.end() &&
        !(Each.Include.IsQuoted && Each.Supplier == Each.From))
      llvm::erase_if(Folders, [&](const std::string &Folder) {
        return llvm::find(Order, Folder) < Supplier &&
               llvm::sys::fs::exists(Folder + "/" + Each.Include.Name);
      });
  });
  Build = Marked();
}

} // namespace clang::cudatidy
