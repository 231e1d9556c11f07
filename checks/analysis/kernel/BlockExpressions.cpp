#include "checks/analysis/kernel/BlockRun.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

static bool isPrivate(const VarDecl *Variable) {
  return Variable && Variable->hasLocalStorage();
}

static bool isAggregate(const VarDecl *Variable) {
  return !Variable->getType()->isScalarType() &&
         !Variable->getType()->isReferenceType();
}

int64_t BlockRun::bytesOf(QualType Type) const {
  return sizeOf(Type, TU.AST).value_or(1);
}

Lanes BlockRun::constant(const Expr *Node) const {
  Expr::EvalResult Result;
  if (Node->isValueDependent() || !Node->EvaluateAsInt(Result, TU.AST))
    return nullptr;
  const std::optional<int64_t> Number = Result.Val.getInt().tryExtValue();
  return Number ? uniform(*Number) : nullptr;
}

/// Once an array or struct is changed, its parts are not told apart, so one
/// that varies says nothing about the next.
void BlockRun::bind(const VarDecl *Variable, const Lanes &Value) {
  Now.Values[Variable] =
      !isAggregate(Variable) || !Value->Members.empty() ? Value
      : Now.spreadOf(Value) == Spread::None ? unknown(Spread::None)
                                            : unknown(Spread::Unclear);
}

Lanes BlockRun::load(const Expr *Place, const Lanes &Address) {
  const Spread Varies = Now.spreadOf(Address);
  if (!isPrivate(Address->Target)) {
    useShared(Place, Address, SharedUses::Kind::Read);
    return lanes({{}, Varies, nullptr, Varies != Spread::None});
  }
  Lanes Held = Now.Values.lookup(Address->Target);
  if (!Held || Varies != Spread::None)
    return unknown(Spread::Unclear);
  if (!isAggregate(Address->Target) ||
      TU.AST.hasSameUnqualifiedType(Place->getType(),
                                    Address->Target->getType()))
    return Held;
  if (Address->Numbers.size() == 1 && Place->getType()->isScalarType())
    for (const auto &[Offset, Member] : Held->Members)
      if (Offset == (*Address)[0])
        return Member;
  return unknown(Held->Varies == Spread::None ? Spread::None : Spread::Unclear);
}

void BlockRun::store(const Expr *Place, const Lanes &Address,
                     const Lanes &Value) {
  const VarDecl *Variable = Address->Target;
  if (!isPrivate(Variable))
    useShared(Place, Address, SharedUses::Kind::Write);
  else if (const Lanes Old = Now.Values.lookup(Variable);
           Old && isAggregate(Variable))
    bind(Variable, unknown(std::max({Old->Varies, Now.spreadOf(Value),
                                     Now.spreadOf(Address)})));
  else
    bind(Variable, Value);
}

Lanes BlockRun::valueOf(const Expr *Node) {
  if (!Node->isGLValue())
    return evaluate(Node);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node->IgnoreParens());
      isa<MemberExpr>(Node) || (Name && !Now.Values.contains(Name->getDecl())))
    if (Lanes Fixed = constant(Node))
      return Fixed;
  if (const auto *Temporary =
          dyn_cast<MaterializeTemporaryExpr>(Node->IgnoreParenImpCasts()))
    return valueOf(Temporary->getSubExpr());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node->IgnoreParens()))
    return evaluateChoice(Choice, Choice->getCond(), Choice->getTrueExpr(),
                          Choice->getFalseExpr());
  return load(Node, evaluate(Node));
}

Lanes BlockRun::evaluateCoordinate(Coordinate Which) {
  const unsigned Size = Setting.Block[Which.Axis];
  const std::optional<int64_t> Blocks = Setting.Grid[Which.Axis];
  switch (Which.Is) {
  case Coordinate::Of::Block:
    return uniform(Setting.IsLastBlock ? *Blocks - 1 : 0);
  case Coordinate::Of::GridSize:
    return Blocks ? uniform(*Blocks) : unknown(Spread::None);
  case Coordinate::Of::BlockSize:
    return uniform(Size);
  case Coordinate::Of::Thread:
    break;
  }
  UsedRows |= Which.Axis == 1;
  unsigned Stride = 1;
  for (const unsigned Axis : llvm::seq(Which.Axis))
    Stride *= Setting.Block[Axis];
  return Now.each([&](unsigned Thread) { return Thread / Stride % Size; });
}

Lanes BlockRun::evaluateName(const ValueDecl *Name) {
  const auto *Variable = dyn_cast<VarDecl>(Name);
  if (!Variable)
    return unknown(isa<FunctionDecl>(Name) ? Spread::None : Spread::Unclear);
  if (Variable->getType()->isReferenceType()) {
    const Lanes Bound = Now.Values.lookup(Variable);
    return Bound ? Bound : unknown(Spread::Unclear);
  }
  if (isPrivate(Variable) || isSharedVariable(Variable))
    return lanes({{0}, Spread::None, Variable});
  // threadIdx as a whole is a global, and yet differs.
  return unknown(TU.isUsers(Variable->getLocation()) ? Spread::None
                                                     : Spread::Unclear);
}

Lanes BlockRun::evaluateCast(const CastExpr *Cast) {
  if (Cast->getCastKind() == CK_LValueToRValue)
    return valueOf(Cast->getSubExpr());
  const Lanes Value = evaluate(Cast->getSubExpr());
  return Cast->isGLValue() ? Value
                           : Now.convert(Value, Cast->getType(), TU.AST);
}

Lanes BlockRun::arithmetic(const Expr *Node, BinaryOperatorKind Operation,
                           const Lanes &Left, const Lanes &Right,
                           QualType Type) {
  if (Type->isPointerType())
    return Now.advance(Left, Right,
                       bytesOf(Type->getPointeeType()) *
                           (Operation == BO_Sub ? -1 : 1));
  if (Left->Target && Operation == BO_Sub)
    return unknown(Spread::Unclear);
  const Lanes Exact = Now.compute(Operation, Left, Right);
  Lanes Held = Now.convert(Exact, Type, TU.AST);
  if (Operation == BO_Mul && Setting.Start && Exact->isKnown())
    Out.Wraps[Node] |= Held != Exact;
  return Held;
}

Lanes BlockRun::evaluateUnary(const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  const QualType Type = Unary->getType();
  Lanes Value = evaluate(Operand);
  if (Unary->isIncrementDecrementOp()) {
    const Lanes Old = load(Operand, Value);
    store(Operand, Value,
          arithmetic(Unary, Unary->isIncrementOp() ? BO_Add : BO_Sub, Old,
                     uniform(1), Type));
    return Unary->isPostfix() ? Old : Value;
  }
  switch (Unary->getOpcode()) {
  case UO_Minus:
    return arithmetic(Unary, BO_Sub, uniform(0), Value, Type);
  case UO_Not:
    return arithmetic(Unary, BO_Xor, Value, uniform(-1), Type);
  case UO_LNot:
    return arithmetic(Unary, BO_EQ, Value, uniform(0), Type);
  default:
    return Value;
  }
}

Lanes BlockRun::evaluateBinary(const BinaryOperator *Binary) {
  if (Binary->isLogicalOp())
    return evaluateChoice(Binary, Binary, nullptr, nullptr);
  const Expr *Place = Binary->getLHS();
  if (Binary->isAssignmentOp()) {
    Lanes Value = evaluate(Binary->getRHS());
    Lanes Address = evaluate(Place);
    if (Binary->isCompoundAssignmentOp())
      Value = arithmetic(
          Binary,
          BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode()),
          load(Place, Address), Value, Place->getType());
    store(Place, Address, Value);
    return Address;
  }
  Lanes Left = evaluate(Place);
  Lanes Right = evaluate(Binary->getRHS());
  if (Binary->isCommaOp())
    return Right;
  if (Binary->getType()->isPointerType() && !Place->getType()->isPointerType())
    std::swap(Left, Right);
  return arithmetic(Binary, Binary->getOpcode(), Left, Right,
                    Binary->getType());
}

/// Without branches, the result is the truth of the condition.
Lanes BlockRun::evaluateChoice(const Expr *Node, const Expr *Condition,
                               const Expr *Then, const Expr *Else) {
  const Parting Before = Now.Parted;
  Fork Ways = fork(Condition);
  auto Take = [&](Path Way, const Expr *Branch, bool Truth) {
    Now = std::move(Way);
    const Lanes Result = Branch ? valueOf(Branch) : uniform(Truth);
    Now.Values[Node] = Result;
    return leave();
  };
  Path First = Take(std::move(Ways.Taken), Then, true);
  Now = Take(std::move(Ways.Skipped), Else, false);
  join(Now, std::move(First));
  Now.Parted = Before;
  Lanes Result = Now.Values.lookup(Node);
  Now.Values.erase(Node);
  return Result;
}

/// Null unless Node copies a struct, or does nothing but fill in its members.
Lanes BlockRun::construct(const Expr *Node) {
  SmallVector<std::pair<const FieldDecl *, const Expr *>> Inits;
  const CXXRecordDecl *Class = Node->getType()->getAsCXXRecordDecl();
  if (!Class || Class->isUnion() || Class->isInvalidDecl() ||
      !Class->hasDefinition() || Class->getNumBases() > 0)
    return nullptr;
  if (const auto *List = dyn_cast<InitListExpr>(Node);
      List && !List->isTransparent()) {
    for (const auto &[Field, Init] : llvm::zip(Class->fields(), List->inits()))
      Inits.emplace_back(Field, Init);
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(Node)) {
    if (Made->getConstructor()->isTrivial() && Made->getNumArgs() == 1)
      return valueOf(Made->getArg(0));
    const auto *Maker = cast_or_null<CXXConstructorDecl>(
        Made->getConstructor()->getDefinition());
    const auto *Body =
        Maker ? dyn_cast_or_null<CompoundStmt>(Maker->getBody()) : nullptr;
    if (!Body || !Body->body_empty() || Maker->isTrivial())
      return nullptr;
    for (const auto &[Parameter, Given] :
         llvm::zip(Maker->parameters(), Made->arguments()))
      bind(Parameter, evaluate(Given));
    for (const CXXCtorInitializer *Each : Maker->inits())
      Inits.emplace_back(Each->getMember(), Each->getInit());
  } else {
    return nullptr;
  }
  LaneValues Whole;
  for (const auto &[Field, Init] : Inits) {
    const Lanes Value = evaluate(Init);
    if (!Field || Now.spreadOf(Value) != Spread::None)
      Whole.Varies = Spread::Unclear;
    if (Field && Field->getType()->isScalarType())
      if (const std::optional<int64_t> Offset = offsetOf(Field))
        Whole.Members.emplace_back(*Offset, Value);
  }
  return lanes(std::move(Whole));
}

Lanes BlockRun::evaluateParts(const Expr *Node) {
  const auto *Made = dyn_cast<CXXConstructExpr>(Node);
  // A constructor's body may look at the thread.
  Spread Varies = isa<InitListExpr, FloatingLiteral, ImplicitValueInitExpr,
                      CXXNullPtrLiteralExpr, StringLiteral>(Node) ||
                          (Made && Made->getConstructor()->isTrivial())
                      ? Spread::None
                      : Spread::Unclear;
  for (const Stmt *Child : Node->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Varies = std::max(Varies, Now.spreadOf(valueOf(Part)));
  if (Node->containsErrors())
    Shared.syncBlock();
  return unknown(Varies);
}

Lanes BlockRun::evaluate(const Expr *Node) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  Clock += Nesting > DeepestNesting ? Budget : 1;
  if (isStopped())
    return unknown(Spread::Unclear);
  Node = Node->IgnoreParens();
  if (Node->containsErrors())
    return evaluateParts(Node);
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return evaluateCast(Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node); Name && Name->isGLValue())
    return evaluateName(Name->getDecl());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return evaluateBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return evaluateUnary(Unary);
  if (const std::optional<Coordinate> Which = coordinateOf(Node))
    return evaluateCoordinate(*Which);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node)) {
    const Lanes Base = evaluate(Element->getBase());
    const Lanes Index = evaluate(Element->getIdx());
    return Now.advance(Base, Index, bytesOf(Element->getType()));
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    const std::optional<int64_t> Offset =
        Field ? offsetOf(Field) : std::nullopt;
    if (!Offset || Field->getType()->isReferenceType())
      return unknown(Spread::Unclear);
    const Lanes Object = evaluate(Member->getBase());
    return Now.advance(Object, uniform(1), *Offset);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
    const Lanes Value =
        evaluateChoice(Choice, Choice->getCond(), Choice->getTrueExpr(),
                       Choice->getFalseExpr());
    return Choice->isGLValue() ? unknown(Now.spreadOf(Value)) : Value;
  }
  if (isa<CXXThisExpr>(Node))
    return Frames.back().This;
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node))
    return unknown(Now.spreadOf(evaluate(Temporary->getSubExpr())));
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Node))
    return evaluate(Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return evaluate(Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Node);
      List && List->getNumInits() == 1 && List->getType()->isScalarType())
    return evaluate(List->getInit(0));
  if (Lanes Object = construct(Node))
    return Object;
  const std::optional<Call> Site = callOf(Node);
  if (Node->isPRValue() && (!Site || Site->Callee->isConstexpr()))
    if (Lanes Fixed = constant(Node))
      return Fixed;
  return Site ? call(*Site) : evaluateParts(Node);
}

} // namespace clang::cudatidy
