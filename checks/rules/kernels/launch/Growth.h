// The sizes of a launch that are not known, but grow or shrink with the data.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

/// Whether the block is a count divided by the grid's size and rounded up,
/// which is how the number of blocks is found, and nothing tests it unless
/// CannotRun.
bool isBlockCount(const Launch &Start, int64_t GridWidth, bool CannotRun,
                  const Unit &TU);

/// The block size that the grid is computed for, if the block is instead the
/// very count that the grid divides.
std::optional<int64_t> intendedBlock(const LaunchUse &Use, const Unit &TU);

/// Each says what may go wrong for some data, or nothing.
std::string unboundedSize(const LaunchUse &Use, Unit &TU);
std::string emptyGrid(const LaunchUse &Use, Unit &TU);

} // namespace clang::cudatidy
