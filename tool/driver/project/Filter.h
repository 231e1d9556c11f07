// Which findings the user asked not to see.

#pragma once

#include "checks/core/Finding.h"
#include "tool/driver/project/Project.h"

namespace clang::cudatidy {

/// Reads the value of --line-filter.
Expected<std::vector<tidy::FileFilter>> parseLineFilter(StringRef Json);

/// Applies the header filters of a job's options, and --line-filter.
bool isFilteredOut(const Finding &Found, const Job &Task,
                   ArrayRef<tidy::FileFilter> Lines);

} // namespace clang::cudatidy
