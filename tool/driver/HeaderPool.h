// Decides which files share a header, and has those headers built.

#pragma once

#include "tool/driver/IncludeScan.h"
#include "tool/driver/SharedHeader.h"
#include "tool/driver/Workers.h"
#include <set>

namespace clang::cudatidy {

struct Sharing {
  /// Null for a file that is parsed alone.
  std::shared_ptr<const SharedHeader> Header;
  /// The cache's keys for all that the header's fitness depends on.
  std::vector<std::string> Inputs;
};

class HeaderPool {
public:
  HeaderPool(Cache &Store, Workers &Crew) : Store(Store), Crew(Crew) {}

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

  void obtain(const std::map<std::string, Group> &Groups);
  void adopt(const std::string &Key, SharedHeader Header);
  std::optional<std::string> probe(const std::string &Folder,
                                   const SharedHeader &Header);
  Sharing offer(const Command &Build, Sharing Found);

  Cache &Store;
  Workers &Crew;
  IncludeScan Scan;
  std::map<std::string, Sharing> Ready;
  std::map<std::pair<std::string, std::string>, std::optional<std::string>>
      Probed;
};

} // namespace clang::cudatidy
