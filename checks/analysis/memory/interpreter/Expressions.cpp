#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/core/Folding.h"
#include "checks/cuda/values/Floats.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

static std::optional<Term> folded(const Expr *Node, Unit &TU) {
  return TU.get<Folding>().valueOf(Node);
}

static Value writtenConstant(Term Constant, const Expr *Node) {
  Value Written = Value::number(std::move(Constant));
  Written.IsInBytes = restsOnSizeOf(Node);
  return Written;
}

Value Expressions::evalName(const DeclRefExpr *Name) {
  const ValueDecl *Named = Name->getDecl();
  Mem.Held.noteVisit(Name);
  if (const auto Known = In.Top->Variables.find(Named);
      Known != In.Top->Variables.end())
    return Known->second;
  if (const auto *Binding = dyn_cast<BindingDecl>(Named);
      Binding && Binding->getBinding())
    return eval(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(Named);
  return Variable ? Mem.globalAt(Variable) : Value::number(folded(Name, TU));
}

Value Expressions::evalMember(const MemberExpr *Member) {
  Mem.Held.noteVisit(Member);
  const Value Object =
      Member->isArrow() ? valueOf(Member->getBase()) : eval(Member->getBase());
  if (const auto *Variable = dyn_cast<VarDecl>(Member->getMemberDecl()))
    return Mem.globalAt(Variable);
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field)
    return Value::number(folded(Member, TU));
  const Value Place = Mem.fieldOf(Object, Field);
  if (Field->getType()->isReferenceType())
    return Mem.load(Place, Field->getType(), Member);
  return Member->isPRValue() && isScalar(Member->getType())
             ? Mem.load(Place, Member->getType(), Member)
             : Place;
}

/// Floating values are unknown, but for `ceil` of a quotient of whole numbers,
/// which is how many grids are sized.
Value Expressions::evalCeiling(const Expr *Node) {
  const std::optional<Call> Site = callOf(withoutCasts(Node));
  const Expr *Inner = Site && isMathCall(*Site, {"ceil"}, TU)
                          ? withoutCasts(Site->Arguments[0])
                          : nullptr;
  if (Inner && Inner->getType()->isIntegerType())
    return valueOf(Inner);
  const auto *Quotient = dyn_cast_or_null<BinaryOperator>(Inner);
  if (!Quotient || Quotient->getOpcode() != BO_Div) {
    eval(Node);
    return {};
  }
  auto WholeValueOf = [&](const Expr *Operand) -> std::optional<Term> {
    Operand = withoutCasts(Operand);
    if (const auto *Literal = dyn_cast<FloatingLiteral>(Operand);
        Literal && Literal->getValue().isInteger() &&
        Literal->getValueAsApproximateDouble() <= INT32_MAX)
      return static_cast<int64_t>(Literal->getValueAsApproximateDouble());
    const Value Given = valueOf(Operand);
    return Operand->getType()->isIntegerType() ? Given.amount() : std::nullopt;
  };
  const std::optional<Term> Count = WholeValueOf(Quotient->getLHS());
  const std::optional<Term> Divisor = WholeValueOf(Quotient->getRHS());
  return Count && Divisor ? Value::number(Fresh.apply(
                                BO_Div, *Count + *Divisor - 1, *Divisor))
                          : Value();
}

Value Expressions::evalCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return valueOf(Operand);
  case CK_NullToPointer:
    return Value::number(0);
  case CK_IntegralCast: {
    const Value Number = eval(Operand);
    Mem.noteResult(Cast, Number.constant());
    return Mem.convert(Number, Cast->getType());
  }
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return In.Tests.choose(Operand,
                           [](bool Holds) { return Value::number(Holds); });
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
        Mem.giveAway(Place, Exposure::Lost);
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
  case CK_PointerToIntegral:
    // Any other integer is there to be computed with.
    if (isDeviceAddress(Cast->getType()))
      return eval(Operand);
    Mem.giveAway(eval(Operand), Exposure::Lost);
    return {};
  case CK_FloatingToIntegral:
    return Mem.convert(evalCeiling(Operand), Cast->getType());
  case CK_ToVoid:
    eval(Operand);
    return {};
  default:
    Mem.giveAway(eval(Operand), Exposure::Lost);
    return {};
  }
}

Value Expressions::evalUnary(const UnaryOperator *Unary) {
  const Expr *Operand = Unary->getSubExpr();
  const QualType Type = Operand->getType();
  if (Unary->getOpcode() == UO_LNot)
    return In.Tests.choose(Operand,
                           [](bool Holds) { return Value::number(!Holds); });
  const Value Given = eval(Operand);
  if (Unary->isIncrementDecrementOp()) {
    const Value Old = Mem.load(Given, Type, Operand);
    Mem.store(Given,
              Mem.arithmetic(Unary->isIncrementOp() ? BO_Add : BO_Sub, Old,
                             Value::number(1), Type, Type),
              Type, Operand);
    return Unary->isPrefix() ? Given : Old;
  }
  if (Unary->getOpcode() == UO_Minus)
    return Mem.arithmetic(BO_Sub, Value::number(0), Given, Type, Type);
  if (Unary->getOpcode() == UO_Not)
    return Mem.arithmetic(BO_Sub, Value::number(-1), Given, Type, Type);
  return llvm::is_contained({UO_AddrOf, UO_Deref, UO_Plus, UO_Extension},
                            Unary->getOpcode())
             ? Given
             : Value();
}

Value Expressions::evalBinary(const BinaryOperator *Binary) {
  const Expr *Left = Binary->getLHS();
  const QualType Type = Left->getType();
  if (Binary->isLogicalOp() || Binary->isEqualityOp() ||
      Binary->isRelationalOp())
    return In.Tests.choose(Binary,
                           [](bool Holds) { return Value::number(Holds); });
  if (Binary->isPtrMemOp())
    return evalUnknown(Binary);
  if (!Binary->isAssignmentOp()) {
    const Value First = eval(Left);
    const Value Second = eval(Binary->getRHS());
    if (First.constant() && Second.constant())
      Mem.noteResult(Binary, fold(Binary->getOpcode(), *First.constant(),
                                  *Second.constant()));
    return Binary->isCommaOp()
               ? Second
               : Mem.arithmetic(Binary->getOpcode(), First, Second, Type,
                                Binary->getType());
  }
  Value Stored = eval(Binary->getRHS());
  const Value Place = eval(Left);
  if (Binary->isCompoundAssignmentOp())
    Stored = Mem.arithmetic(
        BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode()),
        Mem.load(Place, Type, Left), Stored, Type, Type);
  Mem.store(Place, Stored, Type, Left);
  return Place;
}

Value Expressions::evalUnknown(const Expr *Node) {
  if (std::optional<Term> Constant = folded(Node, TU))
    return writtenConstant(*Constant, Node);
  if (isa<PseudoObjectExpr>(Node))
    return Mem.conjure(Node->getType(), Node);
  if (!isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr>(Node))
    for (const Stmt *Child : Node->children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        Mem.giveAway(eval(Operand), Exposure::Lost);
  return {};
}

Value Expressions::valueOf(const Expr *Node) {
  // Choosing between two addresses would lose track of both variables.
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node->IgnoreParens());
      Choice && Choice->isGLValue() && isScalar(Choice->getType()))
    return In.Tests.choose(Choice->getCond(), [&](bool Holds) {
      return valueOf(Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  Value Result = eval(Node);
  if (!Node->isGLValue() || !isScalar(Node->getType()))
    return Result;
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Node));
      Variable && Variable->getType().isConstQualified() &&
      !In.Top->Variables.contains(Variable))
    if (std::optional<Term> Constant = folded(Node, TU))
      return writtenConstant(*Constant, Node);
  return Mem.load(Result, Node->getType(), Node);
}

Value Expressions::eval(const Expr *Node) {
  if (!Node || !Now.IsReachable || Node->getType().isNull())
    return {};
  Mem.Steps.step();
  const llvm::SaveAndRestore Deeper(In.Nesting, In.Nesting + 1);
  if (In.Nesting > Effort::DeepestNesting) {
    Mem.reach(Limit::Nesting, Node);
    Mem.forgetEverything();
    return {};
  }
  Node = Node->IgnoreParens();
  const QualType Type = Node->getType();
  if (Node->isPRValue() && !isScalar(Type) &&
      (Type->isRecordType() || Type->isArrayType())) {
    const Value Place = Mem.makeObject(Type, Node);
    In.Objs.evalInto(Place, Node);
    In.Top->Temporaries.push_back({Place, Type});
    return Place;
  }

  if (const std::optional<Value> Builtin =
          Mem.Device ? Mem.Device->builtin(Node) : std::nullopt)
    return *Builtin;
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
    return In.Funcs.call(Node);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Node)) {
    const Value Base = valueOf(Subscript->getBase());
    return Mem.advance(Base, Subscript->getBase()->getType(),
                       valueOf(Subscript->getIdx()));
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Node))
    return In.Tests.choose(Choice->getCond(), [&](bool Holds) {
      return eval(Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
    });
  if (const auto *Full = dyn_cast<FullExpr>(Node)) {
    const size_t Outer = In.Top->Temporaries.size();
    const Value Result = eval(Full->getSubExpr());
    In.Objs.unwind(In.Top->Temporaries, Outer, Full);
    In.Top->Temporaries.resize(Outer);
    return Result;
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Node))
    return In.Objs.evalTemporary(Temporary);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node))
    return In.Objs.constructScalar(Made);
  if (const auto *New = dyn_cast<CXXNewExpr>(Node))
    return In.Objs.evalNew(New);
  if (const auto *List = dyn_cast<InitListExpr>(Node))
    return List->getNumInits() == 0 ? Value::number(0) : eval(List->getInit(0));
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Node))
    return eval(Bound->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return eval(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    return eval(Default->getExpr());
  if (isa<CXXThisExpr>(Node))
    return In.Top->This;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr,
          ImplicitValueInitExpr>(Node))
    return Type->isRealFloatingType() ? Value() : Value::number(0);
  if (isa<StringLiteral>(Node))
    return Mem.makeObject(Type, Node);

  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node))
    In.Objs.evalDelete(Delete);
  else if (const auto *Statements = dyn_cast<StmtExpr>(Node))
    In.Stmts.run(Statements->getSubStmt());
  else if (isa<CXXThrowExpr>(Node))
    Now = {};
  else
    return evalUnknown(Node);
  return {};
}

} // namespace clang::cudatidy
