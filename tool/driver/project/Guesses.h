// Works out, from a project's files alone, the flags that its build would give.

#pragma once

#include "tool/driver/project/IncludeScan.h"

namespace clang::cudatidy {

/// The language of File and its C++ standard, as far as its text and the build
/// scripts in Root show them. Flags that are already set stay.
void guessLanguage(BuildFlags &Flags, StringRef File, StringRef Root);

/// Finds the project's own include folders.
class HeaderSearch {
public:
  /// Adds a folder in Root for each header that Build would not find. Of
  /// several headers with one name, it takes the nearest that does not belong
  /// to another program. It also sets the project's switch for CUDA.
  void complete(Command &Build, const std::string &Root, IncludeScan &Scan);

private:
  /// The paths of a project's files, by file name.
  using Index = llvm::StringMap<std::vector<std::string>>;

  const Index &indexOf(const std::string &Root);
  bool isInstalled(const IncludeScan::Directive &Include, const Command &Build);
  bool holdsProgram(StringRef Folder);

  std::map<std::string, Index> Indexes;
  llvm::StringMap<bool> Existing;
  llvm::StringMap<bool> Programs;
};

} // namespace clang::cudatidy
