// Decides which scenarios and blocks of a kernel to run, and which of their
// faults to believe.

#pragma once

#include "checks/analysis/kernel/passes/Fault.h"

namespace clang::cudatidy::kernel {

struct Verdict {
  Faults All;
  /// For each product that a launch decides, whether it wraps.
  llvm::DenseMap<Place, bool> Wraps;
  uint64_t Work = 0;
  bool IsOverBudget = false;
  /// The first launch that was not run, if there are too many.
  const LaunchUse *Untried = nullptr;
};

Verdict judge(const Model &Kernel, ArrayRef<Binding> Launches);

/// The certain access that needs the most dynamic shared memory, and how much.
std::pair<const Access *, int64_t> dynamicNeedOf(const Model &Kernel,
                                                 const Binding &Bound);

} // namespace clang::cudatidy::kernel
