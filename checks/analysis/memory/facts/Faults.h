// Turns events into findings: where to report one, and the notes that show how
// the memory got there.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"
#include "checks/core/Doubts.h"

namespace clang::cudatidy {

template <typename EventKind> struct Fault {
  const EventKind &Seen;
  /// The event's own node, or the call of a helper that others call rightly.
  const Expr *Where;

  /// Whether every caller that was seen has the fault, so that the code at the
  /// event's node is the place for a fix.
  bool isInPlace() const { return Where == Seen.Node; }
};

struct Verdict {
  const Event *Seen;
  bool IsFault;
};

/// For each fault that deserves a report, its position in All, and its place.
std::vector<std::pair<size_t, const Expr *>> blame(ArrayRef<Verdict> All);

/// The events for which IsFault holds, without the repeats that loops and
/// longer chains of calls cause.
template <typename EventKind>
std::vector<Fault<EventKind>> faults(const std::vector<EventKind> &Events,
                                     auto IsFault) {
  std::vector<Verdict> All;
  All.reserve(Events.size());
  for (const EventKind &Each : Events)
    All.push_back({&Each, static_cast<bool>(IsFault(Each))});
  std::vector<Fault<EventKind>> Found;
  for (const auto &[Index, Where] : blame(All))
    Found.push_back({Events[Index], Where});
  return Found;
}

/// Such as "device memory".
StringRef describe(Space Where);
/// What releases memory of a family, such as "cudaFree" or "delete[]".
StringRef releaserOf(Family Allocator);

/// Notes on where a pointer came from, and what it was stored in since.
std::vector<Note> trace(Unit &TU, const Reading &Pointer);

/// Notes on the calls that lead to an event.
Evidence traceCalls(Unit &TU, const Event &Seen, const Expr *Where);

template <typename EventKind>
Evidence trace(Unit &TU, const Fault<EventKind> &Found,
               const Reading &Pointer) {
  Evidence Facts = traceCalls(TU, Found.Seen, Found.Where);
  llvm::append_range(Facts.Notes, trace(TU, Pointer));
  return Facts;
}

/// The note on what ended a piece of memory.
Note traceEnd(Unit &TU, const Reading &Pointer);

/// The pointer through which an lvalue such as `p[i].x` or `*p` is reached. It
/// is the expression itself if there is none.
const Expr *pointerIn(const Expr *Place);

} // namespace clang::cudatidy
