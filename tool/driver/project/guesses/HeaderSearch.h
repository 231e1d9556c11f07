// Finds a project's own include folders, where no build names them.

#pragma once

#include "tool/driver/project/IncludeScan.h"

namespace clang::cudatidy {

class HeaderSearch {
public:
  /// Adds a folder in Root for each header that Build would not find. Of
  /// several headers with one name it takes the nearest, and never one that
  /// belongs to another program.
  void complete(Command &Build, const std::string &Root, IncludeScan &Scan);

private:
  /// The paths of a project's files, by file name.
  using Index = llvm::StringMap<std::vector<std::string>>;

  const Index &indexOf(const std::string &Root);
  bool isInstalled(StringRef Name, bool IsQuoted, const Command &Build);
  bool holdsProgram(StringRef Folder);
  bool isForeign(StringRef Folder, StringRef File);
  bool wouldShadow(StringRef Folder, const Command &Build);
  std::string bestFolder(const IncludeScan::Lookup &Wanted,
                         const Command &Build, const std::string &Root);

  std::map<std::string, Index> Indexes;
  llvm::StringMap<bool> Existing;
  llvm::StringMap<bool> Programs;
  llvm::StringMap<bool> Shadowing;
};

} // namespace clang::cudatidy
