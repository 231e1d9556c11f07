// Builds the regions of a model, and merges the variables where paths meet.

#pragma once

#include "checks/analysis/kernel/lowering/Locals.h"

namespace clang::cudatidy::kernel {

class Flow {
public:
  using Body = llvm::function_ref<void(unsigned Region)>;

  explicit Flow(Model &Kernel) : Kernel(Kernel) {}

  /// The path that is being lowered.
  struct State {
    Locals Held;
    const Guard *Guards = nullptr;
    bool IsLive = true;
  } Now;

  void emit(Step Next);
  /// Goes on after the end of the region that Lower fills.
  void region(Body Lower, Region::Kind Is = Region::Kind::Block, Place At = 0);
  /// Lower makes one round, and gets the region that a `break` leaves.
  void loop(Place At, Body Lower);
  void leave(unsigned Target) { leaveIf(1, true, Target, 0); }
  void leaveIf(const Term &Condition, bool When, unsigned Target, Place At,
               bool IsLoopTest = false);

  Value newObject();
  /// The Id that the next object gets.
  unsigned nextObject() const { return Objects; }
  unsigned innermostLoop() const { return Loop; }
  /// A loop is lowered twice. The first time only shows what it changes, so no
  /// variable's value may be relied on.
  bool isTrial() const { return IsTrial; }

private:
  struct OpenRegion {
    unsigned Region;
    std::vector<State> Arrivals;
    /// Threads may arrive in different rounds of a loop.
    bool EndsLoop = false;
  };
  /// A cell, or with no offset the rest of an object.
  struct Part {
    unsigned Object;
    std::optional<int64_t> Offset;
    int64_t Bytes;
    bool ChangesTarget = false;
  };

  unsigned open(Region::Kind Is, Place At);
  void merge(OpenRegion &Closed);
  void mergePart(OpenRegion &Closed, const Part &Which);
  std::optional<Value> valueIn(const State &Path, const Part &Which);
  void setPart(const Part &Which, const Value &Held);
  Term addMerged(unsigned Index, ArrayRef<Term> Ways);
  std::vector<Part> changedBy(Body Lower);

  Model &Kernel;
  std::vector<OpenRegion> Open;
  unsigned Objects = 0;
  unsigned Loop = 0;
  bool IsTrial = false;
};

} // namespace clang::cudatidy::kernel
