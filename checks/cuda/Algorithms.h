// One table of what Thrust's algorithms, and their namesakes in the standard
// library, do with each argument, and where a call of one runs.

#pragma once

#include "checks/core/Sides.h"
#include "checks/cuda/Calls.h"

namespace clang::cudatidy {

/// What an argument is for. The letters spell the rows of the table.
enum class Operand : char {
  First = 'b',        ///< The start of a range that is read.
  FirstChanged = 'B', ///< The start of a range that is changed in place.
  Last = 'e',         ///< The end of the range before it.
  Input = 'i',        ///< Another input, as long as the first range.
  InputChanged = 'I', ///< The same, changed in place.
  Lookup = 'l',       ///< An input of unknown length.
  Output = 'o',       ///< An output as long as the first range.
  SomeOutput = 'p',   ///< An output of unknown length.
  Count = 'n',
  Init = 'v', ///< An initial value, which gives the sum its type.
  Other = '_',
};

struct Algorithm {
  enum Trait : uint8_t {
    /// No output may start where an input does.
    NeverInPlace = 1,
    /// Thrust moves the data if its input and output are on different sides.
    CrossesSystems = 2,
    /// The result is an iterator into the first range.
    ReturnsInput = 4,
    /// The result is an iterator into the output.
    ReturnsOutput = 8,
    /// The output is as long as both ranges together.
    JoinsRanges = 16,
  };

  llvm::StringLiteral Name;
  /// The Operands of each overload, without the policy and split by spaces.
  /// The first whose iterators match the call is taken.
  llvm::StringLiteral Forms;
  unsigned Traits = 0;
};

struct AlgorithmCall : Call {
  const Algorithm *Row = nullptr;
  bool IsStd = false;
  /// The execution policy, which is not in Arguments.
  const Expr *Policy = nullptr;
  StringRef Form;

  Operand operand(size_t Index) const {
    return Index < Form.size() ? static_cast<Operand>(Form[Index])
                               : Operand::Other;
  }
  bool isIterator(size_t Index) const;
  bool writes(size_t Index) const {
    return StringRef("BIop").contains(static_cast<char>(operand(Index)));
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
