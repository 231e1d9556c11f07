// The options that a configuration may give under CheckOptions.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang::cudatidy {

constexpr llvm::StringLiteral SettingPrefix = "cuda-tidy.";

/// Any other name is taken for a misspelling.
constexpr llvm::StringLiteral SettingNames[] = {
    "CheckMacro",           "DeviceAllocators",
    "EmptyGrids",           "Exclude",
    "LargeArrays",          "ManagedAllocators",
    "PageableMemoryAccess", "PinnedAllocators",
    "UnboundedLaunches",    "UnboundedSizes",
};

} // namespace clang::cudatidy
