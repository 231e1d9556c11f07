// Finds values for unknowns, with Z3.
//
// Numbers are integers with no width. The effort is limited in Z3's own steps,
// so an answer does not depend on the machine.

#pragma once

#include "checks/analysis/symbolic/PathCondition.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

using Assignment = llvm::SmallMapVector<const Atom *, int64_t, 8>;

/// Nothing if an unknown has no value, or C++ defines no result.
std::optional<int64_t> evaluate(const Term &Number, const Assignment &Values);

struct Constraint {
  using Says = PathCondition::Fact::Says;

  Term About;
  Says That;

  std::optional<bool> holdsFor(const Assignment &Values) const;
};

/// Values that meet all the constraints. They are those of Fixed, and as many
/// of Wished as can be had, the earlier ones first. Nothing if there are none,
/// or if they are too hard to find.
std::optional<Assignment> solve(llvm::ArrayRef<Constraint> All,
                                const Assignment &Fixed,
                                const Assignment &Wished = {});

} // namespace clang::cudatidy
