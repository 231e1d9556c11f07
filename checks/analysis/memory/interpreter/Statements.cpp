#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

void Statements::flowInto(State &Target) {
  Heap.join(Target);
  Target = std::exchange(Now, {});
}

void Statements::runScoped(const Stmt *End, llvm::function_ref<void()> Body) {
  const size_t Outer = In.Top->Cleanups.size();
  Body();
  In.Objs.unwind(In.Top->Cleanups, Outer, End);
  In.Top->Cleanups.resize(Outer);
}

void Statements::runIf(const IfStmt *If) {
  run(If->getInit());
  run(If->getConditionVariableDeclStmt());
  if (!If->getCond())
    return run(If->getNondiscardedCase(TU.AST).value_or(If->getElse()));
  State Other = In.Tests.branch(If->getCond());
  runScoped(If->getThen(), [&] { run(If->getThen()); });
  std::swap(Now, Other);
  runScoped(If, [&] { run(If->getElse()); });
  Heap.join(Other);
}

void Statements::runLoop(const Stmt *Body, const Expr *Test,
                         const Expr *Advance, const Stmt *EachPass,
                         bool TestsFirst) {
  // Each level doubles the work.
  constexpr unsigned DeepestRepeated = 5;
  constexpr int MostRepeats = 3;
  const Guard *Outer = Now.Guards;
  const PathCondition Entered = Now.Path;
  if (TestsFirst && Test) {
    State Skipped = In.Tests.branch(Test);
    if (!Now.IsReachable) {
      Now = std::move(Skipped);
      return;
    }
  }
  const llvm::SaveAndRestore Deeper(Mem.LoopDepth,
                                    Mem.LoopDepth + (TestsFirst ? 1 : 0));
  Jump &Loop = In.Top->Jumps.emplace_back(Jump{In.Top->Cleanups.size(), true});
  auto Pass = [&] {
    runScoped(Body, [&] {
      run(EachPass);
      run(Body);
    });
    Heap.join(std::exchange(Loop.Continued, {}));
    run(Advance);
    if (!Test || !Now.IsReachable)
      return;
    State Left = In.Tests.branch(Test);
    State Again = std::exchange(Now, std::move(Left));
    flowInto(Loop.Broken);
    Now = std::move(Again);
  };

  const State Before = Now;
  Pass();
  bool IsSettled = !Now.IsReachable;
  if (!IsSettled)
    Heap.generalise(Before);
  for (int Repeat = 0; !IsSettled && Repeat < MostRepeats &&
                       Mem.LoopDepth <= DeepestRepeated && Mem.hasStepsLeft();
       ++Repeat) {
    const State Start = Now;
    // The test holds for whatever values this pass has.
    if (Test && !EachPass && !Test->HasSideEffects(TU.AST))
      In.Tests.branch(Test);
    Pass();
    IsSettled = !Heap.join(std::exchange(Now, Start));
  }
  // A loop that is cut short still ends, though no pass was seen to leave it.
  if (!IsSettled && Test)
    flowInto(Loop.Broken);
  Now = std::move(Loop.Broken);
  Now.Guards = Outer;
  Now.Path = Entered;
  In.Top->Jumps.pop_back();
  if (!IsSettled) {
    Mem.reach(Mem.hasStepsLeft() ? Limit::LoopPasses : Limit::Steps, Body);
    Mem.forgetEverything();
  }
}

void Statements::runSwitch(const SwitchStmt *Switch) {
  run(Switch->getInit());
  run(Switch->getConditionVariableDeclStmt());
  const Value Chosen = In.Exprs.valueOf(Switch->getCond());
  Jump &Inner = In.Top->Jumps.emplace_back(Jump{In.Top->Cleanups.size(),
                                                false,
                                                {},
                                                {},
                                                std::exchange(Now, {}),
                                                Chosen,
                                                Switch});
  Inner.IsLibrarys = TU.Sources.isInSystemMacro(Switch->getSwitchLoc());
  run(Switch->getBody());
  if (Inner.Switch)
    runCase(nullptr);
  Heap.join(Inner.Broken);
  In.Top->Jumps.pop_back();
}

static std::optional<int64_t> valueOfLabel(const Expr *Label,
                                           const ASTContext &AST) {
  Expr::EvalResult Known;
  return !Label->containsErrors() && Label->EvaluateAsInt(Known, AST)
             ? Known.Val.getInt().tryExtValue()
             : std::nullopt;
}

static bool selects(const SwitchCase *Case, int64_t Chosen,
                    const ASTContext &AST) {
  const auto *Labelled = dyn_cast<CaseStmt>(Case);
  return Labelled && valueOfLabel(Labelled->getLHS(), AST) <= Chosen &&
         Chosen <= valueOfLabel(Labelled->getRHS() ? Labelled->getRHS()
                                                   : Labelled->getLHS(),
                                AST);
}

/// A null case is the way round a switch that has no default.
void Statements::runCase(const SwitchCase *Case) {
  if (In.Top->Jumps.empty() || In.Top->Jumps.back().IsLoop)
    return;
  Jump &Inner = In.Top->Jumps.back();
  State Entered = Inner.Entry;
  const bool IsDefault = !isa_and_nonnull<CaseStmt>(Case);
  if (const std::optional<int64_t> Chosen = Inner.Chosen.constant(); !Chosen)
    // A library's macro chooses a type, and never a kind of memory.
    In.Tests.addGuard(Entered, !Inner.IsLibrarys);
  else if (!IsDefault)
    Entered.IsReachable &= selects(Case, *Chosen, TU.AST);
  else
    for (const SwitchCase *Each =
             Inner.Switch ? Inner.Switch->getSwitchCaseList() : nullptr;
         Each; Each = Each->getNextSwitchCase())
      Entered.IsReachable &= !selects(Each, *Chosen, TU.AST);
  if (IsDefault)
    Inner.Switch = nullptr;
  else if (const auto *Labelled = cast<CaseStmt>(Case);
           !Labelled->caseStmtIsGNURange() && Inner.Chosen.amount())
    if (const auto Label = valueOfLabel(Labelled->getLHS(), TU.AST))
      Entered.Path.assume(Fresh.apply(BO_EQ, *Inner.Chosen.Number, *Label),
                          true, Mem.Kept.PathFacts, !Inner.IsLibrarys);
  Heap.join(Entered);
}

namespace {
/// The labels that some goto jumps back to.
struct LoopLabels {
  explicit LoopLabels(Unit &TU) {
    for (const GotoStmt *Goto : TU.Code.all<GotoStmt>())
      if (TU.Sources.isBeforeInTranslationUnit(Goto->getLabel()->getLocation(),
                                               Goto->getBeginLoc()))
        All.insert(Goto->getLabel());
  }

  llvm::DenseSet<const LabelDecl *> All;
};
} // namespace

void Statements::runLabel(const LabelStmt *Label) {
  Heap.join(std::exchange(In.Top->Gotos[Label->getDecl()], {}));
  if (TU.get<LoopLabels>().All.contains(Label->getDecl()))
    Mem.forgetEverything();
}

void Statements::runJump(const Stmt *Node) {
  const bool Breaks = isa<BreakStmt>(Node);
  for (Jump &Each : llvm::reverse(In.Top->Jumps))
    if (Breaks || Each.IsLoop) {
      In.Objs.unwind(In.Top->Cleanups, Each.Cleanups, Node);
      return flowInto(Breaks ? Each.Broken : Each.Continued);
    }
}

void Statements::runReturn(const ReturnStmt *Return) {
  const Expr *Result = Return->getRetValue();
  const VarDecl *Named = Return->getNRVOCandidate();
  const QualType Type = In.Top->Function->getReturnType();
  if (Result && Type->isVoidType())
    In.Exprs.eval(Result);
  else if (Result && !(Named && Named->isNRVOVariable() && !isScalar(Type)))
    In.Objs.initialise(In.Top->Result, Type, Result);
  if (Mem.depth() == 0) {
    Mem.giveAway(In.Top->Result);
    In.Top->Result = Mem.makeObject(Type, nullptr);
  }
  // Each of many returns would end each of many objects. Nothing follows a
  // return of the root, so past a limit it ends only the latest ones.
  constexpr size_t MostEnded = 20000;
  constexpr size_t Latest = 8;
  size_t Skipped = 0;
  if (const size_t Live = In.Top->Cleanups.size(); Mem.depth() == 0) {
    EndedByReturns += Live;
    if (EndedByReturns > MostEnded && Live > Latest) {
      Mem.reach(Limit::Exits, Return);
      Skipped = Live - Latest;
    }
  }
  {
    // To give up early, main need not tidy.
    const llvm::SaveAndRestore Quiet(
        Mem.Lost.AreReported,
        Mem.Lost.AreReported &&
            (!In.Top->Function->isMain() || In.Top->endsWith(Return)));
    In.Objs.unwind(In.Top->Cleanups, Skipped, Return);
  }
  if (Mem.depth() == 0 && !isa<CXXConstructorDecl>(In.Top->Function))
    Now = {};
  flowInto(In.Top->Returned);
}

void Statements::run(const Stmt *Node) {
  // Only a label can bring a path back to life.
  if (!Node ||
      (!Now.IsReachable && !isa<CompoundStmt, SwitchCase, LabelStmt>(Node)))
    return;
  const llvm::SaveAndRestore Deeper(In.Nesting, In.Nesting + 1);
  if (In.Nesting > Effort::DeepestNesting) {
    Mem.reach(Limit::Nesting, Node);
    Mem.forgetEverything();
  } else if (const auto *Evaluated = dyn_cast<Expr>(Node)) {
    In.Exprs.eval(Evaluated);
  } else if (const auto *Group = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        In.Objs.declare(Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    runScoped(If, [&] { runIf(If); });
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    runScoped(For, [&] {
      run(For->getInit());
      runLoop(For->getBody(), For->getCond(), For->getInc(),
              For->getConditionVariableDeclStmt());
    });
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
    runScoped(Range, [&] {
      for (const Stmt *Each : std::initializer_list<const Stmt *>{
               Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(),
               Range->getEndStmt()})
        run(Each);
      runLoop(Range->getBody(), Range->getCond(), Range->getInc(),
              Range->getLoopVarStmt());
    });
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    runLoop(While->getBody(), While->getCond(), nullptr,
            While->getConditionVariableDeclStmt());
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    runLoop(Do->getBody(), Do->getCond(), nullptr, nullptr, false);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
    runScoped(Switch, [&] { runSwitch(Switch); });
  } else if (const auto *Case = dyn_cast<SwitchCase>(Node)) {
    runCase(Case);
    run(Case->getSubStmt());
  } else if (const auto *Label = dyn_cast<LabelStmt>(Node)) {
    runLabel(Label);
    run(Label->getSubStmt());
  } else if (const auto *Goto = dyn_cast<GotoStmt>(Node)) {
    flowInto(In.Top->Gotos[Goto->getLabel()]);
  } else if (isa<BreakStmt, ContinueStmt>(Node)) {
    runJump(Node);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    runReturn(Return);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node)) {
    run(Try->getTryBlock());
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(Node)) {
    for (const Stmt *Operand : const_cast<AsmStmt *>(Assembly)->children())
      Mem.giveAway(In.Exprs.eval(cast<Expr>(Operand)));
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(Node)) {
    if (Directive->hasAssociatedStmt())
      run(Directive->getRawStmt());
  } else {
    runScoped(Node, [&] {
      for (const Stmt *Child : Node->children())
        run(Child);
    });
  }
}

} // namespace clang::cudatidy
