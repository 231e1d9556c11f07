#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/cuda/Types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

using enum Memory::Kind;

/// Of a longer array, the other elements are left unknown.
static constexpr uint64_t MostElements = 8;

Value Interpreter::makeObject(QualType Type, const Expr *Origin,
                              const ValueDecl *Variable) {
  Value Place = Value::at(
      Heap.create({Object, Device ? Space::Unknown : Space::Host, Family::None,
                   Origin, Variable, nullptr, Type, Top->Context},
                  sizeOf(Type, TU.AST)));
  Place.Names = Variable;
  return Place;
}

/// Also serves for a local whose declaration was not followed.
Value Interpreter::globalAt(const VarDecl *Variable) {
  Value &Place = Globals[Variable->getCanonicalDecl()];
  if (Place.Target)
    return Place;
  Memory Described{Object};
  Described.Variable = Variable;
  Described.Type = Variable->getType();
  if (isManagedVariable(Variable)) {
    Described.Where = Space::Managed;
  } else if (isDeviceVariable(Variable)) {
    Described.Is = Symbol;
    Described.Where = Space::Device;
  } else if (Variable->getType()->isReferenceType() || Device) {
    Described = {};
  } else if (!Out.MayRegister) {
    Described.Where = Space::Host;
  }
  Place = Value::at(Heap.discover(Described));
  Place.Names = Variable->getCanonicalDecl();
  if (const Expr *Init = Variable->getAnyInitializer();
      Init && !isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr>(
                  withoutCasts(Init)))
    Out.Held.noteStore(Place.Names, nullptr);
  return Place;
}

/// Whether Clang dropped a statement that names a variable, after an error.
static bool hasUnseenUses(Unit &TU, const VarDecl *Variable,
                          const FunctionDecl *Function) {
  return TU.AST.getDiagnostics().hasErrorOccurred() &&
         llvm::any_of(bodyTokens(TU, Function), [&](const RawToken &Token) {
           return Token.is(nameOf(Variable)) && !Token.isQualified() &&
                  TU.Code.namedAt(Token.Loc).empty();
         });
}

void Interpreter::declare(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  if (!Variable->hasLocalStorage() || !Now.IsReachable)
    return;
  if (Type->isReferenceType()) {
    const Value Referent = eval(Variable->getInit());
    Top->Variables[Variable] =
        Referent.Target ? Referent : conjure(Type, nullptr);
    return;
  }
  // The caller's result and the returned variable are one object.
  const bool IsResult = Variable->isNRVOVariable() && !isScalar(Type);
  Value Place = IsResult ? Top->Result : makeObject(Type, nullptr, Variable);
  if (!Place.Names)
    Place.Names = Variable;
  Top->Variables[Variable] = Place;
  if (Variable->hasInit())
    initialise(Place, Type, Variable->getInit());
  if (!IsResult && !Type->isArithmeticType())
    Top->Cleanups.push_back({Place, Type});
  if (Variable->isInvalidDecl() ||
      (Type->isRecordType() && hasUnseenUses(TU, Variable, Top->Function)))
    giveAway(Place, Block::Exposure::Lost);
}

void Interpreter::initialise(const Value &Place, QualType Type,
                             const Expr *Init) {
  if (Type->isReferenceType())
    store(Place, eval(Init), Type, Init);
  else if (isScalar(Type))
    store(Place, valueOf(Init), Type, Init);
  else
    evalInto(Place, Init);
}

void Interpreter::initialiseList(const Value &Place, QualType Type,
                                 ArrayRef<const Expr *> Items) {
  if (Type->isArrayType()) {
    for (const auto &[Index, Item] : llvm::enumerate(Items))
      if (Item &&
          (Index < MostElements || !Item->getType()->isArithmeticType()))
        initialise(advance(Place, Type, Value::number(Index)), pointeeOf(Type),
                   Item);
    return;
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || Class->isUnion())
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Items.empty() && Class->isAggregate())
      evalInto(Place.plus(offsetOf(Base, Class).value_or(0)),
               Items.consume_front());
  for (const FieldDecl *Field : Class->fields()) {
    if (Items.empty() || Field->isUnnamedBitField())
      continue;
    const Expr *Item = Items.consume_front();
    const llvm::SaveAndRestore Own(
        Top->This,
        isa_and_nonnull<CXXDefaultInitExpr>(Item) ? Place : Top->This);
    if (Item)
      initialise(fieldOf(Place, Field), Field->getType(), Item);
  }
}

/// The expression that makes the same object as Node does, or null.
static const Expr *sameObjectAs(const Expr *Node) {
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return Cast->getSubExpr()->isPRValue() &&
                   llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                                       CK_UserDefinedConversion},
                                      Cast->getCastKind())
               ? Cast->getSubExpr()
               : nullptr;
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Node))
    return Bound->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    return Default->getExpr();
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      Made && Made->isElidable())
    return Made->getArg(0)->IgnoreImplicit();
  const auto *List = dyn_cast<InitListExpr>(Node);
  return List && List->isSemanticForm() && List->isTransparent()
             ? List->getInit(0)
             : nullptr;
}

void Interpreter::evalInto(const Value &Place, const Expr *Node) {
  if (!Node || !Now.IsReachable || Node->getType().isNull())
    return;
  --Budget;
  Node = Node->IgnoreParens();
  if (const Expr *Inner = sameObjectAs(Node)) {
    evalInto(Place, Inner);
  } else if (const auto *Full = dyn_cast<FullExpr>(Node)) {
    const size_t Outer = Top->Temporaries.size();
    evalInto(Place, Full->getSubExpr());
    unwind(Top->Temporaries, Outer, Full);
    Top->Temporaries.resize(Outer);
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(Node)) {
    const auto *Array = TU.AST.getAsConstantArrayType(Node->getType());
    if (!Node->getType()->isArrayType())
      construct(Place, Made);
    else if (Array && Array->getElementType()->isRecordType() &&
             !Made->getConstructor()->isTrivial())
      for (uint64_t Index = 0;
           Index < std::min(Array->getZExtSize(), MostElements); ++Index)
        construct(advance(Place, Node->getType(), Value::number(Index)), Made);
  } else if (const auto *List = dyn_cast<InitListExpr>(Node)) {
    initialiseList(Place, List->getType(), List->inits());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
    initialiseList(Place, Lambda->getType(),
                   SmallVector<const Expr *>(Lambda->capture_inits()));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
    choose(Choice->getCond(), [&](bool Holds) {
      evalInto(Place, Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
      return Value();
    });
  } else if (isa<CallExpr, RecoveryExpr>(Node)) {
    call(Node, Place);
  } else {
    evalUnknown(Node);
  }
}

Value Interpreter::construct(const Value &Place, const CXXConstructExpr *Made) {
  const CXXConstructorDecl *Constructor = Made->getConstructor();
  const QualType Type = TU.AST.getBaseElementType(Made->getType());
  const Call Site{Made, Made, Constructor, nullptr,
                  SmallVector<const Expr *, 6>(Made->arguments())};
  const bool IsUsers = TU.isUsers(Constructor->getLocation());
  if (isHandle(Type)) {
    store(Place, makeHandle(Made), Type, Made);
  } else if (Constructor->isTrivial() && Made->getNumArgs() == 1) {
    copyObject(Place, eval(Made->getArg(0)), Type, Made->getArg(0));
  } else if (const auto Kind = containerOf(Type);
             Kind && Kind->IsVector && !IsUsers) {
    fillVector(Place, *Kind, Made, Site.Arguments, true);
  } else if (const FunctionDecl *Body = bodyToFollow(Constructor)) {
    follow(Body, Made, Place, argumentsOf(Site));
  } else if ((nameOf(Constructor->getParent()) == "dim3" &&
              Made->getNumArgs() == 3) ||
             (stdInstance(Type, "pair") && Made->getNumArgs() == 2 &&
              llvm::all_of(Site.Arguments, [](const Expr *Each) {
                return Each->getType()->isScalarType();
              }))) {
    initialiseList(Place, Type, Site.Arguments);
  } else if (!Constructor->isTrivial()) {
    SmallVector<Value, 4> Arguments = argumentsOf(Site);
    if (!IsUsers)
      return callOtherLibrary(Site, Arguments);
    Arguments.push_back(Place);
    callUnseen(Made, Arguments);
  }
  return Place;
}

Value Interpreter::evalTemporary(const MaterializeTemporaryExpr *Temporary) {
  const QualType Type = Temporary->getType();
  const Value Place = makeObject(Type, Temporary);
  initialise(Place, Type, Temporary->getSubExpr());
  if (!Temporary->getExtendingDecl())
    Top->Temporaries.push_back({Place, Type});
  else if (Temporary->getStorageDuration() == SD_Automatic)
    Top->Cleanups.push_back({Place, Type});
  return Place;
}

Value Interpreter::evalNew(const CXXNewExpr *New) {
  const FunctionDecl *Operator = New->getOperatorNew();
  const QualType Type = New->getAllocatedType();
  const Value Count =
      New->getArraySize() ? valueOf(*New->getArraySize()) : Value::number(1);
  Value Place;
  if (Operator && Operator->isReservedGlobalPlacementOperator()) {
    Place = valueOf(New->getPlacementArg(0));
  } else if (Device || !Operator || isa<CXXMethodDecl>(Operator) ||
             TU.isUsers(Operator->getLocation())) {
    Place = conjure(New->getType(), New);
  } else {
    const std::optional<int64_t> Stride = sizeOf(Type, TU.AST);
    Place = Value::at(Heap.create(
        {Allocation, Space::Host,
         New->isArray() ? Family::NewArray : Family::New, New, nullptr, nullptr,
         Type, Top->Context},
        Stride && Count.amount() ? std::optional(*Count.Number * *Stride)
                                 : std::nullopt));
  }
  if (New->getInitializer() && !New->isArray())
    initialise(Place, Type, New->getInitializer());
  return Place;
}

void Interpreter::evalDelete(const CXXDeleteExpr *Delete) {
  const Value Pointer = valueOf(Delete->getArgument());
  const FunctionDecl *Operator = Delete->getOperatorDelete();
  const QualType Type = Delete->getDestroyedType();
  if (!Delete->isArrayForm() && !Type.isNull()) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && Class->isPolymorphic())
      callUnseen(Delete, Pointer);
    else if (Pointer.Target)
      destroy(Pointer, Type, Delete);
  }
  if (!Operator || isa<CXXMethodDecl>(Operator) ||
      TU.isUsers(Operator->getLocation()))
    giveAway(Pointer);
  else
    release(Delete, Pointer,
            Delete->isArrayForm() ? Family::NewArray : Family::New);
}

void Interpreter::destroyMembers(const Value &Place, const CXXRecordDecl *Class,
                                 const Stmt *At) {
  if (Class->isUnion())
    return;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isDestructedType())
      destroy(fieldOf(Place, Field), Field->getType(), At);
  for (const CXXBaseSpecifier &Base : Class->bases())
    destroy(Place.plus(offsetOf(Base, Class).value_or(0)), Base.getType(), At);
}

void Interpreter::destroy(const Value &Place, QualType Type, const Stmt *At) {
  if (!Now.IsReachable || !sizeOf(Type, TU.AST) || !Type.isDestructedType())
    return;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class ? Class->getDestructor() : nullptr;
  if (!Destructor || !TU.isUsers(Class->getLocation())) {
    if (const auto Kind = containerOf(Type); Kind && Kind->IsVector)
      endStorage(Place, At, Condition::Life::Destroyed);
    runDeleter(Place, Type, At);
    Heap.forget(Place, sizeOf(Type, TU.AST));
  } else if (!Destructor->isUserProvided()) {
    destroyMembers(Place, Class, At);
  } else if (const FunctionDecl *Body = bodyToFollow(Destructor)) {
    follow(Body, At, Place, {});
    destroyMembers(Place, Class, At);
  } else {
    callUnseen(nullptr, Place);
  }
}

void Interpreter::unwind(const std::vector<Cleanup> &Objects, size_t Keep,
                         const Stmt *At) {
  for (size_t Index = Objects.size(); Index > Keep && Now.IsReachable;
       --Index) {
    const auto [Place, Type] = Objects[Index - 1];
    destroy(Place, Type, At);
    const SmallVector<Value> Dropped = Heap.pointersIn(Place, std::nullopt);
    Heap.discard(Place.Target);
    // What main leaves behind goes with the program.
    if (Top->Depth == 0 && Place.Names &&
        (LoopDepth > 0 || !Top->Function->isMain()))
      for (const Value &Each : Dropped)
        checkLoss(Each, At, Place.Names);
  }
}

} // namespace clang::cudatidy
