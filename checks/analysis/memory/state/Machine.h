// What code can do to memory and to numbers, with the events that follow from
// it. The interpreter and the models of libraries both work through this. It
// knows neither statements nor libraries.

#pragma once

#include "checks/analysis/memory/facts/Layout.h"
#include "checks/analysis/memory/state/Effort.h"
#include "checks/analysis/memory/state/Givens.h"
#include "checks/analysis/memory/state/Holders.h"
#include "checks/analysis/memory/state/Leaks.h"
#include "checks/core/Limits.h"

namespace clang::cudatidy {

/// Is told what device code does, in place of the list of events.
class DeviceWatcher {
public:
  virtual ~DeviceWatcher() = default;

  /// With neither Reads nor Writes, code that is not seen gets the pointer.
  virtual void noteUse(const Expr *Use, const Value &Pointer, bool Reads,
                       bool Writes) = 0;
  /// The pointer is stored where it outlives the device code.
  virtual void noteKept(const Value &Pointer) = 0;
  /// The value of something that only device code has, such as `threadIdx.x`.
  virtual std::optional<Value> builtin(const Expr *Node) = 0;
};

/// There is one for each function that the analysis starts from.
class Machine {
public:
  Machine(Unit &TU, MemoryFacts &Facts, Records &Kept, Holders &Held,
          const FunctionDecl *Root);

  Unit &TU;
  MemoryFacts &Facts;
  Records &Kept;
  Holders &Held;
  const FunctionDecl *const Root;
  Store Heap;
  Leaks Lost;
  Effort Steps;
  /// The steps of the side that is not running.
  Effort OtherSteps;

  /// The running call, or null in the root.
  const Activation *Context = nullptr;
  /// Null in host code.
  DeviceWatcher *Device = nullptr;
  /// Null unless the run is for a summary.
  Givens *Given = nullptr;
  unsigned LoopDepth = 0;
  /// The calling thread's own default stream, once that is used.
  Block *ThreadStream = nullptr;

  unsigned depth() const { return Context ? Context->Depth : 0; }
  const FunctionDecl *function() const {
    return Context ? Context->Callee : Root;
  }
  bool hasStepsLeft() const { return Steps.hasStepsLeft(depth() > 0); }
  void reach(Limit Reached, const Stmt *At) const;
  /// Whether the unit may pin a variable, or the elements of a container.
  bool mayRegister() const;

  Value makeObject(QualType Type, const Expr *Origin,
                   const ValueDecl *Variable = nullptr);
  /// Also serves for a local whose declaration was not followed.
  Value globalAt(const VarDecl *Variable);
  /// A value about which nothing is known but its type.
  Value conjure(QualType Type, const Expr *Node,
                const ValueDecl *Holder = nullptr);

  Value arithmetic(BinaryOperatorKind Operator, const Value &Left,
                   const Value &Right, QualType LeftType, QualType Result);
  /// A number as a variable of the given type holds it.
  Value convert(const Value &Number, QualType Type);
  /// Notes an overflow if the type of Node, of 32 bits, cannot hold its result.
  void noteResult(const Expr *Node, std::optional<int64_t> Exact);
  /// Moves a pointer of type Type by a number of elements.
  Value advance(const Value &Pointer, QualType Type, const Value &Count);
  /// A number that is zero just if a pointer is null, where there is one.
  std::optional<Term> truthOf(const Value &Pointer) const;
  Value fieldOf(const Value &Object, const FieldDecl *Field);

  Value load(const Value &Place, QualType Type, const Expr *Node);
  void store(const Value &Place, Value Stored, QualType Type, const Expr *Node);
  /// What a cell holds, and a store to it, with no event.
  Value recall(const Value &Place, llvm::function_ref<Value()> Conjure);
  void put(const Value &Place, Value Stored, const Expr *Node, bool MayLose);
  void copyObject(const Value &To, const Value &From, QualType Type,
                  const Expr *Node);
  /// Makes the bytes unknown.
  void overwrite(const Value &Place, const std::optional<Term> &Bytes);
  void release(const Expr *Node, const Value &Pointer, Family By);
  /// A local or a result has ended that held this pointer.
  void drop(const Value &Pointer, const Stmt *At, const ValueDecl *Holder);
  /// Whether the host could use the memory while a call's work on it runs.
  bool mayRace(const Value &Pointer, const Expr *Site) const;
  /// The code asks what kind of memory it is, so it may be of any.
  static void noteQuery(Block *Target);
  /// Starts work that runs until something waits for the stream.
  void start(Task Started, const Value &Stream);

  Event eventAt(const Expr *Node, const Value &Pointer = {}) const;
  void noteAccess(const Expr *Node, const Value &Pointer, Access::By Agent,
                  std::optional<Term> Bytes, bool Reads, bool Writes,
                  const Expr *Site = nullptr, Side Expected = Side::Unknown);

  /// Lets unseen code have a pointer or an address.
  void giveAway(const Value &Pointer, Exposure Level = Exposure::Shared);
  Value callUnseen(const Expr *Node, ArrayRef<Value> Arguments);
  /// A call turns the statuses that it is given into a result of another kind,
  /// and there is no telling which stands for an allocation that failed.
  void loseStatuses(const Expr *Node, ArrayRef<Value> Arguments);
  /// The result of a call whose body is not followed.
  Value resultOf(const Expr *Node, ArrayRef<Value> Arguments = {});
  void forgetEverything();

private:
  void noteSource(const Atom *Unknown, const Value &Place);

  /// For each cell, what was read there since code in sight last set it.
  llvm::DenseMap<std::pair<const Block *, int64_t>, const Atom *> FirstReadings;
  bool isLocal(const Value &Place) const;

  State &Now;
  Atoms &Fresh;
  llvm::DenseMap<const VarDecl *, Value> Globals;
};

/// Short names, for a class that works through the machine.
class MachineUser {
protected:
  explicit MachineUser(Machine &Mem)
      : Mem(Mem), TU(Mem.TU), Facts(Mem.Facts), Heap(Mem.Heap), Now(Heap.Now),
        Fresh(Mem.Kept.Numbers) {}

  Machine &Mem;
  Unit &TU;
  MemoryFacts &Facts;
  Store &Heap;
  State &Now;
  Atoms &Fresh;
};

} // namespace clang::cudatidy
