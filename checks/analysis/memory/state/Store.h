// The contents of memory at one point on a path, and how paths are joined.
//
// A cell is addressed by its block and its offset in bytes. One that holds
// nothing is unknown.

#pragma once

#include "checks/analysis/memory/state/InFlight.h"
#include "checks/analysis/memory/state/PersistentMap.h"
#include "checks/analysis/symbolic/Atoms.h"
#include "llvm/ADT/BitVector.h"

namespace clang::cudatidy {

/// An undecided branch that the path has taken, latest first.
struct Guard {
  const Guard *Outer;
  unsigned Length;
  /// Whether this or an outer one tests a flag, and does so in a helper.
  bool HasFlag;
  bool HasFlagInHelper;
  /// Whether such a test left no fact on the path.
  bool HasBlindFlag;
};

struct State {
  bool IsReachable = false;
  /// The cells of private blocks, and those of shared ones.
  PersistentMap<Value> Private;
  PersistentMap<Value> Shared;
  PersistentMap<Condition> Conditions;
  PathCondition Path;
  InFlight Running;
  const Guard *Guards = nullptr;
};

/// What events point to, and so must outlive the runs over a unit's functions.
struct Records {
  std::deque<Block> Blocks;
  Atoms Numbers;
  PathCondition::Arena PathFacts;
  llvm::BumpPtrAllocator Arena;
};

class Store {
public:
  explicit Store(Records &Kept)
      : Blocks(Kept.Blocks), FirstBlock(Kept.Blocks.size()),
        Fresh(Kept.Numbers) {}

  State Now{true};
  llvm::BumpPtrAllocator Arena;

  Block *create(const Memory &Described, std::optional<Term> Size = {});
  /// A block that was there all along, such as a global or what a parameter
  /// points to.
  Block *discover(const Memory &Described);
  auto blocks() { return llvm::drop_begin(Blocks, FirstBlock); }
  Condition conditionOf(const Block *Target) const;
  void change(Block *Target, llvm::function_ref<void(Condition &)> Change);
  /// Ends a life, unless it has ended before.
  void end(Block *Target, const Stmt *By, const Activation *In,
           Condition::Life How = Condition::Life::Freed);
  Reading readingOf(const Value &Seen) const;

  /// At an offset that is not known, yields what the cells there have in
  /// common.
  Value read(const Value &Place);
  /// A new cell is known to be none of the others, whatever its offset.
  void write(const Value &Place, const Value &Stored, bool IsNew = false);
  /// Notes what an unknown cell was found to hold, which changes no other cell.
  void remember(const Value &Place, const Value &Found);
  void copy(const Value &To, const Value &From,
            const std::optional<Term> &Bytes);
  /// Makes the bytes unknown. The pointers in them may have gone anywhere.
  void forget(const Value &Place, const std::optional<Term> &Bytes);
  /// The pointers in a block, or in Bytes of it.
  SmallVector<Value> pointersIn(const Value &Place,
                                const std::optional<Term> &Bytes);
  /// All that is known to be in a block, by offset.
  SmallVector<std::pair<Term, Value>> contentsOf(Block *Target) const;
  void noteWritten(Block *Target);
  /// Code that is not seen has run.
  void forgetShared();
  bool hasForgottenShared() const { return HasForgottenShared; }
  /// Empties the cells of an object that has ended.
  void discard(Block *Target);

  /// Gives away a block, and all that it points to.
  void expose(Block *Target, Exposure Level = Exposure::Shared);
  bool isPointedTo(const Block *Target) const;

  /// Joins another path into the current one. Returns whether that lost a
  /// constant or a known size.
  bool join(const State &Other);
  /// Turns the state after a loop's first pass into that before any later one.
  void generalise(const State &Before);

private:
  struct Cell {
    Block *Owner;
    Term Offset;
    Bounds Reach;

    bool mayBeAt(const Value &Place) const {
      return Reach.meets(Place.reach()) && Offset.mayEqual(*Place.Number);
    }
  };

  Block *add(const Memory &Described, Exposure Level, bool OnEveryPath);
  const Value *find(const Block *Owner, unsigned Key) const;
  void set(Block *Owner, unsigned Key, const Value &Stored);
  SmallVector<std::pair<Term, unsigned>>
  cellsIn(const Value &Place, const std::optional<Term> &Bytes) const;
  Value either(const Value &Left, const Value &Right, const State &OfRight);
  Value likeBoth(const Value &Left, const Value &Right, const State &OfRight);
  const Condition *either(const Condition *Left, const Condition *Right);
  void finishJoin();

  std::deque<Block> &Blocks;
  size_t FirstBlock;
  Atoms &Fresh;
  bool HasForgottenShared = false;
  /// By Id, the blocks that need no condition to exist: objects, and those that
  /// were there before the analysis met them.
  llvm::BitVector IsOnEveryPath;
  std::vector<Cell> Cells;
  std::deque<Value> Values;
  std::deque<Condition> Conditions;
  /// What a join has found to do, but cannot while it walks the maps.
  std::vector<Block *> Confused;
  std::vector<std::pair<Block *, Condition>> Merged;
};

} // namespace clang::cudatidy
