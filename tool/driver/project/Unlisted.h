// The .cu files of a project that its compilation database lacks.

#pragma once

#include "tool/driver/command/Database.h"

namespace clang::cudatidy {

struct Unlisted {
  /// Those that the build compiles, or may, without listing them.
  std::vector<std::string> Built;
  /// Those that it seems to have turned off.
  std::vector<std::string> Unused;

  /// Looks in Folder, or in the database's whole project if that is empty.
  static Unlisted find(const Database &Listed, std::string Folder);
};

} // namespace clang::cudatidy
