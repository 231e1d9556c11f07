// What one launch says of a kernel's sizes, inputs and buffers, as terms over
// the host's unknowns.

#pragma once

#include "checks/analysis/kernel/lowering/Lowering.h"
#include "checks/analysis/memory/facts/Facts.h"
#include "checks/analysis/symbolic/Solver.h"

namespace clang::cudatidy::kernel {

struct Binding {
  /// The memory behind a pointer, in bytes.
  struct Room {
    Term Before;
    Term After;
  };

  /// Null if no launch is in sight. All is then unknown.
  const LaunchUse *Start = nullptr;
  std::array<Term, 3> Grid;
  std::array<Term, 3> Block;
  std::optional<Term> SharedBytes;
  /// By input, and by buffer.
  std::vector<Term> Inputs;
  std::vector<std::optional<Room>> Rooms;
  /// What the host's path says of the unknowns.
  std::vector<Constraint> Facts;
  /// All those in the sizes.
  SmallVector<const Atom *> Unknowns;
  /// Values that an unknown takes from a table.
  SmallVector<std::pair<const Atom *, int64_t>, 0> Choices;
  /// Whether the launch is also seen from a caller, which knows more.
  bool HasCaller = false;
};

/// Spare makes and keeps the unknowns.
Binding bind(const Model &Kernel, const LaunchUse *Start,
             const MemoryFacts &Host, Atoms &Spare);

/// The launches that differ, those that know most first.
std::vector<Binding> bindAll(const Model &Kernel,
                             ArrayRef<const LaunchUse *> Launches,
                             const MemoryFacts &Host, Atoms &Spare);

/// The division that turns a count into a number of blocks, or null.
const Operation *divisionIn(const Term &Blocks);
/// Whether such a number allows for a count that does not fill its last block.
bool roundsUp(const Term &Blocks);

} // namespace clang::cudatidy::kernel
