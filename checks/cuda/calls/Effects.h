// Whether running a piece of code could change anything, which decides if a fix
// may repeat it, move it, or put other code ahead of it.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

/// In order of weight.
enum class SideEffect : uint8_t {
  None,
  /// It prints, which no other code can notice.
  Output,
  Any,
};

/// Code that cannot be seen may do anything. A jump counts as an effect.
SideEffect sideEffectOf(const Stmt *Node, Unit &TU);

/// For code that Clang dropped: whether it could change what Watched means.
bool mayDisturb(TokenSpan Code, TokenSpan Watched, Unit &TU);

/// Whether a function puts work on streams that it names, which need not wait
/// for the default stream.
bool usesStreams(const FunctionDecl *Function, Unit &TU);

} // namespace clang::cudatidy
