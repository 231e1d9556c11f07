// Carries out the summary of a function that another unit defines, as if its
// body were followed.

#pragma once

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

/// Nothing if the call has to be taken for unseen code. Place is where a result
/// of class type goes.
std::optional<Value> replayCall(Machine &Mem, const FunctionDecl *Callee,
                                const Stmt *Site, const Value &This,
                                ArrayRef<Value> Arguments, const Value &Place);

/// The same for a kernel. Returns whether it has a summary.
bool replayLaunch(Machine &Mem, const LaunchUse &Start,
                  ArrayRef<Value> Arguments, const Value &Stream);

} // namespace clang::cudatidy
