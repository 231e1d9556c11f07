// Lowers statements to regions and jumps.

#include "checks/analysis/kernel/lowering/Builder.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy::kernel {

void leaveIf(Builder &Build, const Expr *Condition, bool When, unsigned Target,
             bool IsLoopTest) {
  const llvm::SaveAndRestore Deeper(Build.Nesting, Build.Nesting + 1);
  if (!Build.proceed())
    return;
  const Expr *Bare = Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Bare);
      Not && Not->getOpcode() == UO_LNot)
    return leaveIf(Build, Not->getSubExpr(), !When, Target, IsLoopTest);
  const auto *Logic = dyn_cast<BinaryOperator>(Bare);
  if (!Logic || !Logic->isLogicalOp()) {
    const Term Truth = Build.truthOf(valueOf(Build, Condition));
    Build.leaveIf(Truth, When, Target, Build.placeOf(Condition), IsLoopTest);
  } else if (When == (Logic->getOpcode() == BO_LOr)) {
    leaveIf(Build, Logic->getLHS(), When, Target, IsLoopTest);
    leaveIf(Build, Logic->getRHS(), When, Target, IsLoopTest);
  } else {
    Build.region([&](unsigned Stay) {
      leaveIf(Build, Logic->getLHS(), !When, Stay, IsLoopTest);
      leaveIf(Build, Logic->getRHS(), When, Target, IsLoopTest);
    });
  }
}

void lowerChoice(Builder &Build, const Expr *Condition,
                 llvm::function_ref<void(bool)> Arm, bool First) {
  Build.region([&](unsigned End) {
    Build.region([&](unsigned Otherwise) {
      leaveIf(Build, Condition, !First, Otherwise);
      Arm(First);
      Build.leave(End);
    });
    Arm(!First);
  });
}

static bool endsInReturn(const Stmt *Branch) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch))
    Branch = Block->body_empty() ? nullptr : Block->body_back();
  return isa_and_nonnull<ReturnStmt>(Branch);
}

static void lowerIf(Builder &Build, const IfStmt *If) {
  lowerStatement(Build, If->getInit());
  lowerStatement(Build, If->getConditionVariableDeclStmt());
  if (!If->getCond())
    return Build.halt();
  // Threads that return are not waited for, so they go first.
  lowerChoice(
      Build, If->getCond(),
      [&](bool Holds) {
        lowerStatement(Build, Holds ? If->getThen() : If->getElse());
      },
      !endsInReturn(If->getElse()));
}

namespace {
struct LoopParts {
  const Expr *Condition;
  const Stmt *Body;
  const Expr *Step = nullptr;
  /// These come before the test, and after it.
  const Stmt *Tested = nullptr;
  const Stmt *Prologue = nullptr;
};
} // namespace

static void lowerLoop(Builder &Build, const Stmt *Node,
                      const LoopParts &Parts) {
  Build.loop(Build.placeOf(Node), [&](unsigned Exit) {
    const bool TestsLast = isa<DoStmt>(Node);
    lowerStatement(Build, Parts.Tested);
    if (Parts.Condition && !TestsLast)
      leaveIf(Build, Parts.Condition, false, Exit, true);
    Build.region([&](unsigned Next) {
      const llvm::SaveAndRestore Break(Build.top().Break, Exit);
      const llvm::SaveAndRestore Continue(Build.top().Continue, Next);
      lowerStatement(Build, Parts.Prologue);
      lowerStatement(Build, Parts.Body);
    });
    lowerStatement(Build, Parts.Step);
    if (TestsLast)
      leaveIf(Build, Parts.Condition, false, Exit, true);
  });
}

/// Each label ends a region, and these lie inside one another.
static void lowerSwitch(Builder &Build, const SwitchStmt *Switch) {
  lowerStatement(Build, Switch->getInit());
  lowerStatement(Build, Switch->getConditionVariableDeclStmt());
  const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
  if (!Body)
    return Build.halt();
  struct Arm {
    const SwitchCase *Label;
    SmallVector<const Stmt *> Statements;
    unsigned Start = 0;
  };
  SmallVector<Arm, 0> Arms;
  for (const Stmt *Each : Body->body()) {
    for (; isa<SwitchCase>(Each); Each = cast<SwitchCase>(Each)->getSubStmt())
      Arms.push_back({cast<SwitchCase>(Each)});
    if (Arms.empty())
      lowerStatement(Build, dyn_cast<DeclStmt>(Each));
    else
      Arms.back().Statements.push_back(Each);
  }
  const Term Chosen = valueOf(Build, Switch->getCond()).Number;
  auto Dispatch = [&](unsigned Otherwise) {
    const Place At = Build.placeOf(Switch->getCond());
    for (const Arm &Each : Arms) {
      const auto *Case = dyn_cast<CaseStmt>(Each.Label);
      if (!Case)
        Otherwise = Each.Start;
      else if (Case->caseStmtIsGNURange())
        Build.halt();
      else
        Build.leaveIf(Build.arithmetic(BO_EQ, Chosen,
                                       valueOf(Build, Case->getLHS()).Number,
                                       Switch->getCond()->getType()),
                      true, Each.Start, At);
    }
    Build.leave(Otherwise);
  };
  auto LowerArms = [&](auto &Self, size_t Count) -> void {
    const llvm::SaveAndRestore Deeper(Build.Nesting, Build.Nesting + 1);
    if (Count == 0 || !Build.proceed())
      return Dispatch(Build.top().Break);
    Build.region([&](unsigned Start) {
      Arms[Count - 1].Start = Start;
      Self(Self, Count - 1);
    });
    for (const Stmt *Each : Arms[Count - 1].Statements)
      lowerStatement(Build, Each);
  };
  Build.region([&](unsigned End) {
    const llvm::SaveAndRestore Break(Build.top().Break, End);
    LowerArms(LowerArms, Arms.size());
  });
}

/// Sets a variable or a result, and keeps the formula of an integer.
static void define(Builder &Build, const Value &Address, QualType Type,
                   const Expr *Init) {
  initialise(Build, Address, Type, Init);
  if (Type->isIntegerType() && !Build.isTrial() && Build.Now.IsLive)
    Build.Kernel.Formulas.push_back(
        {Build.placeOf(Init), Build.load(Address, Type, nullptr).Number});
}

/// Destructors are not followed, but one that makes a call may hold a barrier.
static bool mayWaitAtItsEnd(QualType Type, const Unit &TU) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const FunctionDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  return Destructor && Destructor->isUserProvided() &&
         TU.isUsers(Destructor->getLocation()) &&
         (!Destructor->hasBody() || llvm::any_of(nodesIn(Destructor->getBody()),
                                                 llvm::IsaPred<CallExpr>));
}

static void declare(Builder &Build, const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || isSharedVariable(Variable))
    return;
  const QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Variable->isInvalidDecl()) {
    Build.top().Variables[Variable] = Build.unclear();
    return;
  }
  const Value Address = Type->isReferenceType() && Init
                            ? evaluate(Build, Init)
                            : Build.newVariable(Variable);
  Build.top().Variables[Variable] = Address;
  Build.top().ScopeGuards += mayWaitAtItsEnd(Type, Build.TU);
  if (!Init || Type->isReferenceType())
    return;
  define(Build, Address, Type, Init);
}

static void lowerBlock(Builder &Build, const CompoundStmt *Body) {
  const unsigned FirstObject = Build.nextObject();
  const unsigned OuterGuards = Build.top().ScopeGuards;
  for (const Stmt *Each : Body->body()) {
    if (!Build.Now.IsLive)
      break;
    Build.emit(Begin{Build.placeOf(Each), Build.Nesting});
    lowerStatement(Build, Each);
  }
  if (std::exchange(Build.top().ScopeGuards, OuterGuards) > OuterGuards)
    Build.wait(Wait::Kind::Unseen, Body);
  Build.Now.Held.dropFrom(FirstObject);
}

void lowerStatement(Builder &Build, const Stmt *Node) {
  const llvm::SaveAndRestore Deeper(Build.Nesting, Build.Nesting + 1);
  if (!Node || !Build.proceed())
    return;
  if (Build.top().ScopeGuards > 0 &&
      isa<ReturnStmt, BreakStmt, ContinueStmt>(Node))
    Build.wait(Wait::Kind::Unseen, Node);
  if (const auto *Value = dyn_cast<Expr>(Node)) {
    evaluate(Build, Value);
  } else if (const auto *Body = dyn_cast<CompoundStmt>(Node)) {
    lowerBlock(Build, Body);
  } else if (const auto *Group = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(Build, Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    lowerIf(Build, If);
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    lowerStatement(Build, For->getInit());
    lowerLoop(Build, For,
              {For->getCond(), For->getBody(), For->getInc(),
               For->getConditionVariableDeclStmt()});
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    lowerLoop(Build, While,
              {While->getCond(), While->getBody(), nullptr,
               While->getConditionVariableDeclStmt()});
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    lowerLoop(Build, Do, {Do->getCond(), Do->getBody()});
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
    for (const Stmt *Each : std::initializer_list<const Stmt *>{
             Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
             Range->getEndStmt()})
      lowerStatement(Build, Each);
    lowerLoop(Build, Range,
              {Range->getCond(), Range->getBody(), Range->getInc(), nullptr,
               Range->getLoopVarStmt()});
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
    lowerSwitch(Build, Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    if (const Expr *Result = Return->getRetValue())
      define(Build, Build.top().Result, Build.top().Function->getReturnType(),
             Result);
    Build.leave(Build.top().Return);
  } else if (isa<BreakStmt>(Node)) {
    Build.leave(Build.top().Break);
  } else if (isa<ContinueStmt>(Node)) {
    Build.leave(Build.top().Continue);
  } else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(Node)) {
    lowerAssembly(Build, Assembly);
  } else if (const auto *Marked = dyn_cast<AttributedStmt>(Node)) {
    lowerStatement(Build, Marked->getSubStmt());
  } else if (!isa<NullStmt>(Node)) {
    // Past a goto or a label, it is not known which threads are where.
    Build.halt();
  }
}

} // namespace clang::cudatidy::kernel
