#include "tool/driver/project/Inventory.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/project/Unlisted.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

llvm::Error Inventory::take() {
  if (llvm::Error Failure = readPaths())
    return Failure;
  if (llvm::Error Failure = openDatabase())
    return Failure;
  if (!Listed && Wanted.Paths.empty())
    Folders.push_back(absolutePath("."));
  return llvm::Error::success();
}

llvm::Error Inventory::readPaths() {
  for (const std::string &Path : Wanted.Paths) {
    llvm::sys::fs::file_status Status;
    if (const std::error_code Failure = llvm::sys::fs::status(Path, Status))
      return llvm::createFileError(Path, Failure);
    if (is_directory(Status))
      Folders.push_back(absolutePath(Path));
    else if (is_regular_file(Status))
      Files.insert(absolutePath(Path));
    else
      return llvm::createStringError("'" + Path + "' is not a regular file");
  }
  return llvm::Error::success();
}

llvm::Error Inventory::openDatabase() {
  if (Wanted.Flags)
    return llvm::Error::success();
  if (!Wanted.BuildLog.empty())
    return Database::fromLog(Wanted.BuildLog).moveInto(Listed);
  const std::optional<std::string> Path =
      !Wanted.BuildPath.empty() ? Wanted.BuildPath
      : !Files.empty()
          ? Database::findFor(*Files.begin())
          : Database::findFor(
                (Folders.empty() ? absolutePath(".") : Folders[0]) + "/any");
  return Path ? Database::load(*Path).moveInto(Listed) : llvm::Error::success();
}

std::set<std::string> Inventory::candidates() {
  std::set<std::string> All = Files;
  if (!Listed) {
    for (const std::string &Folder : Folders)
      llvm::copy_if(codeFilesIn(Folder), std::inserter(All, All.end()),
                    isSourceFile);
    return All;
  }
  for (const tooling::CompileCommand &Entry : Listed->entries())
    if (isSourceFile(Entry.Filename) ||
        llvm::is_contained(Entry.CommandLine, "cu"))
      All.insert(Entry.Filename);
  for (const std::string &Folder :
       Wanted.Paths.empty() ? std::vector<std::string>{""} : Folders) {
    const Unlisted Found = Unlisted::find(*Listed, Folder);
    All.insert(Found.Built.begin(), Found.Built.end());
    Unused.insert(Found.Unused.begin(), Found.Unused.end());
  }
  return All;
}

bool Inventory::isWanted(const std::string &File) const {
  return Wanted.Paths.empty() || Files.contains(File) ||
         llvm::any_of(Folders,
                      [&](StringRef Folder) { return isWithin(File, Folder); });
}

std::string Inventory::rootToSearch(const std::string &File) const {
  if ((Listed && !Listed->entriesFor(File).empty()) ||
      (Wanted.Flags && Files.contains(File)))
    return "";
  std::string Root = projectRootOf(File);
  for (const std::string &Folder : Folders)
    if (isWithin(Root, Folder))
      Root = Folder;
  return Root;
}

bool Inventory::isWhole() const {
  return Listed ? llvm::all_of(Files,
                               [&](StringRef File) {
                                 return !Listed->entriesFor(File).empty();
                               })
                : llvm::any_of(Folders, [](const std::string &Folder) {
                    return projectRootOf(Folder + "/any") == Folder;
                  });
}

} // namespace clang::cudatidy
