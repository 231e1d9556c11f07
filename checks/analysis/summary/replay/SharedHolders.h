// Pointer members and globals that several units may set. Such a holder is of a
// known kind only if every unit that stores to it agrees.

#pragma once

#include "checks/analysis/memory/state/Holders.h"
#include "checks/core/linking/Exchange.h"

namespace clang::cudatidy {

/// Fills in the blocks that were read from such holders.
void resolveSharedHolders(Unit &TU, MemoryFacts &Facts,
                          std::deque<Block> &Blocks);

/// What the unit stores in each of them, if anything. Text may be null.
std::vector<Exported> exportSharedHolders(Unit &TU, std::string *Text);

} // namespace clang::cudatidy
