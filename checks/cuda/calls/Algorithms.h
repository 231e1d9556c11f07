// Calls of Thrust's algorithms and of their namesakes in the standard library,
// and where each one runs.

#pragma once

#include "checks/core/Sides.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/libraries/Thrust.h"

namespace clang::cudatidy {

struct AlgorithmCall : Call {
  const Algorithm *Row = nullptr;
  bool IsStd = false;
  /// The execution policy, which is not in Arguments.
  const Expr *Policy = nullptr;
  ArrayRef<Operand> Form;
  /// For a call in another unit, whose types are not known here.
  std::optional<Side> KnownSide;

  Operand operand(size_t Index) const {
    return Index < Form.size() ? Form[Index] : Operand::Other;
  }
  /// The position of the first argument that is such an operand, or -1.
  int position(Operand Wanted) const {
    const Operand *Found = llvm::find(Form, Wanted);
    return Found == Form.end() ? -1 : static_cast<int>(Found - Form.begin());
  }
  bool isIterator(size_t Index) const;
  bool writes(size_t Index) const {
    using enum Operand;
    return llvm::is_contained(
        {FirstChanged, InputChanged, Output, Answers, SomeOutput},
        operand(Index));
  }
  bool has(Algorithm::Trait Wanted) const { return Row->Traits & Wanted; }
  /// Where the work is done, going by the policy and the iterators' types.
  Side side() const;
  /// Whether its policy lets it return before the work is done.
  bool returnsEarly() const;
  /// Such as "thrust::sort".
  std::string name() const;
};

std::optional<AlgorithmCall> algorithmCallOf(const Call &Site);

/// The side that Thrust takes an iterator type to be on. Raw pointers count as
/// the host; iterators over no memory, such as counting ones, as unknown.
Side sideOfIterator(QualType Type);

struct AlgorithmCalls {
  explicit AlgorithmCalls(Unit &TU);

  std::vector<AlgorithmCall> All;
};

/// Where a policy runs its work: a stream, or null for the default one.
/// Nothing if it has a stream that cannot be seen.
std::optional<const Expr *> streamOfPolicy(const Expr *Policy, const Unit &TU);

} // namespace clang::cudatidy
