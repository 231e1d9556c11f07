// A quick look at what a file includes, without preprocessing it.
//
// It follows every branch of every #if and no computed include, so it is good
// for planning work and never decides a finding.

#pragma once

#include "tool/driver/Command.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

struct Includes {
  /// The file itself, and the user's headers that it reaches.
  std::vector<std::string> UserFiles;
  /// The names of the other headers, as written, in the order first met.
  std::vector<std::string> Others;

  bool useCuda() const;
};

class IncludeScan {
public:
  Includes of(const Command &Build);

private:
  struct Directive {
    std::string Name;
    bool IsQuoted;
  };

  ArrayRef<Directive> directivesIn(const std::string &File);
  std::optional<std::string> resolve(const Directive &Include, StringRef From,
                                     const Command &Build);

  std::map<std::string, std::vector<Directive>> Directives;
  llvm::StringMap<std::optional<std::string>> Candidates;
};

} // namespace clang::cudatidy
