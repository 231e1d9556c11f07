// Edits to the user's files, held in memory.

#pragma once

#include "checks/core/Finding.h"
#include "tool/driver/parse/Analysis.h"
#include "clang/Tooling/Core/Replacement.h"

namespace clang::cudatidy {

struct FileChange {
  std::string Original;
  std::string Current;
  /// What turns Original into Current.
  tooling::Replacements Edits;
};

struct Changes {
  std::map<std::string, FileChange> Files;

  /// Applies edits to the current texts, and lays out the changed lines in the
  /// clang-format style of that name.
  llvm::Error apply(ArrayRef<Edit> Edits, StringRef Style);
  Overlay texts() const;
  /// The offset in the original text of one in the current text. Text that an
  /// edit wrote comes from where that edit starts.
  unsigned originOf(const std::string &Path, unsigned Offset) const;
  Location originOf(Location Where) const;
};

/// The fixes that can be applied together, each once. An edit that an earlier
/// fix also makes, such as a new include, does not count as a conflict.
std::vector<const Finding *> compatibleFixes(ArrayRef<Finding> Findings,
                                             bool AllowsUnsafe);

} // namespace clang::cudatidy
