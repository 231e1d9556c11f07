// Follows one function from its start, and records what it does with memory.
//
// It walks the AST and not a CFG, for two reasons: the code may hold errors,
// and a loop's first pass can be told from the later ones. Both arms of an
// undecided branch are followed, and then joined. It takes CUDA calls to
// succeed, allocations not to be null, and loops to run at least once.
//
// Each section below has a source file of its own.

#pragma once

#include "checks/analysis/memory/facts/Layout.h"
#include "checks/analysis/memory/state/Holders.h"
#include "checks/analysis/memory/state/Store.h"
#include "checks/cuda/Types.h"

namespace clang::cudatidy {

/// What the runs over all the functions of a unit have in common.
struct Ledger {
  Unit &TU;
  MemoryFacts &Facts;
  std::deque<Block> &Blocks;
  llvm::BumpPtrAllocator &Arena;
  Holders Held;
  /// The labels that some goto jumps back to.
  llvm::DenseSet<const LabelDecl *> LoopLabels;
  bool MayRegister = false;
  bool MayReserve = false;
  bool HasManagedVariables = false;
};

class Interpreter {
public:
  explicit Interpreter(Ledger &Out)
      : Out(Out), TU(Out.TU), Heap(Out.Blocks), Now(Heap.Now) {}

  void analyse(const FunctionDecl *Function);

private:
  /// An object that ends with its scope or its full expression.
  struct Cleanup {
    Value Place;
    QualType Type;
  };
  /// A loop or a switch.
  struct Jump {
    size_t Cleanups;
    bool IsLoop;
    State Broken;
    State Continued;
    State Entry;
    Value Chosen;
    const SwitchStmt *Switch = nullptr;
  };
  struct Frame {
    const FunctionDecl *Function = nullptr;
    const Activation *Context = nullptr;
    unsigned Depth = 0;
    /// The address of each variable. That of a reference is its referent's.
    std::map<const ValueDecl *, Value> Variables;
    Value This;
    Value Result;
    State Returned;
    std::vector<Cleanup> Cleanups;
    std::vector<Cleanup> Temporaries;
    std::deque<Jump> Jumps;
    std::map<const LabelDecl *, State> Gotos;
  };
  /// A launch or a device algorithm while its device code is followed.
  struct DeviceRun {
    struct Route {
      const Expr *Argument;
      Value Pointer;
      bool IsIndirect;
      bool WasRead = false;
      bool WasWritten = false;
      bool MayBeWritten = false;
      /// The fixed offsets written, or nothing if any offset may have been.
      std::optional<SmallVector<int64_t, 2>> Written{std::in_place};
    };
    const Expr *Site;
    const Activation *Context;
    std::vector<Route> Routes;
  };

  // Statements.cpp
  void run(const Stmt *Node);
  void runScoped(const Stmt *End, llvm::function_ref<void()> Body);
  void runIf(const IfStmt *If);
  void runLoop(const Stmt *Body, const Expr *Test, const Expr *Advance,
               const Stmt *EachPass = nullptr, bool TestsFirst = true);
  void runSwitch(const SwitchStmt *Switch);
  void runCase(const SwitchCase *Case);
  void runLabel(const LabelStmt *Label);
  void runJump(const Stmt *Node);
  void runReturn(const ReturnStmt *Return);
  void flowInto(State &Target);
  void forgetEverything();

  // Branches.cpp
  /// Goes on where Test holds, and returns the state where it does not.
  State branch(const Expr *Test);
  State branchOnComparison(BinaryOperatorKind Operator, const Expr *Left,
                           const Expr *Right);
  State branchOnTruth(const Value &Tested, const Expr *Node, bool IsFlag);
  void addGuard(State &Path, bool IsFlag);
  /// Joins what two arms yield, one for each outcome of Test.
  Value choose(const Expr *Test, llvm::function_ref<Value(bool)> Arm);

  // Expressions.cpp
  /// The address of a glvalue or of a temporary object, or else the value.
  Value eval(const Expr *Node);
  /// The same, but loads a scalar.
  Value valueOf(const Expr *Node);
  Value evalName(const DeclRefExpr *Name);
  Value evalMember(const MemberExpr *Member);
  Value evalCast(const CastExpr *Cast);
  Value evalUnary(const UnaryOperator *Unary);
  Value evalBinary(const BinaryOperator *Binary);
  Value evalUnknown(const Expr *Node);
  Value arithmetic(BinaryOperatorKind Operator, const Value &Left,
                   const Value &Right, QualType LeftType, QualType Result);
  /// Moves a pointer of type Type by a number of elements.
  Value advance(const Value &Pointer, QualType Type, const Value &Count);
  Value fieldOf(const Value &Object, const FieldDecl *Field);

  // Accesses.cpp
  Value load(const Value &Place, QualType Type, const Expr *Node);
  void store(const Value &Place, Value Stored, QualType Type, const Expr *Node);
  /// A value about which nothing is known but its type.
  Value conjure(QualType Type, const Expr *Node,
                const ValueDecl *Holder = nullptr);
  Event eventAt(const Expr *Node, const Value &Pointer = {}) const;
  void noteAccess(const Expr *Node, const Value &Pointer, Access::By Agent,
                  std::optional<Term> Bytes, bool Reads, bool Writes,
                  const Expr *Site = nullptr);
  /// Lets unseen code have a pointer or an address.
  void giveAway(const Value &Pointer,
                Block::Exposure Level = Block::Exposure::Shared);
  void copyObject(const Value &To, const Value &From, QualType Type,
                  const Expr *Node);
  void overwrite(const Value &Place, const std::optional<Term> &Bytes);
  void release(const Expr *Node, const Value &Pointer, Family By);
  void checkLoss(const Value &Dropped, const Stmt *At, const ValueDecl *Holder);

  // Objects.cpp
  Value makeObject(QualType Type, const Expr *Origin,
                   const ValueDecl *Variable = nullptr);
  Value globalAt(const VarDecl *Variable);
  void declare(const VarDecl *Variable);
  void initialise(const Value &Place, QualType Type, const Expr *Init);
  void evalInto(const Value &Place, const Expr *Node);
  void initialiseList(const Value &Place, QualType Type,
                      ArrayRef<const Expr *> Items);
  Value construct(const Value &Place, const CXXConstructExpr *Made);
  Value evalTemporary(const MaterializeTemporaryExpr *Temporary);
  Value evalNew(const CXXNewExpr *New);
  void evalDelete(const CXXDeleteExpr *Delete);
  void destroy(const Value &Place, QualType Type, const Stmt *At);
  void destroyMembers(const Value &Place, const CXXRecordDecl *Class,
                      const Stmt *At);
  /// Ends the objects in a list after the first Keep, latest first.
  void unwind(const std::vector<Cleanup> &Objects, size_t Keep, const Stmt *At);

  // Functions.cpp
  /// Place is where a result of class type goes.
  Value call(const Expr *Node, const Value &Place = {});
  SmallVector<Value, 4> argumentsOf(const Call &Site);
  bool hasStepsLeft() const {
    return Allowance > 0 && (Top->Depth == 0 || Budget > 0);
  }
  const FunctionDecl *bodyToFollow(const FunctionDecl *Callee) const;
  /// The body to follow when a library calls a function object.
  const FunctionDecl *callOperatorOf(QualType Functor) const;
  Value follow(const FunctionDecl *Callee, const Stmt *Site, const Value &This,
               ArrayRef<Value> Arguments, const Value &Place = {});
  void enter(ArrayRef<Value> Arguments);
  void bindCaptures(const CXXRecordDecl *Closure);
  Value callUnseen(const Expr *Node, ArrayRef<Value> Arguments);
  Value resultOf(const Expr *Node);

  // DeviceRuns.cpp
  void launch(const Launch &Start);
  /// Follows device code, which gets at memory through the given arguments.
  void runOnDevice(const Expr *Site, ArrayRef<const Expr *> Arguments,
                   ArrayRef<Value> Values, const Value &Stream,
                   const Expr *StreamNode, llvm::function_ref<void()> Body);
  /// The copy of an object that is passed to the launch or algorithm at Site.
  Value copyToDevice(const Value &Object, QualType Type, const Expr *Site);
  void addRoutes(const Expr *Argument, const Value &Pointer, bool IsIndirect);
  void noteDeviceAccess(const Expr *Use, const Value &Pointer, bool Reads,
                        bool Writes);
  void runFunctor(const Expr *Site, const Expr *Functor, const Value &Original);

  // RuntimeModel.cpp
  Value callRuntime(const ApiCall &Site);
  Value allocate(const ApiCall &Site, ArrayRef<Value> Arguments);
  void transfer(const ApiCall &Site, ArrayRef<Value> Arguments);

  // VectorModel.cpp
  Value storageOf(const Value &Vector, const Container &Kind, const Expr *Node);
  Value countOf(const Value &Storage);
  Value replaceStorage(const Value &Vector, const Container &Kind,
                       const Expr *Node, const Value &Count);
  Value resizeVector(const Value &Vector, const Container &Kind,
                     const Expr *Node, const Value &Count,
                     bool IsReserve = false);
  void endStorage(const Value &Vector, const Stmt *At, Condition::Life How);
  void fillVector(const Value &Vector, const Container &Kind, const Expr *Node,
                  ArrayRef<const Expr *> Sources, bool IsNew);
  void putElement(const Value &Place, QualType Type, const Expr *Source,
                  const Value &Given, bool IsNew = true);
  Value callVector(const Call &Site, const Value &Vector,
                   const Container &Kind);
  Value growVector(const Call &Site, const Value &Vector,
                   const Container &Kind);

  // LibraryModel.cpp
  Value callLibrary(const Call &Site, const Value &Object, const Value &Place);
  std::optional<Value> callHandle(const Call &Site, const Value &Object);
  std::optional<Value> callUtility(const Call &Site, const Value &Object);
  Value makeHandle(const CXXConstructExpr *Made);
  void takeOwnership(QualType Handle, const Expr *Node, const Value &Pointer,
                     bool HasDeleter);
  void runDeleter(const Value &Place, QualType Handle, const Stmt *At);
  Value callOtherLibrary(const Call &Site, ArrayRef<Value> Arguments);

  // AlgorithmModel.cpp
  Value callAlgorithm(const AlgorithmCall &Site, const Value &Place);
  /// Has an adaptor or a tuple remember the iterators that it is made of.
  void makeAdaptor(const Call &Site, ArrayRef<Value> Arguments,
                   const Value &Place);
  Reading readingOfIterator(const Value &Iterator, QualType Type, Side Runs);

  /// For statements and expressions together, and well within the stack.
  static constexpr unsigned DeepestNesting = 400;

  Ledger &Out;
  Unit &TU;
  Store Heap;
  State &Now;
  Frame *Top = nullptr;
  DeviceRun *Device = nullptr;
  llvm::DenseMap<const VarDecl *, Value> Globals;
  /// The cell that the latest load read.
  Value LoadedFrom;
  /// What the latest call of the runtime allocated, if anything.
  Block *JustAllocated = nullptr;
  /// The steps that the helpers of the current call may still take.
  int64_t Budget = 0;
  /// The same for the whole function, whose loops repeat their calls.
  int64_t Allowance = 0;
  unsigned LoopDepth = 0;
  unsigned Nesting = 0;
  bool ReportsLosses = true;
};

} // namespace clang::cudatidy
