// Narrows a project to the part that one run checks.

#pragma once

#include "tool/driver/project/Exclusions.h"

namespace clang::cudatidy {

struct Shard {
  /// Counted from 1.
  unsigned Number = 1;
  unsigned Count = 1;

  /// Reads "K/N".
  static Expected<Shard> parse(StringRef Text);
};

struct Selection {
  std::vector<std::string> Excludes;
  Shard Part;
  std::optional<std::string> ChangedSince;
};

/// What stays the same however a project is narrowed.
struct Scope {
  /// The top of the checkout, which reports and baselines name files from.
  std::string Root;
  Exclusions Excluded;
};

/// Moves the jobs that are not selected to Unchecked. None may be left.
Expected<Scope> narrow(Project &Checked, const Selection &Wanted);

} // namespace clang::cudatidy
