// Decides which of the project's own headers to precompile, and has them built.

#pragma once

#include "tool/driver/cache/ProjectHeader.h"
#include "tool/driver/project/IncludeScan.h"
#include "tool/driver/system/Workers.h"

namespace clang::cudatidy {

class ProjectHeaderPool {
public:
  ProjectHeaderPool(Cache &Store, Workers &Crew, IncludeScan &Scan)
      : Store(Store), Crew(Crew), Scan(Scan) {}

  /// Adds to the share of each command the outermost header that it opens with,
  /// and that is built already or that enough others open with too.
  void extend(ArrayRef<const Command *> Builds,
              MutableArrayRef<Sharing> Shares);

private:
  struct Built {
    ProjectHeader Header;
    /// The key of its inputs.
    std::string Inputs;
  };

  /// Null if it is neither in the cache nor made by this run.
  std::shared_ptr<const Built> find(const std::string &Key);
  void adopt(const std::string &Key, ProjectHeader Header);

  Cache &Store;
  Workers &Crew;
  IncludeScan &Scan;
  std::map<std::string, std::shared_ptr<const Built>> Ready;
};

} // namespace clang::cudatidy
