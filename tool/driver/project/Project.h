// Decides which files a run checks, and with which command and options.

#pragma once

#include "tool/driver/program/Neighbours.h"
#include "tool/driver/project/Configuration.h"

namespace clang::cudatidy {

struct Request {
  /// Files and folders. With none, the whole project.
  std::vector<std::string> Paths;
  /// The compilation database, or its folder.
  std::string BuildPath;
  /// The flags after `--`, which take the place of a database.
  std::optional<std::vector<std::string>> Flags;
  std::string CudaPath;
  /// Each file is checked with no knowledge of the others.
  bool IsSingleFile = false;
  /// A saved log of a build, which takes the place of a database.
  std::string BuildLog;
};

struct Project {
  /// In order of path. A file that is built in several ways has several,
  /// and one that tests __CUDA_ARCH__ has one for each side.
  std::vector<Job> Jobs;
  /// The project's other source files, which a fix must not break.
  std::vector<Command> Unchecked;
  /// The .cu files that the database lacks and no job reads.
  std::vector<std::string> LeftOut;
  /// Whether Jobs has every file of the project that uses CUDA.
  bool IsWhole = false;
  /// Empty if there is none.
  std::string DatabasePath;
  /// The folders outside which no file is changed.
  std::vector<std::string> Roots;
  std::unique_ptr<Neighbours> Around;

  /// Its arguments have to outlive it.
  static Expected<Project> open(const Request &Wanted, Configuration &Config);
};

} // namespace clang::cudatidy
