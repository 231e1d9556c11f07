#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

static std::optional<Term> constantOf(const Expr *Node, const ASTContext &AST) {
  Expr::EvalResult Result;
  if (Node->isValueDependent() || Node->containsErrors() ||
      !Node->getType()->isIntegralOrEnumerationType() ||
      !Node->EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

/// A number as a variable of the given type would hold it.
static Value fit(const Value &Number, QualType Type, const ASTContext &AST) {
  if (!Type->isIntegralOrEnumerationType())
    return {};
  Value Fitted = Value::number(Number.amount());
  Fitted.IsInBytes = Number.IsInBytes;
  if (Number.constant())
    Fitted.Number = llvm::APSInt(llvm::APSInt::get(*Number.constant())
                                     .extOrTrunc(AST.getIntWidth(Type)),
                                 Type->isUnsignedIntegerOrEnumerationType())
                        .extOrTrunc(64)
                        .getSExtValue();
  return Fitted;
}

static Value writtenConstant(Term Constant, const Expr *Node) {
  Value Written = Value::number(std::move(Constant));
  Written.IsInBytes = restsOnSizeOf(Node);
  return Written;
}

Value Interpreter::advance(const Value &Pointer, QualType Type,
                           const Value &Count) {
  const QualType Pointee = pointeeOf(Type);
  const std::optional<int64_t> Stride =
      !Pointee.isNull() && Pointee->isVoidType() ? 1 : sizeOf(Pointee, TU.AST);
  return Pointer.plus(Stride && Count.amount() ? *Count.Number * *Stride
                                               : Heap.Fresh.any());
}

Value Interpreter::fieldOf(const Value &Object, const FieldDecl *Field) {
  const std::optional<int64_t> Offset = offsetOf(Field);
  // A bit-field is left alone; a member of a broken class could be anywhere.
  if (!Offset && !Field->isBitField())
    giveAway(Object, Block::Exposure::Lost);
  Value Place = Offset ? Object.plus(*Offset) : Value();
  Place.Names = Field;
  return Place;
}

Value Interpreter::arithmetic(BinaryOperatorKind Operator, const Value &Left,
                              const Value &Right, QualType LeftType,
                              QualType Result) {
  if (!pointeeOf(Result).isNull()) {
    if (pointeeOf(LeftType).isNull())
      return advance(Right, Result, Left);
    return advance(Left, Result,
                   Operator == BO_Sub && Right.amount()
                       ? Value::number(*Right.Number * -1)
                       : Right);
  }
  if (Left.Target != Right.Target || !Left.Number || !Right.Number)
    return {};
  const Term &First = *Left.Number;
  const Term &Second = *Right.Number;
  if (Left.Target)
    return Value::number(
        (First - Second)
            .dividedBy(sizeOf(pointeeOf(LeftType), TU.AST).value_or(0)));

  constexpr int64_t WidestShift = 62;
  const int64_t By = Second.constant().value_or(-1);
  const bool AreCounts = First.constant() >= 0 && By >= 0;
  std::optional<Term> Exact;
  if (Operator == BO_Add || Operator == BO_Sub)
    Exact = Operator == BO_Add ? First + Second : First - Second;
  else if (Operator == BO_Mul)
    Exact = Heap.Fresh.product(First, Second);
  else if (Operator == BO_Shl && By >= 0 && By <= WidestShift)
    Exact = First * (int64_t{1} << By);
  else if (Operator == BO_Shr && AreCounts && By <= WidestShift)
    Exact = *First.constant() >> By;
  else if (Operator == BO_Div)
    Exact = AreCounts && By > 0 ? *First.constant() / By : First.dividedBy(By);
  else if (Operator == BO_Rem && AreCounts && By > 0)
    Exact = *First.constant() % By;
  else if ((Operator == BO_And || Operator == BO_Or) && AreCounts)
    Exact =
        Operator == BO_And ? *First.constant() & By : *First.constant() | By;
  Value Computed = Value::number(
      Exact ? *Exact : Heap.Fresh.result(Operator, First, Second));
  Computed.IsInBytes = Operator == BO_Div ? Left.IsInBytes && !Right.IsInBytes
                                          : Left.IsInBytes || Right.IsInBytes;
  return fit(Computed, Result, TU.AST);
}

Value Interpreter::evalName(const DeclRefExpr *Name) {
  const ValueDecl *Named = Name->getDecl();
  Out.Held.noteVisit(Name);
  if (const auto Known = Top->Variables.find(Named);
      Known != Top->Variables.end())
    return Known->second;
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding())
    return eval(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(Named);
  return Variable ? globalAt(Variable)
                  : Value::number(constantOf(Name, TU.AST));
}

Value Interpreter::evalMember(const MemberExpr *Member) {
  Out.Held.noteVisit(Member);
  const Value Object =
      Member->isArrow() ? valueOf(Member->getBase()) : eval(Member->getBase());
  if (const auto *Variable = dyn_cast<VarDecl>(Member->getMemberDecl()))
    return globalAt(Variable);
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field)
    return Value::number(constantOf(Member, TU.AST));
  const Value Place = fieldOf(Object, Field);
  if (Field->getType()->isReferenceType())
    return load(Place, Field->getType(), Member);
  return Member->isPRValue() && isScalar(Member->getType())
             ? load(Place, Member->getType(), Member)
             : Place;
}

Value Interpreter::evalCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return valueOf(Operand);
  case CK_NullToPointer:
    return Value::number(0);
  case CK_IntegralCast:
    return fit(eval(Operand), Cast->getType(), TU.AST);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return choose(Operand, [](bool Holds) { return Value::number(Holds); });
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    Value Place = eval(Operand);
    const QualType From = Operand->getType();
    const CXXRecordDecl *Class =
        (From->isPointerType() ? From->getPointeeType() : From)
            ->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Base : Cast->path()) {
      const std::optional<int64_t> Offset = offsetOf(*Base, Class);
      if (!Offset)
        giveAway(Place, Block::Exposure::Lost);
      Place = Place.isNull() ? Place : Place.plus(Offset.value_or(0));
      Class = Base->getType()->getAsCXXRecordDecl();
    }
    return Place;
  }
  case CK_ArrayToPointerDecay:
    return eval(Operand).startOfArray(sizeOf(Operand->getType(), TU.AST));
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_BaseToDerived:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_IntegralToPointer:
    return eval(Operand);
  case CK_ToVoid:
    eval(Operand);
    return {};
  default:
    giveAway(eval(Operand), Block::Exposure::Lost);
    return {};
  }
}

Value Interpreter::evalUnary(const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  const QualType Type = Operand->getType();
  if (Unary->getOpcode() == UO_LNot)
    return choose(Operand, [](bool Holds) { return Value::number(!Holds); });
  const Value Given = eval(Operand);
  if (Unary->isIncrementDecrementOp()) {
    const Value Old = load(Given, Type, Operand);
    store(Given,
          arithmetic(Unary->isIncrementOp() ? BO_Add : BO_Sub, Old,
                     Value::number(1), Type, Type),
          Type, Operand);
    return Unary->isPrefix() ? Given : Old;
  }
  if (Unary->getOpcode() == UO_Minus)
    return arithmetic(BO_Sub, Value::number(0), Given, Type, Type);
  return llvm::is_contained({UO_AddrOf, UO_Deref, UO_Plus, UO_Extension},
                            Unary->getOpcode())
             ? Given
             : Value();
}

Value Interpreter::evalBinary(const BinaryOperator *Binary) {
  const Expr *Left = Binary->getLHS();
  const QualType Type = Left->getType();
  if (Binary->isLogicalOp() || Binary->isEqualityOp() ||
      Binary->isRelationalOp())
    return choose(Binary, [](bool Holds) { return Value::number(Holds); });
  if (Binary->isPtrMemOp())
    return evalUnknown(Binary);
  if (!Binary->isAssignmentOp()) {
    const Value First = eval(Left);
    const Value Second = eval(Binary->getRHS());
    return Binary->isCommaOp() ? Second
                               : arithmetic(Binary->getOpcode(), First, Second,
                                            Type, Binary->getType());
  }
  Value Stored = eval(Binary->getRHS());
  const Value Place = eval(Left);
  if (Binary->isCompoundAssignmentOp())
    Stored = arithmetic(
        BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode()),
        load(Place, Type, Left), Stored, Type, Type);
  store(Place, Stored, Type, Left);
  return Place;
}

Value Interpreter::evalUnknown(const Expr *Node) {
  if (std::optional<Term> Constant = constantOf(Node, TU.AST))
    return writtenConstant(*Constant, Node);
  // This is how Clang spells threadIdx.x and its kin.
  if (isa<PseudoObjectExpr>(Node))
    return conjure(Node->getType(), Node);
  if (!isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr>(Node))
    for (const Stmt *Child : Node->children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        giveAway(eval(Operand), Block::Exposure::Lost);
  return {};
}

Value Interpreter::valueOf(const Expr *Node) {
  // Choosing between two addresses would lose track of both variables.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node->IgnoreParens());
      Choice && Choice->isGLValue() && isScalar(Choice->getType()))
    return choose(Choice->getCond(), [&](bool Holds) {
      return valueOf(Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  Value Result = eval(Node);
  if (!Node->isGLValue() || !isScalar(Node->getType()))
    return Result;
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Node));
      Variable && Variable->getType().isConstQualified() &&
      !Top->Variables.contains(Variable))
    if (std::optional<Term> Constant = constantOf(Node, TU.AST))
      return writtenConstant(*Constant, Node);
  return load(Result, Node->getType(), Node);
}

Value Interpreter::eval(const Expr *Node) {
  if (!Node || !Now.IsReachable || Node->getType().isNull())
    return {};
  --Budget;
  --Allowance;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Nesting > DeepestNesting) {
    forgetEverything();
    return {};
  }
  Node = Node->IgnoreParens();
  const QualType Type = Node->getType();
  if (Node->isPRValue() && !isScalar(Type) &&
      (Type->isRecordType() || Type->isArrayType())) {
    const Value Place = makeObject(Type, Node);
    evalInto(Place, Node);
    Top->Temporaries.push_back({Place, Type});
    return Place;
  }

  if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
    return evalName(Name);
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return evalCast(Cast);
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return evalMember(Member);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return evalBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return evalUnary(Unary);
  if (isa<CallExpr, RecoveryExpr>(Node))
    return call(Node);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Node)) {
    const Value Base = valueOf(Subscript->getBase());
    return advance(Base, Subscript->getBase()->getType(),
                   valueOf(Subscript->getIdx()));
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node))
    return choose(Choice->getCond(), [&](bool Holds) {
      return eval(Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  if (const auto *Full = dyn_cast<FullExpr>(Node)) {
    const size_t Outer = Top->Temporaries.size();
    const Value Result = eval(Full->getSubExpr());
    unwind(Top->Temporaries, Outer, Full);
    Top->Temporaries.resize(Outer);
    return Result;
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node))
    return evalTemporary(Temporary);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node))
    return makeHandle(Made);
  if (const auto *New = dyn_cast<CXXNewExpr>(Node))
    return evalNew(New);
  if (const auto *List = dyn_cast<InitListExpr>(Node))
    return List->getNumInits() == 0 ? Value::number(0) : eval(List->getInit(0));
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Node))
    return eval(Bound->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return eval(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    return eval(Default->getExpr());
  if (isa<CXXThisExpr>(Node))
    return Top->This;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr,
          ImplicitValueInitExpr>(Node))
    return Type->isRealFloatingType() ? Value() : Value::number(0);
  if (isa<StringLiteral>(Node))
    return makeObject(Type, Node);

  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
    evalDelete(Delete);
  else if (const auto *Statements = dyn_cast<StmtExpr>(Node))
    run(Statements->getSubStmt());
  else if (isa<CXXThrowExpr>(Node))
    Now = {};
  else
    return evalUnknown(Node);
  return {};
}

} // namespace clang::cudatidy
