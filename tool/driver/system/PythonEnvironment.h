// Where a Python environment keeps its packages. This only looks at files, and
// runs no Python.

#pragma once

#include <string>
#include <vector>

namespace clang::cudatidy {

struct PythonEnvironment {
  explicit PythonEnvironment(std::string Folder);
  /// The one that the user's shell would run.
  static PythonEnvironment active();

  /// Where Python looks for packages, in its order.
  std::vector<std::string> packageFolders() const;
  /// The folders with Python.h, the newest first.
  std::vector<std::string> headerFolders() const;

  std::string Prefix;
  /// The installation that a virtual environment was made from, or else Prefix.
  std::string Base;
};

} // namespace clang::cudatidy
