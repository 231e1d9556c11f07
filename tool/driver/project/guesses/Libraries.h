// Tells a project's own include folders from those of the libraries that it
// uses, whose headers are shared between files and are not analysed.

#pragma once

#include "tool/driver/project/IncludeScan.h"

namespace clang::cudatidy {

/// Whether Folder is part of a copy of another project in Root, which File is
/// no part of.
bool isVendored(StringRef Folder, StringRef Root, StringRef File);

class Libraries {
public:
  /// Named are the folders that the user asked to have checked.
  explicit Libraries(std::vector<std::string> Named = {})
      : Named(std::move(Named)) {}

  /// Makes libraries of the -I folders of Build that are vendored or outside
  /// its project, unless it reads a header there that the regex Wanted matches.
  void mark(Command &Build, StringRef Wanted, IncludeScan &Scan);

private:
  bool isLibrary(StringRef Folder, const Command &Build);

  std::vector<std::string> Named;
  /// By the folders of the headers, the file and the command.
  std::map<std::array<std::string, 3>, bool> Known;
};

} // namespace clang::cudatidy
