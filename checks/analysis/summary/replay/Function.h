// What a function does, in terms of what it is given, with no pointer into the
// AST. A kernel counts as a function that launches it, with the grid, the block
// and the stream as further arguments.

#pragma once

#include "checks/analysis/memory/state/Store.h"
#include "checks/analysis/summary/format/Nodes.h"
#include "checks/analysis/summary/format/TermArchive.h"

namespace clang::cudatidy {
CUDA_TIDY_FIELDS(Provenance, Is, Index, Offset, IsLate)
CUDA_TIDY_FIELDS(Span, First, Last)
} // namespace clang::cudatidy

namespace clang::cudatidy::summary {

/// A number, or a pointer into a region.
struct Datum {
  /// Counted from one. Zero is none.
  unsigned Region = 0;
  std::optional<Term> Number;
  bool MayBeNull = false;
  bool IsInBytes = false;
};

/// Bytes that are not what they were.
struct Change {
  Term Offset;
  std::optional<Term> Bytes;
  Datum Stored;
};

/// What becomes of a region.
struct Outcome {
  bool HasEscaped = false;
  Exposure Exposed = Exposure::Private;
  bool IsSearched = false;
  bool IsQueried = false;
  bool IsFresh = false;
  bool IsRegistered = false;
  bool IsResized = false;
  std::optional<Term> Size;
  Condition::Life State = Condition::Life::Alive;
  Ref EndedBy = 0;
  std::vector<Change> Changes;
};

/// Memory that the function is given, makes or comes across.
struct Region {
  /// For a cell, Index is the region that has it.
  std::optional<Provenance> From;
  /// Whether a pointer that is given is other than null.
  Term IsSet;
  Memory::Kind Is = Memory::Kind::Unseen;
  Space Where = Space::Unknown;
  Family Allocator = Family::None;
  Ref Origin = 0;
  Ref Variable = 0;
  Ref Holder = 0;
  bool IsUnique = false;
  bool IsNonBlockingStream = false;
  bool IsSizedByType = false;
  Outcome After;
};

struct GivenNumber {
  Provenance From;
  const Atom *Is = nullptr;
};

struct Fact {
  Term About;
  PathCondition::Fact::Says That{};
  bool IsFlag = false;
};

struct Frame {
  Ref Site = 0;
  Ref Callee = 0;
};

/// Where and when something happens.
struct Moment {
  Ref At = 0;
  /// Outermost first.
  std::vector<Frame> Calls;
  std::vector<Fact> Path;
  /// It depends on a flag that the path does not show.
  bool IsBlind = false;
};

struct Started {
  Ref Site = 0;
  Ref Stream = 0;
  bool Writes = false;
};

struct Use {
  Moment When;
  Access::By Agent{};
  Datum Pointer;
  std::optional<Term> Bytes;
  bool Reads = false;
  bool Writes = false;
  Ref Site = 0;
  Ref OnDevice = 0;
  bool IsIndirect = false;
  bool FollowsWrite = false;
  bool FollowsWait = false;
  std::optional<Started> Racing;
  Side Expected = Side::Unknown;
};

struct Freeing {
  Moment When;
  Datum Pointer;
  Family By = Family::None;
};

struct Operand {
  Datum Is;
  /// Of memory that the function has made.
  std::optional<Term> Size;
};

struct LibraryCall {
  Moment When;
  std::vector<Operand> Arguments;
};

struct AlgorithmRun {
  LibraryCall Made;
  bool IsStd = false;
  bool HasPolicy = false;
  Side On = Side::Unknown;
  std::vector<cudatidy::Operand> Form;
};

struct Member {
  size_t Argument = 0;
  int64_t Offset = 0;
  Operand Given;
};

struct KernelLaunch {
  LibraryCall Made;
  Ref GridNode = 0;
  Ref BlockNode = 0;
  std::array<std::optional<Term>, 3> Grid;
  std::array<std::optional<Term>, 3> Block;
  std::optional<Term> SharedBytes;
  std::vector<Member> Members;
};

/// Work that is in flight when the function returns.
struct Leftover {
  Started Work;
  Datum Pointer;
  std::optional<Term> Bytes;
  SmallVector<Span, 0> Spans;
  /// Its stream, and then what else ends after it.
  std::vector<Datum> Followers;
};

struct Function {
  enum class Ending : uint8_t {
    Returns,
    NeverReturns,
    /// Its events are known, but not the state that it leaves.
    Unclear,
  };

  std::vector<Region> Regions;
  std::vector<GivenNumber> Numbers;
  std::vector<Use> Uses;
  std::vector<Freeing> Releases;
  std::vector<LibraryCall> Calls;
  std::vector<AlgorithmRun> Algorithms;
  std::vector<KernelLaunch> Launches;

  Ending Ends = Ending::Returns;
  Datum Result;
  bool CallsUnseen = false;
  bool WaitsForAll = false;
  std::vector<Datum> Awaited;
  std::vector<Leftover> InFlight;
  bool StartsCapture = false;
};

CUDA_TIDY_FIELDS(Datum, Region, Number, MayBeNull, IsInBytes)
CUDA_TIDY_FIELDS(Change, Offset, Bytes, Stored)
CUDA_TIDY_FIELDS(Outcome, HasEscaped, Exposed, IsSearched, IsQueried, IsFresh,
                 IsRegistered, IsResized, Size, State, EndedBy, Changes)
CUDA_TIDY_FIELDS(Region, From, IsSet, Is, Where, Allocator, Origin, Variable,
                 Holder, IsUnique, IsNonBlockingStream, IsSizedByType, After)
CUDA_TIDY_FIELDS(GivenNumber, From, Is)
CUDA_TIDY_FIELDS(Fact, About, That, IsFlag)
CUDA_TIDY_FIELDS(Frame, Site, Callee)
CUDA_TIDY_FIELDS(Moment, At, Calls, Path, IsBlind)
CUDA_TIDY_FIELDS(Started, Site, Stream, Writes)
CUDA_TIDY_FIELDS(Use, When, Agent, Pointer, Bytes, Reads, Writes, Site,
                 OnDevice, IsIndirect, FollowsWrite, FollowsWait, Racing,
                 Expected)
CUDA_TIDY_FIELDS(Freeing, When, Pointer, By)
CUDA_TIDY_FIELDS(Operand, Is, Size)
CUDA_TIDY_FIELDS(LibraryCall, When, Arguments)
CUDA_TIDY_FIELDS(AlgorithmRun, Made, IsStd, HasPolicy, On, Form)
CUDA_TIDY_FIELDS(Member, Argument, Offset, Given)
CUDA_TIDY_FIELDS(KernelLaunch, Made, GridNode, BlockNode, Grid, Block,
                 SharedBytes, Members)
CUDA_TIDY_FIELDS(Leftover, Work, Pointer, Bytes, Spans, Followers)
CUDA_TIDY_FIELDS(Function, Regions, Numbers, Uses, Releases, Calls, Algorithms,
                 Launches, Ends, Result, CallsUnseen, WaitsForAll, Awaited,
                 InFlight, StartsCapture)

} // namespace clang::cudatidy::summary
