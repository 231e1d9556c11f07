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
  /// By input, and by buffer.
  std::vector<Term> Inputs;
  std::vector<std::optional<Room>> Rooms;
  /// What the host's path says of the unknowns.
  std::vector<Constraint> Facts;
  /// All those in the sizes, oldest first.
  SmallVector<const Atom *> Unknowns;
  /// Whether the launch is also seen from a caller, which knows more.
  bool HasCaller = false;
};

/// Spare makes the unknowns that the host has no term for.
Binding bind(const Model &Kernel, const LaunchUse *Start, Atoms &Spare);

/// The launches that differ, those that know most first.
std::vector<Binding> bindAll(const Model &Kernel,
                             ArrayRef<const LaunchUse *> Launches, Atoms &Spare);

/// The division that turns a count into a number of blocks, or null.
const Operation *divisionIn(const Term &Blocks);
/// Whether such a number allows for a count that does not fill its last block.
bool roundsUp(const Term &Blocks);

} // namespace clang::cudatidy::kernel
