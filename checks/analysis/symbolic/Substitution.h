// Carries terms over from one set of atoms to another.

#pragma once

#include "checks/analysis/symbolic/Atoms.h"
#include "llvm/ADT/DenseMap.h"

namespace clang::cudatidy {

class Substitution {
public:
  explicit Substitution(Atoms &Into) : Into(Into) {}

  void bind(const Atom *Unknown, Term Meant) {
    Known[Unknown] = std::move(Meant);
  }
  /// An unknown that is not bound becomes a new one.
  Term of(const Term &Number);
  /// What an unknown has become, if it has been met.
  std::optional<Term> find(const Atom *Unknown) const;

private:
  Term of(const Atom *Which);

  Atoms &Into;
  llvm::DenseMap<const Atom *, Term> Known;
};

} // namespace clang::cudatidy
