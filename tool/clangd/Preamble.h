// Keeps the user's headers within sight of the checks.
//
// clangd precompiles the includes at the top of a file, without their function
// bodies, and shows checks nothing of them. Many findings rest on a kernel or a
// helper in such a header.

#pragma once

#include "clang/Frontend/PrecompiledPreamble.h"

namespace clang::cudatidy {

/// Callbacks that do all that Inner does, and keep the user's headers whole in
/// the preamble of a CUDA file.
std::unique_ptr<PreambleCallbacks> keepUserHeaders(PreambleCallbacks &Inner);

/// The outermost declarations of the headers that were kept whole.
std::vector<Decl *> keptDeclarations(Preprocessor &PP, ASTContext &AST);

} // namespace clang::cudatidy
