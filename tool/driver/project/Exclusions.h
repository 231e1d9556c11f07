// The files that the user asked to leave alone, by --exclude or in the
// configuration.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/driver/project/Project.h"
#include "llvm/Support/GlobPattern.h"

namespace clang::cudatidy {

class Exclusions {
public:
  /// Reads Globs, and those in each job's options. The folders above Root take
  /// no part in a match.
  static Expected<Exclusions> read(ArrayRef<std::string> Globs,
                                   ArrayRef<Job> Jobs, std::string Root);

  /// Whether a file is excluded when it is read as part of that job.
  bool covers(StringRef Path, const Job &Task) const;
  /// Hides the findings in excluded files, and stops the fixes that would
  /// change one.
  void enforce(FileResult &Result, const Job &Task) const;

private:
  struct Pattern {
    /// The matcher points into the text.
    std::unique_ptr<std::string> Text;
    llvm::GlobPattern Matcher;
  };

  llvm::Error compile(StringRef Glob, const Twine &Origin);
  bool matches(StringRef Glob, StringRef Path) const;

  std::string Root;
  std::vector<std::string> Everywhere;
  std::map<std::string, Pattern, std::less<>> Patterns;
};

} // namespace clang::cudatidy
