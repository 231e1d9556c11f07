// The files that a run is asked about, and the database that has their flags.

#pragma once

#include "tool/driver/command/Database.h"
#include "tool/driver/project/Project.h"
#include <set>

namespace clang::cudatidy {

class Inventory {
public:
  explicit Inventory(const Request &Wanted) : Wanted(Wanted) {}

  llvm::Error take();
  /// The source files that may be part of the project, wanted or not.
  std::set<std::string> candidates();
  bool isWanted(const std::string &File) const;
  /// Whether the candidates are all that the project has.
  bool isWhole() const;
  /// Where to look for what a file's flags leave out. Empty if they are known
  /// to be whole: those of a database, or those given for a file that is named.
  std::string rootToSearch(const std::string &File) const;

  std::optional<Database> Listed;
  /// The ones that were named.
  std::set<std::string> Files;
  std::vector<std::string> Folders;
  /// The .cu files that the build seems to have turned off.
  std::set<std::string> Unused;

private:
  llvm::Error readPaths();
  llvm::Error openDatabase();

  const Request &Wanted;
};

} // namespace clang::cudatidy
