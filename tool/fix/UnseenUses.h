// Looks for uses of a declaration in code that had no say in its fix: files
// that were not checked, that failed, or that no database lists.
//
// It has only their text to go by, so a doubt counts as a use.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/driver/project/IncludeScan.h"
#include "tool/driver/project/Project.h"
#include <set>

namespace clang::cudatidy {

class UnseenUses {
public:
  explicit UnseenUses(const Project &Checked) : Checked(Checked) {}

  /// A note at one such use of the declaration that Share is a claim on.
  std::optional<Note> find(const Claim &Share, const Fix &Remedy,
                           ArrayRef<FileResult> Results);

private:
  using Files = std::set<std::string>;
  using Links = std::map<std::string, Files>;

  /// The files that may be compiled together with one of the Edited ones.
  Files compiledWith(const Files &Edited);
  void linkProjectFiles();

  const Project &Checked;
  IncludeScan Scan;
  bool IsLinked = false;
  Links Included;
  Links Includers;
};

} // namespace clang::cudatidy
