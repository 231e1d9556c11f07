// What the branches that lead to a point say about its numbers.
//
// It reasons with intervals, and with one fact at a time. Copies share their
// facts, so a copy is free.

#pragma once

#include "checks/analysis/symbolic/Term.h"
#include "llvm/Support/Allocator.h"

namespace clang::cudatidy {

class PathCondition {
public:
  struct Fact {
    enum class Says : uint8_t { NotNegative, Zero, NotZero };

    Term About;
    Says That;
    /// It selects a mode, and does not just check a size.
    bool IsFlag = false;
    const Fact *Earlier = nullptr;
    unsigned Position = 0;
  };
  using Arena = llvm::SpecificBumpPtrAllocator<Fact>;

  /// Goes on where a term, which may be a comparison, is true or is not.
  void assume(const Term &Tested, bool Holds, Arena &Facts,
              bool IsFlag = false);
  void add(Fact Added, Arena &Facts);
  /// Keeps what held before the two paths parted.
  void join(PathCondition Other);

  /// Whether a term is other than zero, if that is decided.
  std::optional<bool> truthOf(const Term &Tested) const;
  std::optional<bool> truthOf(const Fact &Tested) const;
  Interval valuesOf(const Term &Number) const;
  /// The most that a number can be, in terms of the unknowns up to an Id.
  std::optional<Term> upperBound(const Term &Number, unsigned Id) const;
  /// Whether a branch has found that the number is a multiple of an unknown, or
  /// of a constant of some size.
  bool hasDivisor(const Term &Number, int64_t Least) const;

  /// The facts that count, latest first.
  llvm::SmallVector<const Fact *, 16> facts() const;

private:
  const Fact *Latest = nullptr;
};

} // namespace clang::cudatidy
