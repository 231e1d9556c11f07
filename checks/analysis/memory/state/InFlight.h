// The work that the GPU may still be doing, and what would wait for it.
//
// Where it is unclear whether a call waits for some work, it is taken to.

#pragma once

#include "checks/analysis/memory/state/Value.h"

namespace clang::cudatidy {

class InFlight {
public:
  /// Captured work does not run, and nothing may wait meanwhile.
  bool IsCapturing = false;

  /// Bytes is unknown for a kernel, which may use anything after the pointer.
  void add(Work Started, const Value &Stream, const Value &Pointer,
           std::optional<Term> Bytes);
  /// Whatever waits for Later, a stream or an event, now waits for Earlier too.
  void order(const Value &Earlier, const Value &Later);
  void waitFor(const Value &StreamOrEvent);
  void waitForAll() { Entries.clear(); }
  /// Keeps what is running on both paths.
  void join(const InFlight &Other);

  /// The work with which the host's use of a pointer would race.
  std::optional<Work> racingWith(const Value &Pointer, bool Writes) const;

private:
  struct Entry {
    Work Started;
    Value Pointer;
    std::optional<Term> Bytes;
    /// The streams and events that end after it. Null is the default stream.
    SmallVector<Block *, 2> Followers;

    bool precedes(const Value &StreamOrEvent) const;
  };

  std::vector<Entry> Entries;
};

} // namespace clang::cudatidy
