// Decides which files share a header, and has those headers built.

#pragma once

#include "tool/driver/cache/SharedHeader.h"
#include "tool/driver/project/IncludeScan.h"
#include "tool/driver/system/Workers.h"
#include <set>

namespace clang::cudatidy {

class HeaderPool {
public:
  HeaderPool(Cache &Store, Workers &Crew, IncludeScan &Scan)
      : Store(Store), Crew(Crew), Scan(Scan) {}

  /// The header for each command.
  std::vector<Sharing> provide(ArrayRef<const Command *> Builds);

private:
  struct Group {
    Command Flags;
    std::vector<size_t> Members;
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Names;
  };

  /// What one of the user's include folders has in place of system headers.
  struct Probe {
    std::vector<std::string> Shadowed;
    /// The key of the inputs that say so.
    std::string Inputs;
  };

  void obtain(const std::map<std::string, Group> &Groups);
  void adopt(const std::string &Key, SharedHeader Header);
  const Probe &probe(const std::string &Folder, const SharedHeader &Header);
  Sharing offer(const Command &Build, Sharing Found);

  Cache &Store;
  Workers &Crew;
  IncludeScan &Scan;
  std::map<std::string, Sharing> Ready;
  std::map<std::pair<std::string, std::string>, Probe> Probed;
};

} // namespace clang::cudatidy
