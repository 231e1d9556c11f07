#include "checks/cuda/uses/Accumulation.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Floats.h"
#include "checks/cuda/values/Values.h"

namespace clang::cudatidy {

/// The `+=` or `-=` whose left side is Use, or a member or element of it.
static const Expr *additionTo(const Expr *Use, const Unit &TU) {
  const Stmt *Parent = TU.Code.writtenParent(Use);
  const auto *Outer = dyn_cast_or_null<Expr>(Parent);
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Parent))
    return asWritten(Element->getBase()) == Use && Use->getType()->isArrayType()
               ? additionTo(Element, TU)
               : nullptr;
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Parent))
    return Member->isArrow() ? nullptr : additionTo(Member, TU);
  if (const auto *Plain = dyn_cast_or_null<CompoundAssignOperator>(Parent))
    return llvm::is_contained({BO_AddAssign, BO_SubAssign},
                              Plain->getOpcode()) &&
                   asWritten(Plain->getLHS()) == Use &&
                   Use->getType()->isArithmeticType()
               ? Outer
               : nullptr;
  const auto *Own = dyn_cast_or_null<CXXOperatorCallExpr>(Parent);
  return Own &&
                 llvm::is_contained({OO_PlusEqual, OO_MinusEqual},
                                    Own->getOperator()) &&
                 asWritten(Own->getArg(0)) == Use
             ? Outer
             : nullptr;
}

const Expr *additionToUnset(const VarDecl *Sum, Unit &TU) {
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Sum->getInit());
  if (Sum->hasInit() && !(Made && Made->getNumArgs() == 0 &&
                          Made->getConstructor()->isTrivial() &&
                          !Made->requiresZeroInitialization()))
    return nullptr;
  // Clang drops an initializer that has an error.
  const RawToken *Last = TU.Raw.at(Sum->getEndLoc());
  if (!Last || !Last[1].isAnyOf({";", ","}) ||
      (Made && Made->getConstructor()->getParent()->isEmpty()))
    return nullptr;
  const ArrayRef<const Expr *> Uses = TU.Code.references(Sum);
  const Expr *First = additionTo(Uses.front(), TU);
  if (!First || TU.Code.function(First) != Sum->getParentFunctionOrMethod())
    return nullptr;
  // A later statement of a loop may set it in an earlier round.
  const Stmt *Reach = First;
  for (const Stmt *Each = First; Each && !TU.encloses(Each, Sum->getLocation());
       Each = TU.Code.parent(Each))
    if (isLoop(Each))
      Reach = Each;
  bool IsRead = false;
  for (const Expr *Use : Uses) {
    if (additionTo(Use, TU))
      continue;
    if (TU.encloses(Reach, Use->getBeginLoc()))
      return nullptr;
    IsRead = true;
  }
  return IsRead ? First : nullptr;
}

/// Whether a call adds up an argument over threads, or is a helper that does.
static bool addsUp(const Call &Site, const Expr *Argument, const Unit &TU,
                   unsigned Depth = 0) {
  constexpr unsigned Deepest = 2;
  const StringRef Name = nameOf(Site.Callee);
  if (!TU.isUsers(Site.Callee->getLocation())) {
    const auto *Next =
        dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Site.Node));
    const bool IsAdded =
        Next && llvm::is_contained({BO_Add, BO_AddAssign}, Next->getOpcode());
    return Name.starts_with("atomicAdd") || Name == "__reduce_add_sync" ||
           (Name.starts_with("__shfl") && IsAdded) ||
           (isInCub(Site.Callee) && Name == "Sum");
  }
  const FunctionDecl *Helper = Site.Callee->getDefinition();
  if (!Helper || Depth == Deepest)
    return false;
  for (const auto &[Given, Parameter] :
       llvm::zip(Site.Arguments, Helper->parameters()))
    if (asWritten(Given) == Argument)
      return llvm::any_of(TU.Code.references(Parameter), [&](const Expr *Use) {
        const std::optional<Call> Inner = callOf(TU.Code.writtenParent(Use));
        return Inner && addsUp(*Inner, Use, TU, Depth + 1);
      });
  return false;
}

/// What holds a statement, with or without braces in between.
static const Stmt *controllerOf(const Stmt *Inner, const Unit &TU) {
  const Stmt *Around = TU.Code.writtenParent(Inner);
  return isa_and_nonnull<CompoundStmt>(Around) ? TU.Code.parent(Around)
                                               : Around;
}

/// Whether threads share out a loop, and each runs all of its own rounds.
static bool isStrided(const ForStmt *Loop, const Unit &TU) {
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(Loop->getInc());
  return Step &&
         llvm::any_of(nodesIn(definingValue(Step->getRHS(), TU)),
                      [](const Stmt *Each) {
                        return isa<Expr>(Each) &&
                               coordinateOf(cast<Expr>(Each));
                      }) &&
         llvm::none_of(
             nodesIn(Loop->getBody()),
             llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>);
}

LostTerms overwrittenPartialSum(const VarDecl *Sum, const Unit &TU) {
  const ArrayRef<const Expr *> Uses = TU.Code.references(Sum);
  const Expr *Start = Sum->getInit();
  if (Uses.size() < 2 || !Start || !Sum->getType()->isArithmeticType())
    return {};
  const auto *Store = dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Uses[0]));
  if (!Store || Store->getOpcode() != BO_Assign || Store->containsErrors())
    return {};
  const auto *Loop = dyn_cast_or_null<ForStmt>(controllerOf(Store, TU));
  const std::optional<llvm::APFloat> Real = floatConstantOf(Start, TU);
  if (!Loop || !isStrided(Loop, TU) || TU.encloses(Loop, Sum->getLocation()) ||
      TU.encloses(Loop, Uses[1]->getBeginLoc()) ||
      Store->getRHS()->isEvaluatable(TU.AST) ||
      !(Real ? Real->isZero() : constantOf(Start, TU) == 0))
    return {};
  // In `sum = total(sum)`, the second use is the one that reads.
  for (const Expr *Use : Uses.drop_front().take_front(2))
    if (const std::optional<Call> Site = callOf(TU.Code.writtenParent(Use));
        Site && addsUp(*Site, Use, TU))
      return {Store, Site->Node};
  return {};
}

/// It is also true of what is not known, such as the result of a helper.
static bool isNeverNegative(const Expr *Value, const Unit &TU,
                            unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  if (Depth > Deepest || Value->containsErrors())
    return true;
  auto Holds = [&](const Expr *Part) {
    return isNeverNegative(Part, TU, Depth + 1);
  };
  Value = definingValue(Value, TU);
  if (const std::optional<llvm::APFloat> Number = floatConstantOf(Value, TU))
    return !Number->isNegative();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Value))
    return (Binary->getOpcode() == BO_Mul &&
            TU.quote(Binary->getLHS()) == TU.quote(Binary->getRHS())) ||
           (llvm::is_contained({BO_Add, BO_Mul, BO_Div}, Binary->getOpcode()) &&
            Holds(Binary->getLHS()) && Holds(Binary->getRHS()));
  const std::optional<Call> Site = callOf(Value);
  if (!Site || Site->Callee->getOverloadedOperator() != OO_None)
    return Value->getType()->isUnsignedIntegerType() ||
           constantOf(Value, TU) >= 0;
  if (isMathCall(*Site, {"max", "fmax"}, TU))
    return llvm::any_of(Site->Arguments, Holds);
  // A shuffle brings another thread's maximum.
  return TU.isUsers(Site->Callee->getLocation()) ||
         intrinsicOf(*Site, TU) == Intrinsic::MaskedWarp ||
         isMathCall(*Site, {"abs", "fabs", "sqrt", "exp", "__exp", "hypot"},
                    TU);
}

const Expr *signedMaximumIn(const VarDecl *Most, const Unit &TU) {
  for (const Expr *Use : TU.Code.references(Most)) {
    const auto *Store = dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Use));
    if (!Store || Store->getOpcode() != BO_Assign)
      continue;
    const Expr *Other = nullptr;
    if (const std::optional<Call> Site = callOf(asWritten(Store->getRHS()));
        Site && Site->Arguments.size() == 2 &&
        isMathCall(*Site, {"max", "fmax"}, TU)) {
      for (const unsigned Side : {0, 1})
        if (variableOf(Site->Arguments[Side]) == Most)
          Other = Site->Arguments[1 - Side];
    } else {
      const auto *If = dyn_cast_or_null<IfStmt>(controllerOf(Store, TU));
      const auto *Test =
          If ? dyn_cast<BinaryOperator>(asWritten(If->getCond())) : nullptr;
      if (Test && Test->isRelationalOp() &&
          variableOf(llvm::is_contained({BO_GT, BO_GE}, Test->getOpcode())
                         ? Test->getRHS()
                         : Test->getLHS()) == Most)
        Other = Store->getRHS();
    }
    if (Other && !isNeverNegative(Other, TU))
      return Store;
  }
  return nullptr;
}

bool isMaximum(QualType Functor, const Unit &TU) {
  const CXXRecordDecl *Class = Functor->getAsCXXRecordDecl();
  return Class && !TU.isUsers(Class->getLocation()) &&
         nameOf(Class) == "maximum";
}

} // namespace clang::cudatidy
