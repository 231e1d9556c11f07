// Applies fixes in memory and parses again, until nothing is left to fix. A fix
// that brings a compile error or a finding, or that never settles, is dropped.
// Nothing is written here.

#pragma once

#include "tool/driver/run/Linter.h"
#include "tool/fix/Changes.h"
#include "tool/fix/Merge.h"

namespace clang::cudatidy {

struct DroppedFix {
  Location Where;
  std::string Check;
  std::string Title;
  /// What it did when it was tried, as in "brought the error ...".
  std::string Why;
};

struct Fixed {
  Changes Made;
  /// The findings whose fixes were applied, as they were before.
  std::vector<Finding> Applied;
  /// For each job, the result after the changes.
  std::vector<FileResult> Results;
  std::vector<Finding> Remaining;
  std::vector<DroppedFix> Dropped;

  /// Goes back to the results and findings of the files on disk, for a report
  /// on changes that are not written.
  void rewind(std::vector<FileResult> Originals, std::vector<Finding> Findings);
};

class FixLoop {
public:
  FixLoop(const Project &Checked, Linter &Lint, Merger &Merge,
          bool AllowsUnsafe)
      : Checked(Checked), Lint(Lint), Merge(Merge), AllowsUnsafe(AllowsUnsafe) {
  }

  /// Starts from one result for each job, found at the given depth. What
  /// comes of a run that was interrupted must not be used.
  Expected<Fixed> run(std::vector<FileResult> Results, Depth Parsed);

private:
  using Batch = std::vector<const Finding *>;

  /// Returns false if it took fixes back, so that the run must start again.
  Expected<bool> converge(Fixed &State);
  llvm::Error applyMost(Batch Fixes, Fixed &State);
  std::optional<std::string> harmIn(size_t Job, const FileResult &Before,
                                    const FileResult &After,
                                    const Changes &Trial) const;
  /// Rejects those of a batch that keep coming back.
  void watchForCycles(const Batch &Fixes, const Changes &Made);
  /// A fix may bring a finding that the next one cures, so only those left at
  /// the end are Unwanted. Returns whether there are more of them now.
  bool banNewFindings(const Fixed &State, ArrayRef<FileResult> Originals);
  /// Some errors show only inside the library's own function bodies. Has the
  /// jobs that gained one parsed in full from now on, starting with their
  /// Originals. Returns whether there are any.
  bool deepenWhereBroken(const Fixed &State,
                         std::vector<FileResult> &Originals);
  /// Sets Remaining and Dropped from the results.
  void takeStock(Fixed &State);
  /// The user's files that a job's result rests on.
  std::vector<std::string> filesOf(size_t Job, const FileResult &Result) const;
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
  /// The jobs and sites of the findings that no fix may bring.
  std::set<std::pair<size_t, std::string>> Unwanted;
  /// The fixes that were applied at each place since the last start.
  llvm::StringMap<std::vector<std::string>> History;
  bool IsCycling = false;
  /// For each job, how far it is parsed between passes.
  std::vector<Depth> Depths;
  /// For each job, the files of the units whose summaries it uses.
  std::vector<std::vector<std::string>> Behind;
  /// The last result of each job at each depth, and the key of its texts. When
  /// a batch is narrowed down, most files come round again as they were.
  std::map<std::pair<size_t, Depth>, std::pair<std::string, FileResult>> Latest;
};

} // namespace clang::cudatidy
