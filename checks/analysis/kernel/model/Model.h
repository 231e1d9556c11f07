// A kernel and the helpers that it calls, as the few steps that matter between
// threads. Numbers are terms over the thread's position, the kernel's inputs
// and what it loads. Nothing here points into the AST.

#pragma once

#include "checks/analysis/symbolic/Atoms.h"
#include "checks/cuda/calls/Intrinsics.h"
#include <variant>

namespace clang::cudatidy::kernel {

/// A position in the table of Origins. Zero is nowhere.
using Place = unsigned;

/// A part of one of the kernel's arguments.
struct Slot {
  unsigned Argument = 0;
  int64_t Offset = 0;

  bool operator==(const Slot &) const = default;
};

struct Buffer {
  enum class Kind : uint8_t { Global, Shared, Dynamic, Constant, Local };

  Kind Is;
  std::string Name;
  /// Where its declaration gives them.
  std::optional<int64_t> Bytes;
  std::optional<Slot> Pointer;
  /// Stands for the pointer where that is used as a number.
  Term Address;
  /// Code that is not in the model may write it.
  bool IsLost = false;
  bool IsWritten = false;

  bool isShared() const { return Is == Kind::Shared || Is == Kind::Dynamic; }
};

/// A number that is the same for all threads: an argument, or a constant that
/// the host sets.
struct Input {
  std::string Name;
  std::optional<Slot> Given;
  const Atom *Is;
  /// It takes part in an offset or a bound. Otherwise it only selects a mode.
  bool IsSize = false;
  bool IsInteger = true;
  /// It is a whole number of warps or blocks by design.
  bool IsAligned = false;
};

/// What an unknown stands for.
struct Meaning {
  enum class Kind : uint8_t {
    /// Nothing may be concluded from it, as from the result of a shuffle.
    Unclear,
    Coordinate,
    Input,
    /// What an access reads.
    Loaded,
    /// What an atomic returns, which differs from thread to thread.
    Drawn,
    /// Data that is the same in the whole block.
    Common,
    /// Marks an integer as cut from a floating value.
    Rounding,
    /// It is set where paths meet.
    Merged,
  };

  Kind Is = Kind::Unclear;
  /// Of the input, the access or the region.
  unsigned Index = 0;
  /// Among what that region merges.
  unsigned Position = 0;
  /// Whether it bears on a condition or an offset.
  bool IsNeeded = false;
};

/// A condition that holds on every path to a point.
struct Guard {
  Term Condition;
  bool Holds;
  Place At;
  bool IsLoopTest;
  const Guard *Outer;
  unsigned Depth;
};

struct Access {
  enum class Use : uint8_t {
    Read,
    Write,
    /// A write of something that was computed from the old value.
    Update,
    Atomic,
    /// The whole block uses it as a library's scratch space.
    Collective,
  };

  Place At;
  unsigned Buffer;
  /// In bytes.
  Term Offset;
  int64_t Bytes;
  Use How;
  /// What is stored, or else the unknown that is loaded.
  Term Value;
  bool IsVolatile = false;
  const Guard *Guards = nullptr;
  /// The innermost loop around it. Zero is the kernel itself.
  unsigned Loop = 0;

  bool writes() const { return How != Use::Read; }
};

struct Touch {
  unsigned Access;
};

struct Wait {
  enum class Kind : uint8_t {
    Barrier,
    /// Orders the memory of a warp's lanes.
    WarpSync,
    /// A shuffle or a vote, which does not.
    WarpCall,
    /// Code that may well hold a barrier.
    Unseen,
  };

  Kind Is;
  Place At;
  std::optional<Term> Mask;
  std::optional<Term> Width;
  /// The mask is written as a number, so it cannot follow the block's size.
  bool HasLiteralMask = false;
};

/// A multiplication in 32 bits.
struct Product {
  Place At;
  Term Value;
  Width Type;
};

/// The start of a statement.
struct Begin {
  Place At;
  unsigned Depth;
};

struct Enter {
  unsigned Region;
};

/// A jump to the end of an open region, or to the next round of a loop.
struct Leave {
  unsigned Region;
  unsigned Arrival;
  Term Condition;
  /// It is taken if the condition has this truth.
  bool When;
  Place At;
  bool IsLoopTest;
};

/// The model says nothing of what follows.
struct Halt {
  /// The kernel ends here with an error.
  bool IsTrap;
};

using Step = std::variant<Touch, Wait, Product, Begin, Enter, Leave, Halt>;

/// All control flow is regions and jumps out of them.
struct Region {
  enum class Kind : uint8_t { Block, Function, Loop };

  Kind Is = Kind::Block;
  Place At = 0;
  std::vector<Step> Body;
  std::vector<const Atom *> Merged;
  /// For each way in, the values of Merged. A loop has its entry, and then the
  /// end of its body.
  std::vector<std::vector<Term>> Arrivals;
  /// Atoms from this Id on belong to it.
  unsigned FirstAtom = 0;
  /// For a loop: the region that its end leads to, and the loop around it.
  unsigned Exit = 0;
  unsigned OuterLoop = 0;
  /// For a loop: whether anything but its test leads out of it.
  bool HasOtherExits = false;
  /// For a loop: whether a wait of any kind lies in it.
  bool Waits = false;
};

/// An integer that the author gave a name, or used as a subscript.
struct Formula {
  Place At;
  Term Value;
};

struct Model {
  Model();
  Model(const Model &) = delete;

  Term coordinate(Coordinate::Of Is, unsigned Axis) const {
    return Coordinates[llvm::to_underlying(Is)][Axis];
  }
  Term unknown(Meaning Means, Interval Values = {});
  Meaning meaningOf(const Atom *Unknown) const {
    return Unknown->Id < Meanings.size() ? Meanings[Unknown->Id] : Meaning();
  }
  /// Whether the kernel looks at a coordinate.
  bool reads(Coordinate::Of Is, unsigned Axis) const {
    return Read[llvm::to_underlying(Is)][Axis];
  }
  /// Whether all its threads do the same.
  bool isSerial() const {
    return Read[0] == std::array<bool, 3>() && Read[1] == Read[0];
  }
  /// The unknowns that a term rests on, also by way of those that are merged.
  SmallVector<const Atom *> sourcesOf(ArrayRef<Term> Numbers) const;
  /// Whether it has no unknowns but coordinates and inputs.
  bool isPure(const Term &Number) const;
  /// Whether it rests on a coordinate along an axis, or along any.
  bool restsOn(const Term &Number, Coordinate::Of Is,
               std::optional<unsigned> Axis = {}) const;
  bool isInLoop(const Access &Use, unsigned Loop) const;

  std::string Name;
  Atoms Terms;
  std::vector<Meaning> Meanings;
  std::vector<Input> Inputs;
  std::vector<Buffer> Buffers;
  std::vector<Access> Accesses;
  std::vector<Formula> Formulas;
  /// The first is the kernel's body.
  std::deque<Region> Regions;
  std::deque<Guard> Guards;
  std::array<std::array<Term, 3>, 4> Coordinates;
  std::array<std::array<bool, 3>, 4> Read{};
  Term Rounding;
  std::optional<int64_t> MostThreads;
  /// It has fences, locks or a barrier of the grid, whose order is not
  /// modelled.
  bool HasProtocol = false;
  /// It calls code that may tell the threads apart in ways that are not seen.
  bool HasGaps = false;
  bool Waits = false;
};

/// Works out which unknowns are needed, and which inputs are sizes.
void markUses(Model &Kernel);

/// A term without the mask that makes an unsigned number wrap.
Term unwrapped(const Term &Number);

/// `Index < Limit`, or the same with `<=`.
struct Bound {
  Term Index;
  Term Limit;
  bool IsInclusive;

  /// Negative where the bound holds.
  Term gap() const { return Index - Limit - IsInclusive; }
};

std::optional<Bound> boundOf(const Term &Condition, bool Holds);

/// What each round adds to a loop's counter, if that is always the same.
std::optional<Term> strideOf(const Model &Kernel, const Atom *Counter);

/// A chain of guards, innermost first.
SmallVector<const Guard *> guardsOf(const Guard *Innermost);

} // namespace clang::cudatidy::kernel
