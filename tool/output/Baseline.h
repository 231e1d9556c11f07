// A record of the findings that a project lives with for now, and of the files
// that cannot be analysed yet.
//
// An entry holds a line's code and not its number, so it matches until that
// line itself is edited.

#pragma once

#include "tool/output/Summary.h"

namespace clang::cudatidy {

class Baseline {
public:
  /// Root is the top of the checkout.
  static Expected<Baseline> read(StringRef Path, StringRef Root);
  /// Reads a baseline's text, with paths that start at Base.
  static Expected<Baseline> parse(StringRef Text, std::string Base);
  static llvm::Error write(const Summary &Run, StringRef Path);

  /// Suppresses the findings that are recorded. Texts has the files that differ
  /// from those on disk.
  void hideKnown(FileResult &Result, const Overlay &Texts) const;
  /// Whether a file is recorded as faring this badly, or worse.
  bool excuses(StringRef Path, Status Outcome) const;

private:
  /// A path, a check and the essence of a line.
  using Key = std::tuple<std::string, std::string, std::string>;
  /// How many such findings are under each heading.
  using Counts = std::map<std::string, uint64_t>;

  size_t filesFoundIn(StringRef Folder) const;

  std::string Base;
  std::map<Key, Counts> Findings;
  std::map<std::string, Status> Files;
};

} // namespace clang::cudatidy
