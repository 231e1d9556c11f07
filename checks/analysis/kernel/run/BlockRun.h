// Follows a model for all the threads of one block at once, and tells the
// passes what they do.
//
// A known condition sends each thread its own way. Past an unknown one, all go
// both ways, and each path remembers what it assumes.

#pragma once

#include "checks/analysis/kernel/run/Assumptions.h"
#include "checks/analysis/kernel/run/Valuation.h"

namespace clang::cudatidy::kernel {

/// Why not every thread is on a path.
struct Parting {
  /// Of some unknown conditions, the one that most surely parts the threads.
  struct Cause {
    Place Condition = 0;
    Spread Varies = Spread::None;

    void add(const Cause &Other);
  };

  /// The latest known condition that sent threads elsewhere.
  Place Known = 0;
  Cause Unknown;
  /// The same without the bounds of loops. An `if` shows that the author
  /// expects some threads to fail it, but a loop needs a bound in any case,
  /// and that may well suit the block.
  Cause Guard;
  /// The path may not be taken at all.
  bool IsOptional = false;
};

struct Path : Team {
  const Assumption *Assumed = nullptr;
  Parting Parted;
};

class BlockRun;

class Observer {
public:
  virtual ~Observer() = default;
  virtual void access(BlockRun &Run, const Access &Use) {}
  virtual void wait(BlockRun &Run, const Wait &Call) {}
  virtual void multiply(BlockRun &Run, const Product &Made) {}
  /// Some rounds of a loop are left out.
  virtual void skip(BlockRun &Run, unsigned Loop) {}
  virtual void endBlock(BlockRun &Run) {}
};

class BlockRun {
public:
  /// What paths assume goes to Kept, so that it can outlive one block.
  BlockRun(const Model &Kernel, const Scenario &Setting, const Triple &Index,
           ArrayRef<Observer *> Passes, std::deque<Assumption> &Kept);

  void run();

  const Model &Kernel;
  const Scenario &Setting;
  const Triple Index;
  Valuation Values;
  Path Now;
  Threads Everyone;
  /// Goes up with each step.
  unsigned Clock = 0;
  /// It did not get to the end, for lack of a model or of time.
  bool IsCut = false;
  bool IsOverBudget = false;
  /// A thread is sure to fail an assertion, so the setting is not a real one.
  bool HasTrapped = false;

  /// The threads that are elsewhere, and have not returned early.
  Threads absent() const;
  /// The outermost running statement that the whole block began after a time.
  Place wholeBlockSince(unsigned Time) const;
  bool canReach(unsigned Thread, Doubt Most) const {
    return canCoincide({{Now.Assumed, Thread}}, Most);
  }

private:
  /// An open region, and the threads that wait at its end.
  struct Meeting {
    unsigned Region;
    Path Arrived;
    std::vector<Lanes> Merged;
    std::vector<Assumption::Way> Ways;
    /// Some thread has jumped past its end, and has done so other than by
    /// returning.
    bool IsEscaped = false;
    bool IsJumpedOver = false;
    /// Some thread may or may not have jumped past it.
    bool IsOpenEnded = false;
    /// What parted the threads at its start.
    Place Doubted = 0;
  };
  struct Statement {
    Begin Start;
    unsigned Time;
  };

  void execute(const Region &Part);
  void begin(const Begin &Start);
  void touch(const Access &Use);
  void enter(unsigned Index);
  void leave(const Leave &Jump);
  void arrive(unsigned Target, const Path &From,
              llvm::function_ref<Lanes(unsigned)> Value, bool IsUndecided);
  void resume(Meeting &At);
  void repeat(unsigned Index);
  void abandon(unsigned Index);

  ArrayRef<Observer *> Passes;
  std::deque<Assumption> &Kept;
  std::deque<Meeting> Open;
  SmallVector<Statement> Converged;
};

/// Moves the counters of a loop on to its last round but for one, if they go in
/// even steps and at least Fewest rounds are saved. Says whether it did.
bool skipRounds(const Model &Kernel, const Region &Loop, const Team &Running,
                Valuation &Values, int64_t Fewest);

} // namespace clang::cudatidy::kernel
