// Turns an export into an answer.

#pragma once

#include "checks/core/linking/Exchange.h"
#include "clang/Basic/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang::cudatidy {

/// Null if the unit has no such export.
using ExportFinder =
    llvm::function_ref<const Exported *(StringRef Unit, StringRef Key)>;

/// A spot that cannot be found is left without a place.
Answer answerFrom(const std::string &Unit, const Exported &Given,
                  ExportFinder Find);

} // namespace clang::cudatidy
