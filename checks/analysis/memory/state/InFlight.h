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
  bool IsKernel = false;
};

struct Guard;

/// A capture that has begun on every path that leads here.
struct Capture {
  const Expr *Begin;
  const Block *Stream;
  bool IsRelaxed;
  const Guard *Guards;

  bool operator==(const Capture &) const = default;
};

class InFlight {
public:
  /// Captured work does not run, and nothing may wait meanwhile.
  bool IsCapturing = false;
  std::optional<Capture> Certain;

  /// Returns false if it had to forget older work to make room.
  bool add(Task Added, const Value &Stream);
  /// Whatever waits for Later, a stream or an event, now waits for Earlier too.
  void order(const Value &Earlier, const Value &Later);
  void waitFor(const Value &StreamOrEvent);
  /// What a stream waits for, its later work and its followers wait for too.
  void advance(const Value &Stream);
  /// Whatever waits for the stream now waits for all work.
  void orderAllBefore(const Value &Stream);
  /// Adds work that only other streams can race with, and returns what it races
  /// with. Without Bytes, only the place of its pointer is sure to be used.
  std::optional<Work> queue(const Task &Added, const Value &Stream,
                            const std::optional<Term> &Size);
  /// The streams may have been ordered in a way that was not followed.
  void forgetQueued() { Queued.clear(); }
  void waitForAll() {
    Entries.clear();
    Queued.clear();
    Certain.reset();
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
    void addFollower(Block *Later) {
      if (!llvm::is_contained(Followers, Later))
        Followers.push_back(Later);
    }
  };

  ArrayRef<Entry> entries() const { return Entries; }

  /// What may have been waited for on the way here. Null is the default stream.
  bool HasWaitedForAll = false;
  SmallVector<Block *, 1> Awaited;

private:
  void noteWait(const Value &StreamOrEvent);

  /// What the host may race with, and what other streams may.
  std::vector<Entry> Entries;
  std::vector<Entry> Queued;
};

} // namespace clang::cudatidy
