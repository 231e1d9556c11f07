// A kernel's model as an export, so that another unit can bind it to a launch.

#pragma once

#include "checks/analysis/kernel/passes/Fault.h"
#include "checks/core/linking/Exchange.h"

namespace clang::cudatidy::kernel {

/// Stands for a kind of fault, and for the others that one mistake may show as.
uint64_t bitsOf(Fault::Kind Is);

/// Faulty has the bits of the faults that this unit finds.
Exported lend(const Lowered &Code, uint64_t Faulty, Unit &TU);
/// Null if no other unit has the kernel.
std::unique_ptr<Lowered> borrow(const FunctionDecl *Kernel, Unit &TU,
                                uint64_t &Faulty);

} // namespace clang::cudatidy::kernel
