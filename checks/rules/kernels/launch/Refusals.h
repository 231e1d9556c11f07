// The known sizes for which the runtime refuses a launch.

#pragma once

#include "checks/analysis/kernel/Kernels.h"
#include "checks/cuda/calls/Intrinsics.h"

namespace clang::cudatidy {

constexpr std::array<int64_t, 3> BlockLimits{LargestBlock, LargestBlock, 64};
constexpr std::array<int64_t, 3> GridLimits{INT32_MAX, 65535, 65535};

/// Each says what is wrong, or nothing.
std::string blockFault(const Extent &Block, const FunctionDecl *Kernel,
                       const Unit &TU);
std::string refusalOf(const LaunchUse &Use, Unit &TU);

} // namespace clang::cudatidy
