// The command line of cuda-tidy.

#pragma once

#include "tool/driver/project/Selection.h"
#include "tool/driver/system/Workers.h"
#include "tool/output/Summary.h"

namespace clang::cudatidy {

struct Options {
  Request Wanted;
  Selection Selected;
  Configuration Config;
  std::vector<tidy::FileFilter> LineFilter;

  bool AllowsNoChecks = false;
  bool VerifiesConfig = false;
  bool ShowsVersion = false;
  bool ListsChecks = false;
  bool DumpsConfig = false;
  std::optional<std::string> Explain;
  std::string ExportCommands;

  bool Fixes = false;
  bool AllowsUnsafe = false;
  bool Diffs = false;
  std::string Verify;
  std::string ExportFixes;

  void (*Print)(const Summary &, raw_ostream &) = printText;
  std::optional<std::string> Baseline;
  std::optional<std::string> WriteBaseline;
  std::optional<bool> UsesColor;
  bool IsQuiet = false;
  bool ShowsStats = false;
  bool ShowsReplays = false;
  Dump Shows = Dump::Nothing;
  bool ExitsZero = false;

  Workers Crew;
  Depth Parsed = Depth::Declarations;
  bool KeepsCache = true;
  std::string CacheFolder;
  uint64_t CacheBytes = 0;

  /// Exits after --help.
  static Expected<Options> parse(ArrayRef<const char *> Arguments);
};

} // namespace clang::cudatidy
