// Parses one file and runs the checks on it, in this process.

#pragma once

#include "tool/driver/command/Job.h"
#include "tool/driver/parse/Intake.h"
#include "tool/driver/parse/Result.h"

namespace clang::cudatidy {

/// The texts that stand in for files on disk, by path.
using Overlay = std::map<std::string, std::string>;

/// How a unit takes part in its program.
struct Linking {
  /// Null if it is checked alone.
  OtherUnits *Others = nullptr;
  bool OffersFunctions = false;
};

/// With Headers, returns nothing if the file must be parsed without them.
std::optional<FileResult> analyse(const Job &Task, const Overlay &Texts,
                                  Depth Parsed, Preloaded *Headers,
                                  Linking Part);

} // namespace clang::cudatidy
