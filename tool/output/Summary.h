// What a run has to say, and the formats that it can be said in.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/output/SourceText.h"
#include <set>

namespace clang::cudatidy {

class Summary {
public:
  struct File {
    std::string Path;
    Status Outcome;
    std::vector<Note> Errors;
    /// The errors are missing headers and features, which files may share.
    bool HasGaps = false;
    /// Whether a baseline records that the file cannot be analysed in full.
    bool IsExcused = false;
    /// Over all of its commands.
    std::set<LimitReached> Limits;

    /// How a baseline ranks it: to lose a header is worse than to have errors.
    Status standing() const { return HasGaps ? Status::Failed : Outcome; }
    /// The first error in the file itself, or else the file as a whole.
    Location firstError() const;
  };

  /// Named holds the paths as the user typed them.
  Summary(ArrayRef<FileResult> Results, std::vector<Finding> Findings,
          ArrayRef<std::string> Named, std::string Root = "/");

  /// In order of path, once each.
  std::vector<File> Files;
  std::vector<Finding> Findings;
  /// The top of the checkout.
  std::string Root;
  bool ShowsReplays = false;

  /// Whether every file was understood, or is excused.
  bool isComplete() const;

  /// A path as the user typed it, or else relative to the working directory if
  /// it lies in that.
  std::string shown(StringRef Path) const;
  /// A path relative to the root, if it lies in that.
  std::string fromRoot(StringRef Path) const;
  /// "path:line:column", with the path from the root.
  std::string placeOf(const Location &Where) const;
  /// One sentence on why a file was not understood in full.
  std::string troubleWith(const File &Each) const;

  /// Tells a finding from all others. It rests only on the check, the path from
  /// the root and the code, and not on line numbers or on the other findings.
  std::string fingerprintOf(const Finding &Found) const;
  std::string fingerprintOf(const File &Each) const;

  const SourceText &sourceOf(StringRef Path) const { return Texts.of(Path); }
  /// The line that holds a location, without its line end or byte order mark.
  StringRef lineAt(const Location &Where) const;

private:
  std::string Working;
  llvm::StringMap<std::string> Spellings;
  mutable Sources Texts;
};

StringRef nameOf(Status Outcome);
StringRef severityOf(const Finding &Found);
/// Also says whether the fix is safe.
std::string titleOf(const Fix &Remedy);

void printText(const Summary &Run, raw_ostream &Out);
void printJson(const Summary &Run, raw_ostream &Out);
void printSarif(const Summary &Run, raw_ostream &Out);
void printGitHub(const Summary &Run, raw_ostream &Out);
void printGitLab(const Summary &Run, raw_ostream &Out);

/// Names the files that were not understood in full and are not excused, with
/// their first errors. What several files lack is said once.
void printTrouble(const Summary &Run, raw_ostream &Out);

} // namespace clang::cudatidy
