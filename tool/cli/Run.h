// One run over a project: check, fix and report.

#pragma once

#include "tool/cli/Options.h"

namespace clang::cudatidy {

enum ExitStatus : uint8_t { Clean = 0, FindingsRemain = 1, NotDone = 2 };

Expected<ExitStatus> run(Project Checked, const Options &Asked);

} // namespace clang::cudatidy
