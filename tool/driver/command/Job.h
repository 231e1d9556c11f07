// One reading of one file: its command, and the options of the checks.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "tool/driver/command/Command.h"

namespace clang::cudatidy {

struct Job {
  Command Build;
  tidy::ClangTidyOptions Options;
  /// Whether the file was found in a folder, and is in no database.
  bool IsGuessed = false;
  /// Whether it is here only because some branch of its includes leads to CUDA.
  bool MayBePlain = false;
};

} // namespace clang::cudatidy
