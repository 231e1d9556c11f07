// What the host code of a unit does with memory, as a list of events.
//
// Every function is followed from its start, and into the helpers and kernels
// that it calls, so one expression may have several events. What an event says
// is so on a path that reaches it; what is not certain is left unknown.

#pragma once

#include "checks/analysis/symbolic/PathCondition.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/calls/Cub.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include <deque>

namespace clang::cudatidy {

/// Host is ordinary, pageable memory.
enum class Space : uint8_t { Unknown, Host, Pinned, Managed, Device };

/// A call that was followed. A null one is the start of the analysis.
struct Activation {
  const Activation *Caller;
  /// For a destructor, the statement or expression that ends the object.
  const Stmt *Site;
  const FunctionDecl *Callee;
  /// One for a call in the function that the analysis starts from.
  unsigned Depth;
  /// The callee is in another unit, and is known by its summary.
  bool IsElsewhere = false;
};

/// One object, array or allocation.
struct Memory {
  enum class Kind : uint8_t {
    /// Something that a pointer from elsewhere points to.
    Unseen,
    /// A variable, a temporary or a literal.
    Object,
    /// A __device__ or __constant__ variable.
    Symbol,
    Allocation,
    /// The elements of a vector.
    Elements,
    /// A stream, an event, an array, a graph, or the handle of a library.
    Stream,
    /// The elements of one of PyTorch's tensors.
    Tensor,
  };

  Kind Is = Kind::Unseen;
  Space Where = Space::Unknown;
  Family Allocator = Family::None;
  /// The allocating call, or the expression that first has the object.
  const Expr *Origin = nullptr;
  /// The variable that it is, or the vector whose elements it is.
  const ValueDecl *Variable = nullptr;
  /// The member or global that it was read from, if Where rests on that.
  const ValueDecl *Holder = nullptr;
  /// The type of an object, or of one element.
  QualType Type;
  const Activation *Context = nullptr;
  bool IsNonBlockingStream = false;
  /// For an allocation, whether a sizeof went into its size.
  bool IsSizedByType = false;
  /// It was seen to be made, so it is no other memory under a second name.
  bool IsUnique = false;
  /// For `this` or a parameter of the function that the analysis starts from,
  /// the type of that pointer or reference. `this` counts as a reference.
  QualType GivenAs;
  /// For a tensor, the call that made it copies only if it has to.
  bool MayBeAlias = false;
};

/// What changes about a piece of memory as the program runs.
struct Condition {
  enum class Life : uint8_t {
    Alive,
    /// It exists, or is alive, on only some of the paths that lead here.
    Uncertain,
    Freed,
    /// Its variable, temporary or vector is gone.
    Destroyed,
    /// Its vector has moved on to other storage.
    Reallocated,
  };

  Life State = Life::Alive;
  const Stmt *EndedBy = nullptr;
  const Activation *EndedIn = nullptr;
  /// In bytes. For a vector's elements it is the size, and not the capacity.
  std::optional<Term> Size;
  std::optional<Term> Capacity;
  /// The call of reserve() that gave a vector room beyond its size.
  const Expr *ReservedBy = nullptr;
  /// Where an object that frees it in its destructor was copied bit by bit.
  const Expr *CopiedBy = nullptr;
  /// Nothing has been written to it since it was allocated.
  bool IsFresh = false;
  bool IsRegistered = false;
  /// A test on this path has found it to be in device memory.
  bool IsOnDevice = false;
  /// The pointer to it is null on this path, so it has no say in a join.
  bool IsAbsent = false;

  bool hasEnded() const { return State >= Life::Freed; }
};

/// A variable or member that a pointer was stored in on its way, latest first.
struct Step {
  const Step *Before;
  const ValueDecl *Holder;
  /// Null for a variable that was declared with no value, and counts as null.
  const Expr *Stored;
};

/// A value at the moment of an event.
struct Reading {
  /// Null for a number, for a null pointer and for what is unknown.
  const Memory *Target = nullptr;
  /// The value of a number, or the offset of a pointer in bytes.
  std::optional<Term> Number;
  Condition Now;
  const Step *Trail = nullptr;
  /// A sizeof went into the number, so it counts bytes.
  bool IsInBytes = false;

  Space space() const {
    return !Target            ? Space::Unknown
           : Now.IsRegistered ? Space::Pinned
           : Now.IsOnDevice   ? Space::Device
                              : Target->Where;
  }
  bool isNull() const { return !Target && Number == Term(); }
  bool is(Memory::Kind Wanted) const { return Target && Target->Is == Wanted; }
};

struct Event {
  const Expr *Node = nullptr;
  const Activation *Context = nullptr;
  /// It depends on a flag whose value is not known, which the author may use to
  /// tell one kind of memory from another.
  bool IsGuarded = false;
  PathCondition Path;
  /// It depends on a flag that left no fact on the path.
  bool IsBlind = false;

  bool isElsewhere() const { return Context && Context->IsElsewhere; }
};

/// A launch or an asynchronous copy that may still be running.
struct Work {
  const Expr *Site;
  const Activation *Context;
  /// Null for the default stream.
  const Expr *Stream;
  bool Writes;
};

/// A use of the memory behind a pointer. Node is the lvalue or the argument.
struct Access : Event {
  enum class By : uint8_t {
    /// Plain host code, or a function such as memcpy.
    Host,
    /// An algorithm that runs on the host.
    HostAlgorithm,
    /// A kernel, or a function object or iterator of a device algorithm.
    Device,
    /// The runtime or Thrust, which can reach both sides.
    Transfer,
  };

  By Agent = By::Host;
  Reading Pointer;
  /// From the pointer on, where that is known.
  std::optional<Term> Bytes;
  /// With neither, it is given to code that is not seen.
  bool Reads = false;
  bool Writes = false;
  /// The launch or the library call that Node is an argument of, if it is one.
  const Expr *Site = nullptr;
  /// The device code that makes the access, if it is seen.
  const Expr *Use = nullptr;
  /// The pointer is not the argument itself, but is stored in or behind it.
  bool IsIndirect = false;
  /// For the host: work on the same bytes that nothing has waited for.
  std::optional<Work> Racing;
  /// Such work on bytes that may or may not be the same.
  const Expr *MayRaceWith = nullptr;
  /// Such work runs on other bytes of the same memory.
  bool IsBesideWork = false;
  /// Work on the same memory runs on more than one stream.
  bool HasSeveralStreams = false;
  /// The conditions on its offset let it go past the end. For device code, that
  /// of any access that this one stands for.
  bool MayPassEnd = false;
  /// A stream is being captured, so nothing may wait here.
  bool IsDuringCapture = false;
  /// Something may have waited for the GPU since the analysis started.
  bool FollowsWait = false;

  /// Where a library's function, or its handle, takes the memory to be.
  Side Expected = Side::Unknown;

  /// Whether it certainly goes past the end of the memory.
  bool overruns() const;
  /// Whether the memory is out of reach from the side that is expected.
  bool isMisplaced() const {
    return Expected != Side::Unknown &&
           Pointer.space() ==
               (Expected == Side::Device ? Space::Host : Space::Device);
  }
};

/// Whether the bound that a path puts on an offset lies beyond a size.
bool mayPassEnd(const Term &Offset, const std::optional<Term> &Size,
                const PathCondition &Path);

/// A call, with a reading of each argument.
template <typename CallKind> struct Invocation : Event {
  CallKind Site;
  SmallVector<Reading, 4> Arguments;
};

/// A call of a library function in the table, never of a wrapper around one.
struct ApiUse : Invocation<ApiCall> {
  const Reading *operator[](Role Wanted) const {
    const auto Index = static_cast<size_t>(Site.Api->position(Wanted));
    return Index < Arguments.size() ? &Arguments[Index] : nullptr;
  }
};

using AlgorithmUse = Invocation<AlgorithmCall>;

struct CubUse : Invocation<CubCall> {
  /// The size of the storage that it is told.
  std::optional<Term> Size;
  /// The call that gave that size.
  const Expr *SizedBy = nullptr;
};

struct LaunchUse : Invocation<Launch> {
  struct Member {
    size_t Argument;
    int64_t Offset;
    Reading Given;
  };

  std::array<std::optional<Term>, 3> Grid;
  std::array<std::optional<Term>, 3> Block;
  std::optional<Term> SharedBytes;
  /// The blocks in a cluster, if an attribute of the launch gives them.
  std::array<std::optional<Term>, 3> Cluster;
  /// The numbers and pointers in the structs that it passes by value.
  SmallVector<Member, 0> Members;
};

/// A call of a freeing function, a delete, or the end of a smart pointer.
struct Release : Event {
  Reading Pointer;
  Family By = Family::None;
};

/// A stream, an event or the handle of a library is given to a call.
struct HandleUse : Event {
  Reading Handle;
  bool Ends = false;
};

/// A call is told how far apart rows are. Node is the pitch, or the leading
/// dimension.
struct RowSpacing : Event {
  const Expr *Site;
  /// The argument that says how long a row is.
  const Expr *Extent;
  std::optional<Term> Step;
  std::optional<Term> Length;

  bool isShort() const { return Step && Length && Length->exceeds(*Step); }
};

/// Work on memory is put on a stream. Node is the call or the launch.
struct Queuing : Event {
  Work Started;
  const Expr *Argument;
  Reading Pointer;
  /// Work on the same bytes that its stream does not wait for.
  std::optional<Work> Racing;
};

/// A call that some captures do not allow.
struct CaptureHazard : Event {
  enum class By : uint8_t { Waiting, Allocating, LegacyStream };

  By How;
  /// The start of the capture that it breaks, if it does.
  const Expr *Capture;
};

/// Host arithmetic or a conversion whose known result is too large for 32 bits.
struct Overflow : Event {
  int64_t Exact;
};

/// The last pointer to a live allocation or handle goes.
struct Loss {
  const Memory *Target;
  /// The return, assignment or block, or the destructor's body.
  const Stmt *At;
  const FunctionDecl *Function;
  /// The variable or member that held it. Null for the result of a call.
  const ValueDecl *Holder;
  /// Whether that pointed to its first byte.
  bool HeldStart;
  /// The program ends soon after, and that frees it.
  bool IsAtExit;
};

class Holders;

struct Events {
  std::vector<Access> Accesses;
  std::vector<ApiUse> ApiUses;
  std::vector<AlgorithmUse> Algorithms;
  std::vector<LaunchUse> Launches;
  std::vector<Release> Releases;
  std::vector<CubUse> CubUses;
  std::vector<HandleUse> HandleUses;
  std::vector<Queuing> Queuings;
  std::vector<CaptureHazard> CaptureHazards;
  std::vector<RowSpacing> RowSpacings;
  std::vector<Overflow> Overflows;
};

struct MemoryFacts : Events {
  MemoryFacts() = default;
  /// Runs the interpreter, which defines this.
  explicit MemoryFacts(Unit &TU);

  std::vector<Loss> Losses;
  std::vector<Loss> LostHandles;
  /// An unknown that was read from a member or a global again, after a call
  /// that could have changed it, and the one that was read there first.
  llvm::DenseMap<const Atom *, const Atom *> Rereadings;
  /// An unknown that was read from a table of constants, and that table.
  llvm::DenseMap<const Atom *, const InitListExpr *> Choices;
  /// The configuration says that the GPU can use pageable host memory.
  bool DeviceReadsHostMemory = false;

  /// What the unit stores in its pointer members and globals.
  std::shared_ptr<Holders> Held;
  /// Owns what the events point to.
  std::shared_ptr<void> Storage;
};

} // namespace clang::cudatidy
