// The options for each file, from .clang-tidy files and the command line.
//
// It differs from clang-tidy's own reader in that a broken file is an error,
// and that a list of checks written for clang-tidy alone leaves ours as they
// are.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"

namespace clang::cudatidy {

/// The checks that are on by default, as a list of globs.
std::string defaultChecks();

/// Whether a list of globs says anything about this tool's checks in
/// particular.
bool namesOurChecks(StringRef Checks);

/// The error for a misspelt name, which suggests the nearest right one.
llvm::Error noSuchCheck(StringRef Glob, StringRef Origin);

class Configuration {
public:
  /// Overrides, from the command line, come last.
  static Expected<Configuration> create(tidy::ClangTidyOptions Overrides);

  /// Reads Text in place of the .clang-tidy files. Origin names it in errors.
  llvm::Error use(StringRef Text, StringRef Origin);

  Expected<tidy::ClangTidyOptions> forFile(StringRef File);

  /// The header filter of some options, if it was chosen. A file that says
  /// `.*` only repeats the default, which leaves libraries out.
  std::string librariesAskedFor(const tidy::ClangTidyOptions &Options) const;

private:
  Expected<tidy::ClangTidyOptions> forFolder(StringRef Folder);

  tidy::ClangTidyOptions Overrides;
  std::optional<tidy::ClangTidyOptions> Chosen;
  llvm::StringMap<tidy::ClangTidyOptions> Folders;
};

} // namespace clang::cudatidy
