#include "checks/analysis/kernel/BlockRun.h"
#include "checks/core/Limits.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

Lanes BlockRun::argumentFor(const ParmVarDecl *Parameter) const {
  const LaunchUse *Start = Setting.Start;
  const unsigned Index = Parameter->getFunctionScopeIndex();
  LaneValues Given;
  if (Start && Start->Site.HasChevrons && Index < Start->Arguments.size()) {
    if (const Reading &Passed = Start->Arguments[Index];
        Parameter->getType()->isIntegralOrEnumerationType() && Passed.Number &&
        !Passed.Target && Passed.Number->constant())
      return uniform(*Passed.Number->constant());
    for (const auto &[Argument, Offset, Held] : Start->Members)
      if (Argument == Index && !Held.Target && Held.Number->constant())
        Given.Members.emplace_back(Offset, uniform(Held.Number->fixedPart()));
  }
  if (llvm::is_contained(Setting.Aligned, Parameter))
    Given.Varies = Spread::Unclear;
  return lanes(std::move(Given));
}

unsigned BlockRun::run() {
  const auto [Width, Height, Depth] = Setting.Block;
  Now.BlockSize = Width * Height * Depth;
  if (Now.BlockSize > LargestBlock)
    return 0;
  Now.Active = Everyone = ~Threads() >> (LargestBlock - Now.BlockSize);
  for (const ParmVarDecl *Parameter : Setting.Kernel->parameters())
    bind(Parameter, argumentFor(Parameter));
  enter(Setting.Kernel, nullptr, unknown(Spread::Unclear));
  if (Clock > Budget)
    TU.get<Limits>().note(Limit::KernelSteps, Setting.Kernel,
                          Setting.Kernel->getLocation());
  return Clock;
}

void BlockRun::Doubt::add(const Doubt &Other) {
  if (Other.Varies != Spread::None && Varies != Spread::Lanes &&
      (Varies != Spread::Warps || Other.Varies == Spread::Lanes))
    *this = Other;
}

void BlockRun::join(Path &Into, Path Other) {
  if (Other.Active.none())
    return;
  if (Into.Active.none()) {
    Into = std::move(Other);
    return;
  }
  const Team Both{Into.BlockSize, Into.Active | Other.Active};
  const bool AreApart = (Into.Active & Other.Active).none();
  std::optional<Spread> Choice;
  for (auto &[Key, Mine] : Into.Values) {
    const Lanes Theirs = Other.Values.lookup(Key);
    if (!Theirs || Theirs == Mine ||
        (Mine->isKnown() && Mine->Numbers == Theirs->Numbers &&
         Mine->Target == Theirs->Target))
      continue;
    const VarDecl *Target =
        Mine->Target == Theirs->Target ? Mine->Target : nullptr;
    if (AreApart && Mine->isKnown() && Theirs->isKnown() &&
        Mine->Target == Theirs->Target) {
      const Lanes Mixed = Both.each([&](unsigned Thread) {
        return (*(Into.Active[Thread] ? Mine : Theirs))[Thread];
      });
      Mine = lanes({Mixed->Numbers, Spread::None, Target});
      continue;
    }
    // An unknown condition on either path may be this choice, or an outer one.
    if (!Choice)
      Choice = Into.Parted.Unknown.Condition || Other.Parted.Unknown.Condition
                   ? Spread::Unclear
                   : Both.spreadOf(Both.each([&](unsigned Thread) {
                       return Into.Active[Thread] + (2 * Other.Active[Thread]);
                     }));
    Mine =
        lanes({{},
               std::max({*Choice, Into.spreadOf(Mine), Other.spreadOf(Theirs)}),
               Target});
  }
  Into.Values.insert(Other.Values.begin(), Other.Values.end());
  Into.Active = Both.Active;
  Into.Parted.Unknown.add(Other.Parted.Unknown);
  Into.Parted.Guard.add(Other.Parted.Guard);
  Into.Parted.IsOptional |= Other.Parted.IsOptional;
  if (!Into.Parted.Known)
    Into.Parted.Known = Other.Parted.Known;
}

BlockRun::Fork BlockRun::fork(const Expr *Condition, const Lanes &Value) {
  if (Value->isKnown() && !Value->Target) {
    const Threads Chosen = Now.where(Value);
    if (Chosen == Now.Active)
      return {leave(), {}};
    if (Chosen.none())
      return {{}, leave()};
    Now.Parted.Known = Condition;
    Fork Ways{Now, leave()};
    Ways.Taken.Active = Chosen;
    Ways.Skipped.Active &= ~Chosen;
    return Ways;
  }
  const Spread Varies = Now.spreadOf(Value);
  Now.Parted.Unknown.add({Condition, Varies});
  if (!IsTestingLoop || Value->IsData)
    Now.Parted.Guard.add({Condition, Varies});
  Now.Parted.IsOptional |= Varies == Spread::None || Varies == Spread::Unclear;
  return {Now, leave()};
}

BlockRun::Fork BlockRun::fork(const Expr *Condition) {
  if (!Condition || isStopped())
    return {leave(), {}};
  const Expr *Bare = Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Bare);
      Not && Not->getOpcode() == UO_LNot) {
    Fork Ways = fork(Not->getSubExpr());
    return {std::move(Ways.Skipped), std::move(Ways.Taken)};
  }
  const auto *Logic = dyn_cast<BinaryOperator>(Bare);
  if (!Logic || !Logic->isLogicalOp())
    return fork(Condition, valueOf(Condition));
  const bool IsAnd = Logic->getOpcode() == BO_LAnd;
  Fork First = fork(Logic->getLHS());
  Now = std::move(IsAnd ? First.Taken : First.Skipped);
  Fork Second = fork(Logic->getRHS());
  join(IsAnd ? Second.Skipped : Second.Taken,
       std::move(IsAnd ? First.Skipped : First.Taken));
  return Second;
}

static bool endsInReturn(const Stmt *Branch) {
  while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch))
    Branch = Block->body_empty() ? nullptr : Block->body_back();
  return isa_and_nonnull<ReturnStmt>(Branch);
}

void BlockRun::executeIf(const IfStmt *If) {
  execute(If->getInit());
  execute(If->getConditionVariableDeclStmt());
  const Parting Before = Now.Parted;
  const unsigned JumpsBefore = JumpsMade;
  const Stmt *First = If->getThen();
  const Stmt *Second = If->getElse();
  Fork Ways = fork(If->getCond());
  // Threads that return are not waited for, so let them go first.
  if (endsInReturn(Second)) {
    std::swap(First, Second);
    std::swap(Ways.Taken, Ways.Skipped);
  }
  const bool AreAlternatives = (Ways.Taken.Active & Ways.Skipped.Active).any();
  const unsigned Start = Clock;
  Now = std::move(Ways.Taken);
  execute(First);
  Path Done = std::exchange(Now, std::move(Ways.Skipped));
  const bool HasLeft = Done.Active.none();
  if (HasLeft && JumpsMade == JumpsBefore)
    Now.Parted = Before;

  const size_t Untaken = Shared.Untaken.size();
  if (AreAlternatives)
    Shared.Untaken.emplace_back(Start + 1, Clock + 1);
  execute(Second);
  if (!HasLeft)
    Shared.Untaken.truncate(Untaken);
  join(Now, std::move(Done));
  if (JumpsMade == JumpsBefore)
    Now.Parted = Before;
}

void BlockRun::executeLoop(const Expr *Condition, const Stmt *Body,
                           const Expr *Step, bool TestsFirst,
                           const Stmt *Prologue) {
  // Two rounds show what one round does to the next. A loop that waits is
  // followed further, because its threads may part only near its end.
  constexpr unsigned FewRounds = 2;
  constexpr unsigned ManyRounds = 40;
  const Parting Before = Now.Parted;
  const unsigned JumpsBefore = JumpsMade;
  const unsigned SyncsBefore = Syncs;
  Jumps Own;
  const llvm::SaveAndRestore Scope(Enclosing, &Own);
  bool IsOpenEnded = false;
  for (unsigned Round = 1; !isStopped(); ++Round) {
    if (TestsFirst || Round > 1) {
      const bool WasOptional = Now.Parted.IsOptional;
      const llvm::SaveAndRestore Testing(IsTestingLoop, true);
      Fork Ways = fork(Condition);
      join(Own.Broken, std::move(Ways.Skipped));
      Now = std::move(Ways.Taken);
      Now.Parted.IsOptional = WasOptional;
    }
    IsOpenEnded |= (Own.Broken.Active & Now.Active).any();
    const bool IsLast =
        Round >= (Syncs == SyncsBefore || IsOpenEnded || Clock > Budget / 2
                      ? FewRounds
                      : ManyRounds);
    // Joining the two ends of the last round forgets what the loop changes.
    if (IsLast)
      join(Own.Broken, Now);
    const Parting AtStart = Now.Parted;
    const Threads Leavers = Own.Broken.Active;
    execute(Prologue);
    execute(Body);
    if (Own.Continued.Active.any()) {
      join(Now, std::exchange(Own.Continued, {}));
      if (Own.Broken.Active == Leavers)
        Now.Parted = AtStart;
    }
    execute(Step);
    if (IsLast)
      break;
  }
  join(Now, std::move(Own.Broken));
  Now.Parted = Before;
  JumpsMade = JumpsBefore;
}

void BlockRun::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
  if (!Body)
    return;
  const Parting Before = Now.Parted;
  const unsigned JumpsBefore = JumpsMade;
  const Lanes Value = valueOf(Switch->getCond());
  llvm::SmallDenseMap<const SwitchCase *, Path> Entries;
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
    } else if (!isStopped()) {
      Fork Ways = fork(Switch->getCond(),
                       Now.compute(BO_EQ, Value, valueOf(Case->getLHS())));
      Entries[Case] = std::move(Ways.Taken);
      Now = std::move(Ways.Skipped);
    }
  }
  Jumps Own;
  (Default ? Entries[Default] : Own.Broken) = leave();
  {
    const llvm::SaveAndRestore Scope(Enclosing, &Own);
    for (const Stmt *Each : Body->body()) {
      while (const auto *Label = dyn_cast<SwitchCase>(Each)) {
        if (!Value->isKnown())
          Shared.syncBlock();
        join(Now, std::move(Entries[Label]));
        Each = Label->getSubStmt();
      }
      execute(Each);
    }
  }
  join(Now, std::move(Own.Broken));
  if (Enclosing && Own.Continued.Active.any()) {
    join(Enclosing->Continued, std::move(Own.Continued));
  } else {
    Now.Parted = Before;
    JumpsMade = JumpsBefore;
  }
}

void BlockRun::executeBlock(const CompoundStmt *Body) {
  for (const Stmt *Each : Body->body()) {
    if (isStopped())
      return;
    const bool IsWhole =
        !Now.Parted.Unknown.Condition &&
        (Now.Active | Frames.front().Returned.Active) == Everyone &&
        llvm::none_of(llvm::drop_begin(Frames),
                      [](const Frame &Open) { return Open.MayHaveLeft; });
    if (IsWhole)
      Converged.emplace_back(Each, ++Clock);
    execute(Each);
    if (IsWhole)
      Converged.pop_back();
  }
}

void BlockRun::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage())
    return;
  const Expr *Init = Variable->getInit();
  bind(Variable, !Init ? unknown(Spread::None)
                 : Variable->getType()->isReferenceType() ? evaluate(Init)
                                                          : valueOf(Init));
}

void BlockRun::execute(const Stmt *Node) {
  if (!Node || isStopped())
    return;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  Clock += Nesting > DeepestNesting ? Budget : 1;
  if (const auto *Value = dyn_cast<Expr>(Node)) {
    evaluate(Value);
  } else if (const auto *Body = dyn_cast<CompoundStmt>(Node)) {
    executeBlock(Body);
  } else if (const auto *Group = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Each : Group->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    executeIf(If);
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    execute(For->getInit());
    executeLoop(For->getCond(), For->getBody(), For->getInc(), true);
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    executeLoop(While->getCond(), While->getBody(), nullptr, true);
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    executeLoop(Do->getCond(), Do->getBody(), nullptr, false);
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
    for (const Stmt *Each :
         {Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
      execute(Each);
    executeLoop(Range->getCond(), Range->getBody(), Range->getInc(), true,
                Range->getLoopVarStmt());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
    executeSwitch(Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
    Frame &Top = Frames.back();
    if (const Expr *Result = Return->getRetValue()) {
      const Lanes Given = evaluate(Result);
      Now.Values[Top.Function] = Given;
    }
    Top.MayHaveLeft |= Now.Parted.Unknown.Condition != nullptr;
    join(Top.Returned, leave());
  } else if (isa<BreakStmt, ContinueStmt>(Node) && Enclosing) {
    ++JumpsMade;
    join(isa<BreakStmt>(Node) ? Enclosing->Broken : Enclosing->Continued,
         leave());
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(Node)) {
    for (const Expr *Output : Assembly->outputs())
      store(Output, evaluate(Output), unknown(Spread::Unclear));
    Shared.syncBlock();
  } else if (const auto *Marked = dyn_cast<AttributedStmt>(Node)) {
    execute(Marked->getSubStmt());
  } else if (!isa<NullStmt>(Node)) {
    // Past a goto or a label, it is not known which threads are where.
    HasMetGoto = true;
  }
}

} // namespace clang::cudatidy
