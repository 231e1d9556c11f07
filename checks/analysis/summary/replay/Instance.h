// One call of a summarised function: what its regions and numbers are here.

#pragma once

#include "checks/analysis/memory/state/Machine.h"
#include "checks/analysis/summary/replay/Function.h"
#include "checks/analysis/symbolic/Substitution.h"

namespace clang::cudatidy::summary {

/// A summary as it was read.
struct Loaded {
  Atoms Terms;
  Function Does;
  std::optional<NodeReader> Nodes;
};

struct Operands {
  Value This;
  ArrayRef<Value> Arguments;
  Value Place;
};

class Instance : protected MachineUser {
public:
  /// Reads what the function is given, and makes the memory that it makes.
  Instance(Machine &Mem, Loaded &Callee, const Activation *Call,
           const Operands &Given);

  Value valueOf(const Datum &Said);
  Term termOf(const Term &Said) { return Numbers.of(Said); }
  std::optional<Term> termOf(const std::optional<Term> &Said) {
    return Said ? std::optional(Numbers.of(*Said)) : std::nullopt;
  }
  const Region &regionOf(const Datum &Said) const {
    return Does.Regions[Said.Region - 1];
  }
  /// Whether the caller knows a number that the function itself did not.
  bool settles(const std::optional<Term> &Said) {
    return Said && !Said->constant() && termOf(*Said).constant();
  }

  const Function &Does;
  NodeReader &Nodes;
  const Activation *const Call;
  /// Where each region starts. One that is null here has no target.
  std::vector<Value> Starts;

private:
  Value find(const Provenance &From, const Operands &Given,
             llvm::function_ref<Value()> Conjure);
  Memory describe(const Region &Said);
  Value bind(const Region &Said, const Operands &Given);
  void bind(const GivenNumber &Said, const Operands &Given);
  bool hasBytesIn(const std::optional<Term> &Said) const;

  Substitution Numbers;
  SmallVector<const Atom *> InBytes;
};

/// Adds the events of the call. For a launch of a kernel, they become its own.
void replayEvents(Machine &Mem, Instance &Callee, const LaunchUse *Start);
/// Leaves memory, and the work in flight, as the call does.
void replayEffects(Machine &Mem, Instance &Callee, const LaunchUse *Start);

} // namespace clang::cudatidy::summary
