// The passes over a kernel's model. Some watch a block run, and the others only
// read the terms.

#pragma once

#include "checks/analysis/kernel/passes/Fault.h"

namespace clang::cudatidy::kernel {

/// The first block, those where the data runs out, and those that may meet it.
SmallVector<Triple> blocksToRun(const Model &Kernel, const Scenario &Setting);

std::unique_ptr<Observer> watchBounds(Faults &Out);
std::unique_ptr<Observer> watchUnsetShared(Faults &Out);
std::unique_ptr<Observer> watchRaces(const Model &Kernel, Faults &Out);
std::unique_ptr<Observer> watchCollisions(Faults &Out);
std::unique_ptr<Observer> watchBarriers(Faults &Out);

/// Whether each block stores a value of its own in the same global memory.
bool isStoreOfAllBlocks(const Model &Kernel, const Access &Use);

/// Holds the guards of a kernel against the grid of a launch.
void checkCoverage(const Model &Kernel, const Binding &Bound, Faults &Out);
void checkHalving(const Model &Kernel, const Binding &Bound, Faults &Out);
void checkGuards(const Model &Kernel, Faults &Out);
void checkRows(const Model &Kernel, Faults &Out);
void checkFormulas(const Model &Kernel, ArrayRef<Binding> Launches,
                   Faults &Out);
void checkScatters(const Model &Kernel, ArrayRef<Binding> Launches,
                   Faults &Out);

} // namespace clang::cudatidy::kernel
