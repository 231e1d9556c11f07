// The stages of the analysis as text, for people and for tests. The layer that
// computes a stage defines its dump.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

std::string dumpMemory(Unit &TU);
std::string dumpKernels(Unit &TU);

} // namespace clang::cudatidy
