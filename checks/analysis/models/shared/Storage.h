// The elements of vectors. To the analysis, a vector object is one cell, which
// points to its elements.

#pragma once

#include "checks/analysis/memory/state/Model.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

class Storage : MachineUser {
public:
  explicit Storage(Machine &Mem) : MachineUser(Mem) {}

  /// A pointer to the first element.
  Value of(const Value &Vector, const Container &Kind, const Expr *Node);
  Value countOf(const Value &Start);
  int64_t strideOf(const Value &Start) const;
  /// Gives a vector new elements, without ending its old ones.
  Value replace(const Value &Vector, const Container &Kind, const Expr *Node,
                const Value &Count);
  Value resize(const Value &Vector, const Container &Kind, const Expr *Node,
               const Value &Count, bool IsReserve = false);
  void end(const Value &Vector, const Stmt *At, Condition::Life How);
  /// Copies the value of Source, or the object at its address, to an element.
  void put(const Value &Place, QualType Type, const Expr *Source,
           const Value &Given, bool IsNew = true);
};

} // namespace clang::cudatidy
