// Writes down what a trial has shown of a function.

#pragma once

#include "checks/analysis/summary/record/Trial.h"
#include "checks/analysis/summary/replay/Function.h"
#include "checks/analysis/symbolic/Substitution.h"

namespace clang::cudatidy::summary {

class Recorder {
public:
  explicit Recorder(Trial &Run);

  Atoms Terms;
  NodeWriter Nodes;
  Function Does;
  /// The kernels that a caller may want to judge again.
  SmallVector<const FunctionDecl *> Launched;

private:
  // In Recorder.cpp: values, and the state at the end.
  std::optional<Term> termOf(const std::optional<Term> &Number);
  unsigned regionOf(const Memory *Described);
  Datum datumOf(const Value &Seen);
  Datum datumOf(const Reading &Seen);
  Started startOf(const Work &Running);
  Outcome outcomeOf(Block *Target);
  void recordWork();
  void recordState();

  // In Moments.cpp: the events.
  bool isGiven(const std::optional<Term> &Number) const;
  bool isGiven(const Reading &Seen) const;
  Moment momentOf(const Event &Seen);
  Operand operandOf(const Reading &Seen);
  template <typename CallKind>
  LibraryCall recordCall(const Invocation<CallKind> &Seen);
  void recordUses();
  void recordCalls();
  void recordLaunches();

  Trial &Run;
  Store &Heap;
  Substitution Numbers;
  llvm::DenseSet<const Atom *> GivenAtoms;
  /// The blocks, in the order of their regions.
  std::vector<Block *> Blocks;
  llvm::DenseMap<const Block *, unsigned> Positions;
};

/// For --dump=summaries.
std::string spell(const Recorder &Made);

} // namespace clang::cudatidy::summary
