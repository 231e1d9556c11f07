// The work that the GPU may still be doing, and what would wait for it.
//
// Where it is unclear whether a call waits for some work, it is taken to.

#pragma once

#include "checks/analysis/memory/state/Value.h"

namespace clang::cudatidy {

/// Offsets that the first and the last of some accesses do not go beyond.
struct Span {
  std::optional<Term> First;
  std::optional<Term> Last;

  bool operator==(const Span &) const = default;
};

/// Work on one piece of memory.
struct Task {
  Work Started;
  Value Pointer;
  /// Unknown for a kernel, which may use anything after the pointer.
  std::optional<Term> Bytes;
  /// If there are any, the work keeps to these.
  SmallVector<Span, 0> Spans;
};

class InFlight {
public:
  /// Captured work does not run, and nothing may wait meanwhile.
  bool IsCapturing = false;

  /// Returns false if it had to forget older work to make room.
  bool add(Task Added, const Value &Stream);
  /// Whatever waits for Later, a stream or an event, now waits for Earlier too.
  void order(const Value &Earlier, const Value &Later);
  void waitFor(const Value &StreamOrEvent);
  void waitForAll() {
    Entries.clear();
    HasWaitedForAll = true;
  }
  /// Keeps what is running on both paths.
  void join(const InFlight &Other);

  /// Notes the work that the host's use of a pointer races with, or runs
  /// beside.
  void compare(Access &Use, const Value &Pointer) const;

  struct Entry : Task {
    /// The streams and events that end after it. Null is the default stream.
    SmallVector<Block *, 2> Followers;

    bool precedes(const Value &StreamOrEvent) const;
  };

  ArrayRef<Entry> entries() const { return Entries; }

  /// What may have been waited for on the way here. Null is the default stream.
  bool HasWaitedForAll = false;
  SmallVector<Block *, 1> Awaited;

private:
  void noteWait(const Value &StreamOrEvent);

  std::vector<Entry> Entries;
};

} // namespace clang::cudatidy
