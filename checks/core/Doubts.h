// A fix rests on the callers and the configuration that this parse has seen. It
// is safe only if no others could make it wrong.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// What a finding rests on.
struct Evidence {
  std::vector<Note> Notes;
  /// The functions that have the fault only by what their callers pass.
  SmallVector<const FunctionDecl *, 2> Helpers;
};

/// Why a fix of the finding at Loc might not suit all who use the code.
std::optional<Note> doubtAbout(Unit &TU, SourceLocation Loc,
                               const Evidence &Facts);

} // namespace clang::cudatidy
