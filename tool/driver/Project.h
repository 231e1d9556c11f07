// Decides which files a run checks, and with which command and options.

#pragma once

#include "tool/driver/Command.h"
#include "tool/driver/Configuration.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace clang::cudatidy {

struct Request {
  /// Files and folders. With none, the whole project.
  std::vector<std::string> Paths;
  /// The compilation database, or its folder.
  std::string BuildPath;
  /// The flags after `--`, which take the place of a database.
  std::optional<std::vector<std::string>> Flags;
  std::string CudaPath;
};

struct Job {
  Command Build;
  tidy::ClangTidyOptions Options;
  /// Whether the file was found in a folder, and is in no database.
  bool IsGuessed = false;
  /// Whether it is here only because some branch of its includes leads to CUDA.
  bool MayBePlain = false;
};

struct Project {
  /// In order of path. A file that is built in several ways has several,
  /// and one that tests __CUDA_ARCH__ has one for each side.
  std::vector<Job> Jobs;
  /// The project's other source files, which a fix must not break.
  std::vector<Command> Unchecked;
  /// Whether Jobs has every file of the project that uses CUDA.
  bool IsWhole = false;
  /// Empty if there is none.
  std::string DatabasePath;
  /// The folders outside which no file is changed.
  std::vector<std::string> Roots;

  static Expected<Project> open(const Request &Wanted, Configuration &Config);
};

/// The flags of Entry, which may be another file's, or else the Given ones,
/// between the extra arguments of the options.
Expected<BuildFlags> flagsFor(StringRef File,
                              const tooling::CompileCommand *Entry,
                              ArrayRef<std::string> Given,
                              const tidy::ClangTidyOptions &Options);

} // namespace clang::cudatidy
