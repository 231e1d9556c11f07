#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/analysis/summary/replay/Replay.h"
#include "checks/core/Mentions.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// Of a longer array, the other elements are left unknown.
static constexpr uint64_t MostElements = 8;

/// Whether Clang dropped a statement that names a variable, after an error.
static bool hasUnseenUses(Unit &TU, const VarDecl *Variable,
                          const FunctionDecl *Function) {
  return TU.AST.getDiagnostics().hasErrorOccurred() &&
         llvm::any_of(bodyTokens(TU, Function), [&](const RawToken &Token) {
           return Token.is(nameOf(Variable)) && !Token.isQualified() &&
                  TU.Code.namedAt(Token.Loc).empty();
         });
}

void Objects::declare(const VarDecl *Variable) {
  const QualType Type = Variable->getType();
  if (!Variable->hasLocalStorage() || !Now.IsReachable)
    return;
  if (Type->isReferenceType()) {
    const Value Referent = In.Exprs.eval(Variable->getInit());
    In.Top->Variables[Variable] =
        Referent.Target ? Referent : Mem.conjure(Type, nullptr);
    return;
  }
  // The caller's result and the returned variable are one object.
  const bool IsResult = Variable->isNRVOVariable() && !isScalar(Type);
  Value Place =
      IsResult ? In.Top->Result : Mem.makeObject(Type, nullptr, Variable);
  if (!Place.Names)
    Place.Names = Variable;
  In.Top->Variables[Variable] = Place;
  if (Variable->hasInit())
    initialise(Place, Type, Variable->getInit());
  else if (Type->isPointerType() && !Mem.Device &&
           !TU.AST.getDiagnostics().hasErrorOccurred())
    Heap.write(Place, {.Number = 0,
                       .Trail = new (Mem.Kept.Arena)
                           Step{nullptr, Variable, nullptr}});
  if (!IsResult && (!Type->isArithmeticType() || isNumberedHandle(Type)))
    In.Top->Cleanups.push_back({Place, Type});
  if (Variable->isInvalidDecl() ||
      (Type->isRecordType() && hasUnseenUses(TU, Variable, In.Top->Function)))
    Mem.giveAway(Place, Exposure::Lost);
}

void Objects::initialise(const Value &Place, QualType Type, const Expr *Init) {
  // Clang leaves the parentheses after a broken member with no type.
  if (Init->getType().isNull())
    Mem.giveAway(Place, Exposure::Lost);
  else if (Type->isReferenceType())
    Mem.store(Place, In.Exprs.eval(Init), Type, Init);
  else if (isScalar(Type))
    Mem.store(Place, In.Exprs.valueOf(Init), Type, Init);
  else
    evalInto(Place, Init);
}

void Objects::initialiseList(const Value &Place, QualType Type,
                             ArrayRef<const Expr *> Items) {
  if (Type->isArrayType()) {
    for (const auto &[Index, Item] : llvm::enumerate(Items))
      if (Item &&
          (Index < MostElements || !Item->getType()->isArithmeticType()))
        initialise(Mem.advance(Place, Type, Value::number(Index)),
                   pointeeOf(Type), Item);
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
        In.Top->This,
        isa_and_nonnull<CXXDefaultInitExpr>(Item) ? Place : In.Top->This);
    if (Item)
      initialise(Mem.fieldOf(Place, Field), Field->getType(), Item);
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

void Objects::evalInto(const Value &Place, const Expr *Node) {
  if (!Node || !Now.IsReachable || Node->getType().isNull())
    return;
  Mem.Steps.step();
  Node = Node->IgnoreParens();
  if (const Expr *Inner = sameObjectAs(Node)) {
    evalInto(Place, Inner);
  } else if (const auto *Full = dyn_cast<FullExpr>(Node)) {
    const size_t Outer = In.Top->Temporaries.size();
    evalInto(Place, Full->getSubExpr());
    unwind(In.Top->Temporaries, Outer, Full);
    In.Top->Temporaries.resize(Outer);
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(Node)) {
    const auto *Array = TU.AST.getAsConstantArrayType(Node->getType());
    if (!Node->getType()->isArrayType())
      construct(Place, Made);
    else if (Array && Array->getElementType()->isRecordType() &&
             !Made->getConstructor()->isTrivial())
      for (uint64_t Index = 0;
           Index < std::min(Array->getZExtSize(), MostElements); ++Index)
        construct(Mem.advance(Place, Node->getType(), Value::number(Index)),
                  Made);
  } else if (const auto *List = dyn_cast<InitListExpr>(Node)) {
    initialiseList(Place, List->getType(), List->inits());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
    initialiseList(Place, Lambda->getType(),
                   SmallVector<const Expr *>(Lambda->capture_inits()));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Node)) {
    In.Tests.choose(Choice->getCond(), [&](bool Holds) {
      evalInto(Place, Holds ? Choice->getTrueExpr() : Choice->getFalseExpr());
      return Value();
    });
  } else if (isa<CallExpr, RecoveryExpr>(Node)) {
    In.Funcs.call(Node, Place);
  } else {
    In.Exprs.evalUnknown(Node);
  }
}

static Call asCall(const CXXConstructExpr *Made) {
  return {Made, Made, Made->getConstructor(), nullptr,
          SmallVector<const Expr *, 6>(Made->arguments())};
}

Value Objects::constructScalar(const CXXConstructExpr *Made) {
  return In.offer(&Model::construct, asCall(Made), Value()).value_or(Value());
}

void Objects::construct(const Value &Place, const CXXConstructExpr *Made) {
  const CXXConstructorDecl *Constructor = Made->getConstructor();
  const QualType Type = TU.AST.getBaseElementType(Made->getType());
  const Call Site = asCall(Made);
  if (isScalar(Type)) {
    Mem.store(Place, constructScalar(Made), Type, Made);
  } else if (Constructor->isTrivial()) {
    if (Made->getNumArgs() == 1)
      Mem.copyObject(Place, In.Exprs.eval(Made->getArg(0)), Type,
                     Made->getArg(0));
  } else if (!TU.isUsers(Constructor->getLocation())) {
    In.offer(&Model::construct, Site, Place);
  } else if (SmallVector<Value, 4> Arguments = In.Funcs.argumentsOf(Site);
             !In.Funcs.run(Constructor, Made, Place, Arguments)) {
    Arguments.push_back(Place);
    Mem.callUnseen(Made, Arguments);
  }
}

Value Objects::evalTemporary(const MaterializeTemporaryExpr *Temporary) {
  const QualType Type = Temporary->getType();
  const Value Place = Mem.makeObject(Type, Temporary);
  initialise(Place, Type, Temporary->getSubExpr());
  if (!Temporary->getExtendingDecl())
    In.Top->Temporaries.push_back({Place, Type});
  else if (Temporary->getStorageDuration() == SD_Automatic)
    In.Top->Cleanups.push_back({Place, Type});
  return Place;
}

Value Objects::evalNew(const CXXNewExpr *New) {
  const FunctionDecl *Operator = New->getOperatorNew();
  const QualType Type = New->getAllocatedType();
  const Value Count = New->getArraySize()
                          ? In.Exprs.valueOf(*New->getArraySize())
                          : Value::number(1);
  Value Place;
  if (Operator && Operator->isReservedGlobalPlacementOperator()) {
    Place = In.Exprs.valueOf(New->getPlacementArg(0));
  } else if (Mem.Device || !Operator || isa<CXXMethodDecl>(Operator) ||
             TU.isUsers(Operator->getLocation())) {
    Place = Mem.conjure(New->getType(), New);
  } else {
    const std::optional<int64_t> Stride = sizeOf(Type, TU.AST);
    Place = Value::at(Heap.create(
        {Memory::Kind::Allocation, Space::Host,
         New->isArray() ? Family::NewArray : Family::New, New, nullptr, nullptr,
         Type, Mem.Context},
        Stride && Count.amount() ? std::optional(*Count.Number * *Stride)
                                 : std::nullopt));
  }
  if (New->getInitializer() && !New->isArray())
    initialise(Place, Type, New->getInitializer());
  return Place;
}

void Objects::evalDelete(const CXXDeleteExpr *Delete) {
  const Value Pointer = In.Exprs.valueOf(Delete->getArgument());
  const FunctionDecl *Operator = Delete->getOperatorDelete();
  const QualType Type = Delete->getDestroyedType();
  if (!Delete->isArrayForm() && !Type.isNull()) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && Class->isPolymorphic())
      Mem.callUnseen(Delete, Pointer);
    else if (Pointer.Target)
      destroy(Pointer, Type, Delete);
  }
  if (!Operator || isa<CXXMethodDecl>(Operator) ||
      TU.isUsers(Operator->getLocation()))
    Mem.giveAway(Pointer);
  else
    Mem.release(Delete, Pointer,
                Delete->isArrayForm() ? Family::NewArray : Family::New);
}

void Objects::destroyMembers(const Value &Place, const CXXRecordDecl *Class,
                             const Stmt *At) {
  if (Class->isUnion())
    return;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isDestructedType())
      destroy(Mem.fieldOf(Place, Field), Field->getType(), At);
  for (const CXXBaseSpecifier &Base : Class->bases())
    destroy(Place.plus(offsetOf(Base, Class).value_or(0)), Base.getType(), At);
}

void Objects::destroy(const Value &Place, QualType Type, const Stmt *At) {
  if (!Now.IsReachable || !sizeOf(Type, TU.AST) || !Type.isDestructedType())
    return;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class ? Class->getDestructor() : nullptr;
  if (!Destructor || !TU.isUsers(Class->getLocation())) {
    for (const std::unique_ptr<Model> &Each : In.Models)
      Each->destroy(Place, Type, At);
    Heap.forget(Place, sizeOf(Type, TU.AST));
  } else if (!Destructor->isUserProvided()) {
    destroyMembers(Place, Class, At);
  } else if (const FunctionDecl *Body = In.Funcs.bodyToFollow(Destructor, At)) {
    In.Funcs.follow(Body, At, Place, {});
    destroyMembers(Place, Class, At);
  } else if (!replayCall(Mem, Destructor, At, Place, {}, {})) {
    Mem.callUnseen(nullptr, Place);
  }
}

void Objects::abandon(const Stmt *At) {
  std::vector<Cleanup> Pointers;
  llvm::copy_if(In.Top->Cleanups, std::back_inserter(Pointers),
                [](const Cleanup &Each) { return Each.Type->isPointerType(); });
  const llvm::SaveAndRestore Exiting(Mem.Lost.IsAtExit, true);
  unwind(Pointers, 0, At);
}

void Objects::unwind(const std::vector<Cleanup> &Live, size_t Keep,
                     const Stmt *At) {
  for (size_t Index = Live.size(); Index > Keep && Now.IsReachable; --Index) {
    const auto [Place, Type] = Live[Index - 1];
    destroy(Place, Type, At);
    const SmallVector<Value> Dropped = Heap.pointersIn(Place, std::nullopt);
    Heap.discard(Place.Target);
    if (Place.Names)
      for (const Value &Each : Dropped)
        Mem.drop(Each, At, Place.Names);
  }
}

} // namespace clang::cudatidy
