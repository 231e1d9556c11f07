// Applies fixes in memory and parses again, until nothing is left to fix. A fix
// that brings a compile error is taken back. Nothing is written here.

#pragma once

#include "tool/driver/run/Linter.h"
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

  /// Returns false if it took fixes back, so that the run must start again.
  Expected<bool> converge(Fixed &State);
  llvm::Error applyMost(Batch Fixes, Fixed &State);
  /// Some errors show only inside the library's own function bodies. Has the
  /// jobs that gained one parsed in full from now on, starting with their
  /// Originals. Returns whether there are any.
  bool deepenWhereBroken(const Fixed &State,
                         std::vector<FileResult> &Originals);
  std::vector<Finding> findingsOf(ArrayRef<FileResult> Results);
  /// Checks again the jobs that read one of these files.
  std::vector<FileResult> recheck(std::vector<FileResult> Results,
                                  const std::set<std::string> &Changed,
                                  const Overlay &Texts, Depth AtLeast);

  const Project &Checked;
  Linter &Lint;
  Merger &Merge;
  bool AllowsUnsafe;
  /// The fixes that were taken back, and why.
  std::map<std::string, std::string> Rejected;
  /// For each job, how far it is parsed between passes.
  std::vector<Depth> Depths;
  /// The last result of each job at each depth, and the key of its texts. When
  /// a batch is narrowed down, most files come round again as they were.
  std::map<std::pair<size_t, Depth>, std::pair<std::string, FileResult>> Latest;
};

} // namespace clang::cudatidy
