// The limits that keep the work on a function linear in its length.

#pragma once

#include <cstddef>
#include <cstdint>

namespace clang::cudatidy {

/// A step is one expression. There are steps for the host's code, and as many
/// again for the device code that it starts, so that neither starves the other.
class Effort {
public:
  static constexpr unsigned DeepestCall = 8;
  /// For statements and expressions together, and well within the stack.
  static constexpr unsigned DeepestNesting = 400;

  explicit Effort(size_t Nodes)
      : ForFunction((4 * StepsPerCall) +
                    (StepsPerNode * static_cast<int64_t>(Nodes))),
        AtStart(ForFunction) {}

  void step() {
    --ForCall;
    --ForFunction;
  }
  /// For a summary, whose size stands for its steps. Returns whether any were
  /// left.
  bool spend(size_t Steps) {
    ForFunction -= static_cast<int64_t>(Steps);
    return ForFunction > 0;
  }
  /// A call in the function itself starts, with the calls that it makes in
  /// turn.
  void startCall() { ForCall = StepsPerCall; }
  int64_t spent() const { return AtStart - ForFunction; }
  bool hasStepsLeft(bool IsInCall) const {
    return ForFunction > 0 && (!IsInCall || ForCall > 0);
  }

private:
  static constexpr int64_t StepsPerCall = 5000;
  static constexpr int64_t StepsPerNode = 200;

  int64_t ForCall = 0;
  int64_t ForFunction;
  int64_t AtStart;
};

} // namespace clang::cudatidy
