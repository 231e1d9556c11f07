// Follows a kernel for all the threads of one block at once.
//
// A known condition sends each thread its own way. Past an unknown one, all go
// both ways, and the path remembers among which threads the condition differs.

#pragma once

#include "checks/analysis/kernel/SharedUses.h"

namespace clang::cudatidy {

struct BlockSetting {
  const FunctionDecl *Kernel;
  Extent Grid;
  std::array<unsigned, 3> Block{};
  /// Otherwise Block is only a likely size.
  bool IsBlockKnown = false;
  bool IsLastBlock = false;
  /// The launch whose arguments count, if all of its sizes are known.
  const LaunchUse *Start = nullptr;
  /// A bound that is one of these need not part the threads.
  SmallVector<const ParmVarDecl *> Aligned;
};

class BlockRun {
public:
  BlockRun(Unit &TU, const BlockSetting &Setting, ThreadFacts &Out)
      : TU(TU), Setting(Setting), Out(Out) {}

  /// Returns the number of steps that it took.
  unsigned run();
  /// Whether the kernel looked at a second axis of its block.
  bool usedRows() const { return UsedRows; }

private:
  /// Of some unknown conditions, the one that most surely parts the threads.
  struct Doubt {
    const Expr *Condition = nullptr;
    Spread Varies = Spread::None;

    void add(const Doubt &Other);
  };
  /// Why not every thread is on a path.
  struct Parting {
    /// The latest known condition that sent threads elsewhere.
    const Expr *Known = nullptr;
    Doubt Unknown;
    /// The same without the bounds of loops. An `if` shows that the author
    /// expects some threads to fail it, but a loop needs a bound in any case,
    /// and that may well suit the block.
    Doubt Guard;
    /// The path may not be taken at all.
    bool IsOptional = false;
  };
  struct Path : Team {
    /// By variable. A conditional or a function is the key of its own result.
    llvm::DenseMap<const void *, Lanes> Values{0U};
    Parting Parted;
  };
  struct Frame {
    const FunctionDecl *Function;
    const Expr *Site;
    Lanes This;
    Path Returned;
    /// Some threads may have returned, but it is not known which.
    bool MayHaveLeft = false;
  };
  struct Jumps {
    Path Broken;
    Path Continued;
  };
  struct Fork {
    Path Taken;
    Path Skipped;
  };

  // BlockStatements.cpp
  Lanes argumentFor(const ParmVarDecl *Parameter) const;
  void execute(const Stmt *Node);
  void executeBlock(const CompoundStmt *Body);
  void executeIf(const IfStmt *If);
  void executeLoop(const Expr *Condition, const Stmt *Body, const Expr *Step,
                   bool TestsFirst, const Stmt *Prologue = nullptr);
  void executeSwitch(const SwitchStmt *Switch);
  void declare(const VarDecl *Variable);
  Fork fork(const Expr *Condition);
  Fork fork(const Expr *Condition, const Lanes &Value);
  void join(Path &Into, Path Other);
  Path leave() { return std::exchange(Now, {}); }
  bool isStopped() const {
    return Now.Active.none() || HasMetGoto || Clock > Budget;
  }

  // BlockExpressions.cpp. An lvalue gives its address.
  Lanes evaluate(const Expr *Node);
  Lanes evaluateCoordinate(Coordinate Which);
  Lanes evaluateName(const ValueDecl *Name);
  Lanes evaluateCast(const CastExpr *Cast);
  Lanes evaluateUnary(const UnaryOperator *Unary);
  Lanes evaluateBinary(const BinaryOperator *Binary);
  Lanes evaluateChoice(const Expr *Node, const Expr *Condition,
                       const Expr *Then, const Expr *Else);
  Lanes construct(const Expr *Node);
  Lanes evaluateParts(const Expr *Node);
  Lanes arithmetic(const Expr *Node, BinaryOperatorKind Operation,
                   const Lanes &Left, const Lanes &Right, QualType Type);
  Lanes valueOf(const Expr *Node);
  Lanes constant(const Expr *Node) const;
  Lanes load(const Expr *Place, const Lanes &Address);
  void store(const Expr *Place, const Lanes &Address, const Lanes &Value);
  void bind(const VarDecl *Variable, const Lanes &Value);
  int64_t bytesOf(QualType Type) const;

  // BlockCalls.cpp
  Lanes call(const Call &Site);
  Lanes enter(const FunctionDecl *Function, const Expr *Site, Lanes This);
  Lanes callUnseen(const Call &Site, ArrayRef<Lanes> Arguments);
  /// Reports what was put off, if every thread is sure to get here.
  void confirm(std::vector<Divergence> &Pending, std::vector<Divergence> &Into);
  void reachBarrier(const Expr *Site);
  void reachWarpCall(const Expr *Site, const Lanes &Mask);
  void useShared(const Expr *Node, const Lanes &Address, SharedUses::Kind How);
  /// The running call in the function that holds Outer, or null.
  const Expr *callFrom(const Stmt *Outer) const;
  /// The threads that are elsewhere, and have not returned early.
  Threads absent() const;

  /// The most expressions and statements that are followed in one run.
  static constexpr unsigned Budget = 20000;
  /// The same for those inside one another, which must fit on the stack.
  static constexpr unsigned DeepestNesting = 400;

  Unit &TU;
  const BlockSetting &Setting;
  ThreadFacts &Out;
  Threads Everyone;
  Path Now;
  std::deque<Frame> Frames;
  Jumps *Enclosing = nullptr;
  SharedUses Shared;
  /// The running statements that the whole block reached, and when it did.
  SmallVector<std::pair<const Stmt *, unsigned>> Converged;
  /// What only an unknown condition keeps some threads from. Those that merely
  /// go on to the kernel's end are not waited for, as after an early return, so
  /// these count once the threads go on to wait somewhere else.
  std::vector<Divergence> DoubtfulBarriers;
  std::vector<Divergence> DoubtfulWarpCalls;
  unsigned Clock = 0;
  unsigned Nesting = 0;
  unsigned Syncs = 0;
  unsigned JumpsMade = 0;
  bool IsTestingLoop = false;
  bool UsedRows = false;
  bool HasMetGoto = false;
};

} // namespace clang::cudatidy
