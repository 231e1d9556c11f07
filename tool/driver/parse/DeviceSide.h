// The second parse of a file that tests __CUDA_ARCH__, which sees the branches
// that the host side skips.
//
// Host code means little on this side, and Clang knows the toolkit's device
// side less well than nvcc, so only part of what it says is kept.

#pragma once

#include "tool/driver/parse/Intake.h"

namespace clang::cudatidy {

/// Drops the findings in host functions that this side reads differently,
/// unless they are in a conditional on __CUDA_ARCH__.
void siftDeviceSide(std::vector<Finding> &Findings, const Intake &Read,
                    ASTContext &AST);
/// Drops all errors, unless the first is one that nvcc would give too.
void siftDeviceSide(std::vector<CompileError> &Errors);

} // namespace clang::cudatidy
