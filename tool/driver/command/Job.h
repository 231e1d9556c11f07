// One reading of one file: its command, and the options of the checks.

#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "tool/driver/command/Command.h"

namespace clang::cudatidy {

/// What to print about a file, in place of its findings.
enum class Dump : uint8_t { Nothing, Memory, Kernels, Summaries, Time };

struct Job {
  Command Build;
  tidy::ClangTidyOptions Options;
  /// Whether the file was found in a folder, and is in no database.
  bool IsGuessed = false;
  /// Whether it is here only because some branch of its includes leads to CUDA.
  bool MayBePlain = false;
  Dump Shows = Dump::Nothing;
  /// Its name among the units of the project. Empty if it is checked alone.
  std::string Unit;
  /// The program or library that it is built for, if the build says.
  std::string Target;
};

/// A unit has the name of its file, and then a line of its own if that is built
/// in several ways.
inline StringRef fileOfUnit(StringRef Unit) { return Unit.split('\n').first; }

} // namespace clang::cudatidy
