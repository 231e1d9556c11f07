#include "tool/driver/ExportCommands.h"
#include "tool/driver/Files.h"
#include "tool/driver/Paths.h"

namespace clang::cudatidy {

llvm::Error exportCommands(const Project &Checked, StringRef Folder) {
  const std::string Path = (Folder + "/compile_commands.json").str();
  if (llvm::sys::fs::equivalent(Path, Checked.DatabasePath))
    return llvm::createStringError("'" + Path +
                                   "' is the build's own database; export to "
                                   "another folder");
  if (const std::error_code Failure = llvm::sys::fs::create_directories(Folder))
    return llvm::createFileError(Folder, Failure);
  llvm::json::Array Entries;
  auto Add = [&](const Command &Build) {
    if (Build.IsDeviceSide)
      return;
    Entries.push_back(llvm::json::Object{{"directory", Build.Directory},
                                         {"file", Build.File},
                                         {"arguments", Build.arguments()}});
  };
  for (const Job &Task : Checked.Jobs)
    Add(Task.Build);
  // An editor needs the other files too.
  llvm::for_each(Checked.Unchecked, Add);
  return writeFile(
      Path, llvm::formatv("{0:2}\n", llvm::json::Value(std::move(Entries))));
}

} // namespace clang::cudatidy
