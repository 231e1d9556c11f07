// Lowers expressions whose value is a number or an address.

#include "checks/analysis/kernel/lowering/Builder.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Folding.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy::kernel {

static std::optional<Term> foldedValue(Builder &Build, const Expr *Node) {
  return Build.TU.get<Folding>().valueOf(Node);
}

static Value evaluateName(Builder &Build, const ValueDecl *Named,
                          const Expr *Node) {
  if (const auto Known = Build.top().Variables.find(Named);
      Known != Build.top().Variables.end())
    return Known->second;
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding() && !Binding->getHoldingVar())
    return evaluate(Build, Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!Variable)
    return foldedValue(Build, Node).value_or(Build.unclear());
  // A constant may be passed by reference, as to `min`.
  if (Variable->getType().isConstQualified())
    if (const std::optional<Term> Known = foldedValue(Build, Node)) {
      const Value Copy = Build.newObject();
      Build.store(Copy, Node->getType(), *Known, nullptr);
      return Copy;
    }
  if (Variable->getType()->isReferenceType() ||
      (Variable->hasLocalStorage() && !isSharedVariable(Variable)))
    return Build.unclear();
  return Build.addressOfGlobal(Variable);
}

static Value evaluateMember(Builder &Build, const MemberExpr *Member) {
  const Value Whole = Member->isArrow() ? valueOf(Build, Member->getBase())
                                        : evaluate(Build, Member->getBase());
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field)
    return evaluateName(Build, Member->getMemberDecl(), Member);
  const std::optional<int64_t> Offset = offsetOf(Field);
  if (!Offset)
    return Build.unclear();
  const Value Address = Whole.plus(*Offset);
  return Field->getType()->isReferenceType() ||
                 (Member->isPRValue() && Member->getType()->isScalarType())
             ? Build.load(Address, Field->getType(), Member)
             : Address;
}

static Value evaluateCast(Builder &Build, const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return valueOf(Build, Operand);
  case CK_NullToPointer:
    return {};
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
    return Build.truthOf(evaluate(Build, Operand));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    Value Address = evaluate(Build, Operand);
    const QualType From = Operand->getType();
    const CXXRecordDecl *Class =
        (From->isPointerType() ? From->getPointeeType() : From)
            ->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Base : Cast->path()) {
      const std::optional<int64_t> Offset = offsetOf(*Base, Class);
      Address = Address.plus(Offset ? *Offset : Build.unclear());
      Class = Base->getType()->getAsCXXRecordDecl();
    }
    return Address;
  }
  case CK_ArrayToPointerDecay:
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_BaseToDerived:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_ToVoid:
    return evaluate(Build, Operand);
  default:
    return Build.convert(Build.numberOf(valueOf(Build, Operand)),
                         Operand->getType(), Cast->getType());
  }
}

static Value advance(Builder &Build, const Value &Pointer, QualType Type,
                     const Term &Count) {
  return {
      Pointer.Is, Pointer.Target,
      Build.Kernel.Terms.apply(BO_Add, Pointer.Number,
                               Count * Build.bytesOf(Type->getPointeeType()))};
}

static Value combine(Builder &Build, BinaryOperatorKind Is, const Value &Left,
                     QualType LeftType, const Value &Right, QualType RightType,
                     const Expr *Node) {
  const QualType Long = Build.TU.AST.LongTy;
  if (LeftType->isPointerType() && RightType->isIntegerType())
    return advance(Build, Left, LeftType,
                   Right.Number * (Is == BO_Sub ? -1 : 1));
  if (RightType->isPointerType() && LeftType->isIntegerType())
    return advance(Build, Right, RightType, Left.Number);
  if (LeftType->isPointerType()) {
    if (BinaryOperator::isEqualityOp(Is) &&
        (Left == Value() || Right == Value()))
      return Build.arithmetic(Is, Build.truthOf(Left == Value() ? Right : Left),
                              0, Long);
    if (!Left.isBeside(Right))
      return Build.unclear();
    if (Is != BO_Sub)
      return Build.arithmetic(Is, Left.Number, Right.Number, Long);
    return Build.arithmetic(BO_Div, Left.Number - Right.Number,
                            Build.bytesOf(LeftType->getPointeeType()), Long);
  }
  Term Result = Build.arithmetic(Is, Build.numberOf(Left),
                                 Build.numberOf(Right), LeftType);
  if (Is == BO_Mul && LeftType->isIntegerType() && !Result.constant() &&
      Build.bytesOf(LeftType) == sizeof(int32_t))
    Build.emit(
        Product{Build.placeOf(Node), Result, widthOf(LeftType, Build.TU.AST)});
  return Result;
}

static Value evaluateUnary(Builder &Build, const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  const QualType Type = Operand->getType();
  const QualType Long = Build.TU.AST.LongTy;
  Value Given = evaluate(Build, Operand);
  if (Unary->isIncrementDecrementOp()) {
    const Value Old = Build.load(Given, Type, Operand);
    Build.store(Given, Type,
                combine(Build, Unary->isIncrementOp() ? BO_Add : BO_Sub, Old,
                        Type, Term(1), Long, Unary),
                Operand);
    return Unary->isPrefix() ? Given : Old;
  }
  switch (Unary->getOpcode()) {
  case UO_LNot:
    return Build.arithmetic(BO_EQ, Given.Number, 0, Long);
  case UO_Minus:
    return Build.arithmetic(BO_Sub, 0, Given.Number, Type);
  case UO_Not:
    return Build.arithmetic(BO_Sub, -1, Given.Number, Type);
  default:
    return Given;
  }
}

/// Whether to evaluate an expression needlessly would touch no memory.
static bool isHarmless(const Expr *Node) {
  Node = Node->IgnoreParenImpCasts();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return !Binary->isAssignmentOp() && isHarmless(Binary->getLHS()) &&
           isHarmless(Binary->getRHS());
  const auto *Name = dyn_cast<DeclRefExpr>(Node);
  return isa<IntegerLiteral>(Node) || coordinateOf(Node) ||
         (Name && !Name->getDecl()->getType()->isReferenceType() &&
          !isSharedVariable(Name->getDecl()));
}

static Value choose(Builder &Build, const Expr *Condition,
                    llvm::function_ref<Value(bool)> Arm) {
  const Value Cell = Build.newObject();
  lowerChoice(Build, Condition, [&](bool Holds) {
    const Value Chosen = Arm(Holds);
    Build.Now.Held.write(Cell, 1, Chosen, Build.Kernel);
  });
  return Build.Now.Held.read(Cell, 1, Build.Kernel);
}

static Value evaluateBinary(Builder &Build, const BinaryOperator *Binary) {
  const Expr *Left = Binary->getLHS();
  const Expr *Right = Binary->getRHS();
  const BinaryOperatorKind Is = Binary->getOpcode();
  if (Binary->isLogicalOp() && !isHarmless(Right))
    return choose(Build, Binary, [](bool Holds) { return Term(Holds); });
  if (!Binary->isAssignmentOp()) {
    const Value First = evaluate(Build, Left);
    const Value Second = evaluate(Build, Right);
    if (Binary->isCommaOp() || Binary->isPtrMemOp())
      return Binary->isCommaOp() ? Second : Build.unclear();
    return combine(Build, Is, First, Left->getType(), Second, Right->getType(),
                   Binary);
  }
  Value Stored = evaluate(Build, Right);
  Value Address = evaluate(Build, Left);
  const QualType Type = Left->getType();
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Binary)) {
    const QualType Wide = Compound->getComputationLHSType();
    Value Old = Build.load(Address, Type, Left);
    if (!Type->isPointerType())
      Old = Build.convert(Old.Number, Type, Wide);
    Stored = combine(Build, BinaryOperator::getOpForCompoundAssignment(Is), Old,
                     Wide, Stored, Right->getType(), Binary);
    if (!Type->isPointerType())
      Stored = Build.convert(Stored.Number, Wide, Type);
  }
  Build.store(Address, Type, Stored, Left);
  if (Is == BO_Assign && Type->isIntegerType() && !Build.isTrial())
    Build.Kernel.Formulas.push_back({Build.placeOf(Right), Stored.Number});
  return Address;
}

/// What Clang has rejected, or the model has no words for, may do anything.
static Value evaluateOther(Builder &Build, const Expr *Node) {
  if (const std::optional<Term> Known = foldedValue(Build, Node))
    return *Known;
  if (Node->containsErrors() || isa<StmtExpr>(Node)) {
    Build.Kernel.HasGaps = true;
    Build.wait(Wait::Kind::Unseen, Node);
  }
  for (const Stmt *Each : nodesIn(Node))
    if (const auto *Name = dyn_cast<DeclRefExpr>(Each))
      Build.expose(evaluateName(Build, Name->getDecl(), Name));
  return Build.unclear();
}

Value valueOf(Builder &Build, const Expr *Node) {
  if (!Node->isGLValue() || !Node->getType()->isScalarType())
    return evaluate(Build, Node);
  // Choosing between two addresses would lose track of both.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node->IgnoreParens()))
    return choose(Build, Choice->getCond(), [&](bool Holds) {
      return valueOf(Build,
                     Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node->IgnoreParens());
      Name && Name->isNonOdrUse() == NOUR_Constant) {
    if (const std::optional<Term> Known = foldedValue(Build, Node))
      return *Known;
    if (Node->getType()->isRealFloatingType())
      return Build.mix(Name->getDecl()->getLocation().getRawEncoding(), 0);
  }
  return Build.load(evaluate(Build, Node), Node->getType(),
                    Node->IgnoreParens());
}

Value evaluate(Builder &Build, const Expr *Node) {
  const llvm::SaveAndRestore Deeper(Build.Nesting, Build.Nesting + 1);
  if (!Build.proceed() || Node->getType().isNull())
    return {};
  Node = Node->IgnoreParens();
  const QualType Type = Node->getType();
  if (Node->containsErrors())
    return evaluateOther(Build, Node);
  if (Node->isPRValue() && (Type->isRecordType() || Type->isArrayType())) {
    const Value Made = Build.newObject();
    construct(Build, Made, Node);
    return Made;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return evaluateCast(Build, Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
    return evaluateName(Build, Name->getDecl(), Name);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return evaluateBinary(Build, Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return evaluateUnary(Build, Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return evaluateMember(Build, Member);
  if (const std::optional<Coordinate> Which = coordinateOf(Node))
    return Build.coordinate(Which->Is, Which->Axis);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node);
      Element && Element->getBase()->getType()->isPointerType()) {
    const Value Base = evaluate(Build, Element->getBase());
    const Term Index = valueOf(Build, Element->getIdx()).Number;
    if (isa<BinaryOperator>(asWritten(Element->getIdx())) && !Build.isTrial())
      Build.Kernel.Formulas.push_back(
          {Build.placeOf(Element->getIdx()), Index});
    return advance(Build, Base, Element->getBase()->getType(), Index);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node))
    return choose(Build, Choice->getCond(), [&](bool Holds) {
      return evaluate(Build,
                      Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  if (const std::optional<Call> Site = callOf(Node)) {
    if (Site->Callee->isConstexpr())
      if (const auto Known =
              Node->isPRValue() ? foldedValue(Build, Node) : std::nullopt)
        return *Known;
    return lowerCall(Build, *Site, Build.newObject());
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node)) {
    const Value Made = Build.newObject();
    initialise(Build, Made, Type, Temporary->getSubExpr());
    return Made;
  }
  if (const auto *Literal = dyn_cast<FloatingLiteral>(Node))
    return Build.mix(
        llvm::bit_cast<int64_t>(Literal->getValueAsApproximateDouble()), 0);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Node))
    return evaluate(Build, Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return evaluate(Build, Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    return evaluate(Build, Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Node))
    return List->getNumInits() == 0 ? Value()
                                    : evaluate(Build, List->getInit(0));
  if (isa<CXXThisExpr>(Node))
    return Build.top().This;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr,
          ImplicitValueInitExpr>(Node))
    return {};
  if (isa<CallExpr>(Node)) {
    Build.Kernel.HasGaps = true;
    Build.wait(Wait::Kind::Unseen, Node);
  }
  return evaluateOther(Build, Node);
}

} // namespace clang::cudatidy::kernel
