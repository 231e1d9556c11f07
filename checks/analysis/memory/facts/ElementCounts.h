// Tells from the rest of the unit that a size in bytes is a number of elements,
// with no knowledge of how large the buffer is.

#pragma once

#include "checks/analysis/memory/facts/SizedCalls.h"

namespace clang::cudatidy {

/// A note on what shows that a call's size counts elements. Nothing if it may
/// count bytes.
std::optional<Note> showCount(const SizedCall &Given, Unit &TU);

} // namespace clang::cudatidy
