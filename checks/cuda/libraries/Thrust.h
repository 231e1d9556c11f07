// What Thrust's algorithms, and their namesakes in the standard library, do
// with each argument.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace clang::cudatidy {

/// What an argument is for.
enum class Operand : uint8_t {
  First,        ///< The start of a range that is read.
  FirstChanged, ///< The start of a range that is changed in place.
  Last,         ///< The end of the range before it.
  Input,        ///< Another input, as long as the first range.
  InputChanged, ///< The same, changed in place.
  Lookup,       ///< An input of unknown length.
  Output,       ///< An output as long as the first range.
  Answers,    ///< An output as long as the second range, which it may replace.
  SomeOutput, ///< An output of unknown length.
  Count,
  Init, ///< An initial value, which gives the sum its type.
  Other,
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
    /// It joins partial results in any grouping, with its last argument.
    Combines = 32,
    /// It has a result, and still need not wait for its work.
    KnowsItsEnd = 64,
  };

  llvm::StringLiteral Name;
  /// The operands of each overload, without the policy. The first whose
  /// iterators match the call is taken.
  std::vector<std::vector<Operand>> Forms;
  unsigned Traits = 0;
};

/// The row of the algorithm with a name, or null.
const Algorithm *algorithmNamed(llvm::StringRef Name);

} // namespace clang::cudatidy
