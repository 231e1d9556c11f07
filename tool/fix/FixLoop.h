// Applies fixes in memory and parses again, until nothing is left to fix. A fix
// that brings a compile error is taken back. Nothing is written here.

#pragma once

#include "tool/driver/Linter.h"
#include "tool/fix/Changes.h"
#include "tool/fix/Merge.h"

namespace clang::cudatidy {

struct Fixed {
  Changes Made;
  /// The findings whose fixes were applied, as they were before.
  std::vector<Finding> Applied;
  /// For each job, the result after the changes.
  std::vector<FileResult> Results;
  std::vector<Finding> Remaining;
};

class FixLoop {
public:
  FixLoop(const Project &Checked, Linter &Lint, Merger &Merge,
          bool AllowsUnsafe)
      : Checked(Checked), Lint(Lint), Merge(Merge), AllowsUnsafe(AllowsUnsafe) {
  }

  /// Starts from one result for each job, found at the given depth.
  Expected<Fixed> run(std::vector<FileResult> Results, Depth Parsed);

private:
  using Batch = std::vector<const Finding *>;

  llvm::Error converge(Fixed &State, Depth Parsed);
  llvm::Error applyMost(Batch Fixes, Fixed &State, Depth Parsed);
  std::vector<Finding> findingsOf(ArrayRef<FileResult> Results);
  /// Checks again the jobs that read one of these files.
  std::vector<FileResult> recheck(std::vector<FileResult> Results,
                                  const std::set<std::string> &Changed,
                                  const Overlay &Texts, Depth Parsed);

  const Project &Checked;
  Linter &Lint;
  Merger &Merge;
  bool AllowsUnsafe;
  /// The fixes that were taken back, and the errors that they brought.
  std::map<std::string, std::string> Rejected;
};

} // namespace clang::cudatidy
