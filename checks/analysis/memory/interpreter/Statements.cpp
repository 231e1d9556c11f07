#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

void Interpreter::flowInto(State &Target) {
  Heap.join(Target);
  Target = std::exchange(Now, {});
}

void Interpreter::forgetEverything() {
  Now.Private = Now.Shared = {};
  Now.Running.waitForAll();
  ReportsLosses = false;
}

void Interpreter::runScoped(const Stmt *End, llvm::function_ref<void()> Body) {
  const size_t Outer = Top->Cleanups.size();
  Body();
  unwind(Top->Cleanups, Outer, End);
  Top->Cleanups.resize(Outer);
}

void Interpreter::runIf(const IfStmt *If) {
  run(If->getInit());
  run(If->getConditionVariableDeclStmt());
  if (!If->getCond())
    return run(If->getNondiscardedCase(TU.AST).value_or(If->getElse()));
  State Other = branch(If->getCond());
  runScoped(If->getThen(), [&] { run(If->getThen()); });
  std::swap(Now, Other);
  runScoped(If, [&] { run(If->getElse()); });
  Heap.join(Other);
}

void Interpreter::runLoop(const Stmt *Body, const Expr *Test,
                          const Expr *Advance, const Stmt *EachPass,
                          bool TestsFirst) {
  // Each level doubles the work.
  constexpr unsigned DeepestRepeated = 5;
  constexpr int MostRepeats = 3;
  const Guard *Outer = Now.Guards;
  if (TestsFirst && Test) {
    State Skipped = branch(Test);
    if (!Now.IsReachable) {
      Now = std::move(Skipped);
      return;
    }
  }
  const llvm::SaveAndRestore Deeper(LoopDepth,
                                    LoopDepth + (TestsFirst ? 1 : 0));
  Jump &Loop = Top->Jumps.emplace_back(Jump{Top->Cleanups.size(), true});
  auto Pass = [&] {
    runScoped(Body, [&] {
      run(EachPass);
      run(Body);
    });
    Heap.join(std::exchange(Loop.Continued, {}));
    run(Advance);
    if (!Test || !Now.IsReachable)
      return;
    State Left = branch(Test);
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
                       LoopDepth <= DeepestRepeated && hasStepsLeft();
       ++Repeat) {
    const State Start = Now;
    Pass();
    IsSettled = !Heap.join(std::exchange(Now, Start));
  }
  Now = std::move(Loop.Broken);
  Now.Guards = Outer;
  Top->Jumps.pop_back();
  if (!IsSettled)
    forgetEverything();
}

void Interpreter::runSwitch(const SwitchStmt *Switch) {
  run(Switch->getInit());
  run(Switch->getConditionVariableDeclStmt());
  const Value Chosen = valueOf(Switch->getCond());
  Jump &Inner = Top->Jumps.emplace_back(Jump{Top->Cleanups.size(),
                                             false,
                                             {},
                                             {},
                                             std::exchange(Now, {}),
                                             Chosen,
                                             Switch});
  run(Switch->getBody());
  if (Inner.Switch)
    runCase(nullptr);
  Heap.join(Inner.Broken);
  Top->Jumps.pop_back();
}

static bool selects(const SwitchCase *Case, int64_t Chosen,
                    const ASTContext &AST) {
  const auto *Labelled = dyn_cast<CaseStmt>(Case);
  auto Bound = [&](const Expr *Limit) {
    Expr::EvalResult Known;
    return !Limit->containsErrors() && Limit->EvaluateAsInt(Known, AST)
               ? Known.Val.getInt().tryExtValue()
               : std::nullopt;
  };
  return Labelled && Bound(Labelled->getLHS()) <= Chosen &&
         Chosen <= Bound(Labelled->getRHS() ? Labelled->getRHS()
                                            : Labelled->getLHS());
}

/// A null case is the way round a switch that has no default.
void Interpreter::runCase(const SwitchCase *Case) {
  if (Top->Jumps.empty() || Top->Jumps.back().IsLoop)
    return;
  Jump &Inner = Top->Jumps.back();
  State Entered = Inner.Entry;
  const bool IsDefault = !isa_and_nonnull<CaseStmt>(Case);
  if (const std::optional<int64_t> Chosen = Inner.Chosen.constant(); !Chosen)
    addGuard(Entered, true);
  else if (!IsDefault)
    Entered.IsReachable &= selects(Case, *Chosen, TU.AST);
  else
    for (const SwitchCase *Each =
             Inner.Switch ? Inner.Switch->getSwitchCaseList() : nullptr;
         Each; Each = Each->getNextSwitchCase())
      Entered.IsReachable &= !selects(Each, *Chosen, TU.AST);
  if (IsDefault)
    Inner.Switch = nullptr;
  Heap.join(Entered);
}

void Interpreter::runLabel(const LabelStmt *Label) {
  Heap.join(std::exchange(Top->Gotos[Label->getDecl()], {}));
  if (Out.LoopLabels.contains(Label->getDecl()))
    forgetEverything();
}

void Interpreter::runJump(const Stmt *Node) {
  const bool Breaks = isa<BreakStmt>(Node);
  for (Jump &Each : llvm::reverse(Top->Jumps))
    if (Breaks || Each.IsLoop) {
      unwind(Top->Cleanups, Each.Cleanups, Node);
      return flowInto(Breaks ? Each.Broken : Each.Continued);
    }
}

void Interpreter::runReturn(const ReturnStmt *Return) {
  const Expr *Result = Return->getRetValue();
  const VarDecl *Named = Return->getNRVOCandidate();
  const QualType Type = Top->Function->getReturnType();
  if (Result && Type->isVoidType())
    eval(Result);
  else if (Result && !(Named && Named->isNRVOVariable() && !isScalar(Type)))
    initialise(Top->Result, Type, Result);
  if (Top->Depth == 0) {
    giveAway(Top->Result);
    Top->Result = makeObject(Type, nullptr);
  }
  {
    const llvm::SaveAndRestore Quiet(ReportsLosses,
                                     ReportsLosses && !Top->Function->isMain());
    unwind(Top->Cleanups, 0, Return);
  }
  if (Top->Depth == 0 && !isa<CXXConstructorDecl>(Top->Function))
    Now = {};
  flowInto(Top->Returned);
}

void Interpreter::run(const Stmt *Node) {
  // Only a label can bring a path back to life.
  if (!Node ||
      (!Now.IsReachable && !isa<CompoundStmt, SwitchCase, LabelStmt>(Node)))
    return;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > DeepestNesting) {
    forgetEverything();
  } else if (const auto *Evaluated = dyn_cast<Expr>(Node)) {
    eval(Evaluated);
  } else if (const auto *Group = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(Variable);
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
    flowInto(Top->Gotos[Goto->getLabel()]);
  } else if (isa<BreakStmt, ContinueStmt>(Node)) {
    runJump(Node);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    runReturn(Return);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node)) {
    run(Try->getTryBlock());
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(Node)) {
    for (const Stmt *Operand : const_cast<AsmStmt *>(Assembly)->children())
      giveAway(eval(cast<Expr>(Operand)));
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
