// A plausible block for a kernel whose launch does not say.

#pragma once

#include "checks/analysis/kernel/model/Model.h"

namespace clang::cudatidy::kernel {

/// The number of blocks or threads along each axis, where it is known.
using Extent = std::array<std::optional<int64_t>, 3>;
using Triple = std::array<int64_t, 3>;

/// Fills in the axes that Given lacks, for about Threads in all. It keeps
/// within what the kernel's own strides and shared arrays allow.
Triple guessBlock(const Model &Kernel, const Extent &Given, int64_t Threads);

} // namespace clang::cudatidy::kernel
