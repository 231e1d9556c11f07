// The values that the analysis computes with.

#pragma once

#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

/// Who else may change a block. This only ever grows, on every path at once.
enum class Exposure : uint8_t {
  Private,
  /// Code that the analysis cannot see may change it when called.
  Shared,
  /// Pointers to it exist that the analysis cannot tell from others.
  Lost,
};

/// A run of offsets in a block, from First up to but not including End.
struct Bounds {
  int64_t First = INT64_MIN;
  int64_t End = INT64_MAX;

  bool operator==(const Bounds &) const = default;
  bool meets(Bounds Other) const {
    return First < Other.End && Other.First < End;
  }
};

/// How a function comes by something of its caller's.
struct Provenance {
  enum class Kind : uint8_t {
    Argument,
    This,
    /// Where a result of class type goes.
    Result,
    Global,
    /// It is stored at Offset in the block with Index.
    Cell,
    /// The number of elements of Offset bytes in that block.
    Size,
  };

  Kind Is = Kind::Argument;
  unsigned Index = 0;
  int64_t Offset = 0;
  /// It is read after a call of unseen code.
  bool IsLate = false;
};

/// A piece of memory, with the solver's own notes on it.
struct Block : Memory {
  unsigned Id = 0;
  Exposure Exposed = Exposure::Private;
  /// Something other than the variables in sight may release it.
  bool HasEscaped = false;
  /// The size of an object, which is the same on every path.
  std::optional<int64_t> FixedSize;
  /// The keys of its cells in a state, by offset.
  std::map<Term, unsigned> Cells;
  /// The keys of the cells that ever pointed to it.
  SmallVector<unsigned, 2> Pointers;

  /// Set for the caller's memory in a run for a summary, which needs the rest.
  std::optional<Provenance> From;
  /// Whether the caller's pointer to it is other than null.
  Term IsSet;
  SmallVector<Bounds, 0> Changes;
  /// Pointers in it may have been read that the analysis has no name for.
  bool IsSearched = false;
  bool IsQueried = false;
  bool IsResized = false;

  bool isChangedAt(int64_t Offset) const {
    return llvm::any_of(Changes, [&](Bounds Each) {
      return Each.First <= Offset && Offset < Each.End;
    });
  }
};

/// A number, a pointer or neither. Iterators, smart pointers and Thrust's
/// references count as pointers, and so does an lvalue: it is its address.
struct Value {
  Block *Target = nullptr;
  /// The number, or the offset from the start of Target in bytes.
  std::optional<Term> Number;
  bool MayBeNull = false;
  const Step *Trail = nullptr;
  /// The variable or member that this is the address of.
  const ValueDecl *Names = nullptr;
  /// The array that a pointer stays in, whatever is added to it.
  Bounds Array;
  /// A sizeof went into the number, so it counts bytes.
  bool IsInBytes = false;
  /// For the status of a call that allocates, the new memory.
  Block *StatusOf = nullptr;

  static Value number(std::optional<Term> Number) {
    return {nullptr, std::move(Number)};
  }
  static Value at(Block *Target) { return {Target, Term()}; }

  /// The number, if it is one.
  std::optional<Term> amount() const { return Target ? std::nullopt : Number; }
  std::optional<int64_t> constant() const {
    return amount() ? Number->constant() : std::nullopt;
  }
  bool isKnown() const { return Number.has_value(); }
  bool isNull() const { return constant() == 0; }
  Value plus(const Term &Bytes) const {
    Value Moved = *this;
    if (Number)
      Moved.Number = *Number + Bytes;
    return Target ? Moved : Value();
  }
  /// This address, as that of an array of so many bytes.
  Value startOfArray(std::optional<int64_t> Bytes) const {
    Value Start = *this;
    const auto Offset = Target ? Number->constant() : std::nullopt;
    if (int64_t End = 0;
        Offset && Bytes && !llvm::AddOverflow(*Offset, *Bytes, End))
      Start.Array = {*Offset, End};
    return Start;
  }
  /// The offsets that a pointer may have.
  Bounds reach() const {
    const std::optional<int64_t> Offset = Number->constant();
    return Offset && Offset != INT64_MAX ? Bounds{*Offset, *Offset + 1} : Array;
  }
  bool operator==(const Value &Other) const {
    return Target == Other.Target && Number == Other.Number &&
           MayBeNull == Other.MayBeNull;
  }
};

} // namespace clang::cudatidy
