// What calls do to streams, and the events that show their misuse.

#pragma once

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

class Streams : MachineUser {
public:
  explicit Streams(Machine &Mem) : MachineUser(Mem) {}

  /// The stream that a handle stands for. Null is the legacy default stream.
  Value resolve(const Value &Handle);
  Value byDefault() { return resolve(Value::number(0)); }
  void noteHandle(const Expr *Node, const Value &Handle, bool Ends = false);

  /// A call puts work on a stream, whatever memory that uses.
  void submit(const Expr *Site, const Value &Stream);
  /// Holds a part of that work against what is on other streams.
  void queue(const Task &Started, const Expr *Argument, const Value &Stream);
  /// Whether the unit has any stream but the default one.
  bool areSeveral();

  void beginCapture(const Expr *Site, const Value &Stream, bool IsRelaxed);
  void runGraph(const Value &Stream);
  /// Null stands for the whole device.
  void noteWait(const Expr *Site, const Value *Stream);
  /// An allocation or a release that is on no stream.
  void noteAllocation(const Expr *Site);

private:
  void noteHazard(const Expr *Site, CaptureHazard::By How, bool IsForbidden);
  bool hasStreamsFromOutside() const;
  bool waitsForCaptured(const Value &Stream) const;
};

} // namespace clang::cudatidy
