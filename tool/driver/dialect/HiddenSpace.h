// nvcc reads device code only with __CUDA_ARCH__ defined, so a macro may give a
// function its execution space on that side alone. Clang reads kernels on the
// host side too.

#pragma once

#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

/// Whether a macro in front of the function's name is empty here, and has
/// another definition with `__device__`.
bool hasHiddenSpace(const FunctionDecl *Function, Preprocessor &PP);

} // namespace clang::cudatidy
