// What the parts of the lowering share: the open calls, and the loads, stores
// and arithmetic that all expressions come down to.

#pragma once

#include "checks/analysis/kernel/lowering/Flow.h"
#include "checks/analysis/kernel/lowering/Lowering.h"

namespace clang::cudatidy::kernel {

struct Frame {
  const FunctionDecl *Function;
  Place Call = 0;
  Value This;
  /// The object that takes what the function returns.
  Value Result;
  /// The address of each variable.
  llvm::DenseMap<const ValueDecl *, Value> Variables{0U};
  /// The regions that `return`, `break` and `continue` leave.
  unsigned Return = 0;
  unsigned Break = 0;
  unsigned Continue = 0;
  /// How many of its live variables have a destructor that may wait.
  unsigned ScopeGuards = 0;
};

class Builder : public Flow {
public:
  Builder(Unit &TU, Lowered &Out)
      : Flow(Out.Kernel), TU(TU), Kernel(Out.Kernel), Out(Out) {}

  Unit &TU;
  Model &Kernel;
  std::deque<Frame> Frames;
  /// Of statements and expressions, inside one another.
  unsigned Nesting = 0;

  Frame &top() { return Frames.back(); }
  Place placeOf(const Stmt *Node);
  /// Counts a step, and says whether there is still a path to lower.
  bool proceed();
  /// Past this, helpers count as unseen, so that the kernel itself is read.
  bool mayFollowCalls();
  void halt(bool IsTrap = false);
  void wait(Wait::Kind Is, const Stmt *Node) { wait({Is, placeOf(Node)}); }
  void wait(Wait Call);

  Term unclear() { return Kernel.unknown({}); }
  Term mix(const Term &Left, const Term &Right) {
    return Kernel.Terms.mix(Left, Right);
  }
  Term coordinate(Coordinate::Of Is, unsigned Axis);
  /// A pointer that becomes a number is no longer followed.
  Term numberOf(const Value &Given);
  Term truthOf(const Value &Given);
  /// Type is that of the operands.
  Term arithmetic(BinaryOperatorKind Is, Term Left, Term Right, QualType Type);
  Term convert(const Term &Number, QualType From, QualType To);
  int64_t bytesOf(QualType Type) const;

  /// An argument of the kernel, in a new object.
  Value argument(const ParmVarDecl *Parameter);
  Value newVariable(const VarDecl *Variable);
  Value addressOfGlobal(const VarDecl *Variable);
  Value load(const Value &Address, QualType Type, const Expr *Node);
  void store(const Value &Address, QualType Type, const Value &Held,
             const Expr *Node);
  void copy(const Value &To, const Expr *ToNode, const Value &From,
            const Expr *FromNode, QualType Type);
  /// Returns what the access loads.
  Term access(const Value &Address, QualType Type, Access::Use How,
              const Expr *Node, const Term &Stored = 0);
  /// Code that is not seen may change what a pointer leads to.
  void expose(const Value &Pointer, unsigned Depth = 0);

private:
  Term addInput(std::string Name, std::optional<Slot> Given, QualType Type);
  Place placeOfElement(const Expr *Node);
  std::optional<Value> setByHost(const Value &Address, QualType Type);
  Value addBuffer(Buffer Made);
  void checkLocal(const Value &Address, QualType Type, Access::Use How,
                  const Expr *Node);
  bool restsOnOldValue(const Access &Store) const;

  Lowered &Out;
  bool HasGivenUp = false;
  llvm::DenseMap<const VarDecl *, Value> Globals;
  /// The buffer that stands for each array of a thread's own.
  llvm::DenseMap<unsigned, unsigned> LocalArrays;
  /// By buffer and offset.
  std::map<std::pair<unsigned, int64_t>, Value> Constants;
};

// Statements.cpp
void lowerStatement(Builder &Build, const Stmt *Node);
/// Leaves a region if a condition has a given truth.
void leaveIf(Builder &Build, const Expr *Condition, bool When, unsigned Target,
             bool IsLoopTest = false);
void lowerChoice(Builder &Build, const Expr *Condition,
                 llvm::function_ref<void(bool)> Arm, bool First = true);

// Expressions.cpp
Value evaluate(Builder &Build, const Expr *Node);
/// The same, but loads a scalar lvalue.
Value valueOf(Builder &Build, const Expr *Node);

// Objects.cpp
void initialise(Builder &Build, const Value &Address, QualType Type,
                const Expr *Init);
/// Does the same for a struct or an array that Init makes in place.
void construct(Builder &Build, const Value &Address, const Expr *Init);

// Calls.cpp. A struct that is returned goes to Result.
Value lowerCall(Builder &Build, const Call &Site, const Value &Result);
void lowerBody(Builder &Build, Frame Called);

// Library.cpp
Value lowerLibraryCall(Builder &Build, const Call &Site, const Value &This,
                       ArrayRef<Value> Arguments, const Value &Result);
void lowerAssembly(Builder &Build, const GCCAsmStmt *Code);

// Groups.cpp. Nothing for a call that is not about a cooperative group.
std::optional<Value> lowerGroupCall(Builder &Build, const Call &Site,
                                    const Value &Result);

} // namespace clang::cudatidy::kernel
