#include "tool/driver/command/ExportCommands.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

llvm::Error exportCommands(ArrayRef<Command> Builds, StringRef Folder,
                           StringRef Own) {
  const std::string Path = (Folder + "/compile_commands.json").str();
  if (llvm::sys::fs::equivalent(Path, Own))
    return llvm::createStringError("'" + Path +
                                   "' is the build's own database; export to "
                                   "another folder");
  if (const std::error_code Failure = llvm::sys::fs::create_directories(Folder))
    return llvm::createFileError(Folder, Failure);
  llvm::json::Array Entries;
  for (const Command &Build : Builds)
    if (!Build.IsDeviceSide)
      Entries.push_back(llvm::json::Object{{"directory", Build.Directory},
                                           {"file", Build.File},
                                           {"arguments", Build.arguments()}});
  return writeFile(
      Path, llvm::formatv("{0:2}\n", llvm::json::Value(std::move(Entries))));
}

} // namespace clang::cudatidy
