#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/cuda/ExecutionSpace.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// The limits on following one call, with the calls that it makes in turn. They
/// keep the work linear in the length of the code.
static constexpr int64_t StepsPerCall = 5000;
static constexpr int64_t StepsPerNode = 200;
static constexpr unsigned DeepestCall = 8;

const FunctionDecl *
Interpreter::bodyToFollow(const FunctionDecl *Callee) const {
  const FunctionDecl *Body = Callee->getDefinition();
  if (!Body || !Body->getBody() || !TU.isUsers(Body->getLocation()) ||
      Body->isDependentContext() || Body->isInvalidDecl() ||
      Body->isVariadic() || Top->Depth >= DeepestCall || !hasStepsLeft() ||
      !TU.get<Sides>().isParsedFor(
          Device || runsOnlyOnDevice(Body) ? Side::Device : Side::Host, Body))
    return nullptr;
  for (const Activation *Each = Top->Context; Each; Each = Each->Caller)
    if (Each->Callee == Body)
      return nullptr;
  return Body;
}

const FunctionDecl *Interpreter::callOperatorOf(QualType Functor) const {
  const CXXRecordDecl *Class = Functor->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return nullptr;
  const auto Operators =
      Class->lookup(TU.AST.DeclarationNames.getCXXOperatorName(OO_Call));
  const auto *Method = Operators.find_first<CXXMethodDecl>();
  // Only the library's own bodies would instantiate a template's call operator.
  return Method && Operators.isSingleResult() &&
                 (isLambdaCallOperator(Method) ||
                  !Method->isTemplateInstantiation())
             ? bodyToFollow(Method)
             : nullptr;
}

void Interpreter::bindCaptures(const CXXRecordDecl *Closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *ThisField = nullptr;
  Closure->getCaptureFields(Captures, ThisField);
  const Value Object = Top->This;
  auto Held = [&](const FieldDecl *Field, const ValueDecl *Variable) {
    Value Place = fieldOf(Object, Field);
    Place.Names = Variable;
    if (Variable ? !Field->getType()->isReferenceType()
                 : !Field->getType()->isPointerType())
      return Place;
    const Value Referent = Heap.read(Place);
    return Referent.Target ? Referent : conjure(Field->getType(), nullptr);
  };
  for (const LambdaCapture &Capture : Closure->captures())
    if (Capture.capturesVariable())
      Top->Variables[Capture.getCapturedVar()] =
          Held(Captures[Capture.getCapturedVar()], Capture.getCapturedVar());
  Top->This = ThisField ? Held(ThisField, nullptr) : Value();
}

/// Where the base that an initializer makes lies. A delegating one gets zero.
static int64_t offsetOfBase(const CXXRecordDecl *Class,
                            const CXXCtorInitializer *Init) {
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (Init->isBaseInitializer() &&
        ASTContext::hasSameUnqualifiedType(Base.getType(),
                                           QualType(Init->getBaseClass(), 0)))
      return offsetOf(Base, Class).value_or(0);
  return 0;
}

/// Runs the function of the top frame. A missing argument is unknown.
void Interpreter::enter(ArrayRef<Value> Arguments) {
  const FunctionDecl *Function = Top->Function;
  if (isLambdaCallOperator(Function))
    bindCaptures(cast<CXXRecordDecl>(Function->getParent()));
  for (const auto &[Index, Parameter] :
       llvm::enumerate(Function->parameters())) {
    const QualType Type = Parameter->getType();
    Value Given = Index < Arguments.size() ? Arguments[Index] : Value();
    if (!Given.isKnown())
      Given = conjure(Type, nullptr);
    if (isScalar(Type) && !Type->isReferenceType()) {
      const Value Place = makeObject(Type, nullptr, Parameter);
      Heap.write(Place, std::exchange(Given, Place));
      if (!Type->isArithmeticType())
        Top->Cleanups.push_back({Place, Type});
    } else if (!Given.Target) {
      Given = makeObject(Type, nullptr, Parameter);
    }
    if (!Given.Names)
      Given.Names = Parameter;
    Top->Variables[Parameter] = Given;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (const FieldDecl *Field = Init->getMember())
        initialise(fieldOf(Top->This, Field), Field->getType(),
                   Init->getInit());
      else if (Init->isIndirectMemberInitializer())
        giveAway(Top->This, Block::Exposure::Lost);
      else
        evalInto(Top->This.plus(offsetOfBase(Constructor->getParent(), Init)),
                 Init->getInit());
    }
  run(Function->getBody());
  unwind(Top->Cleanups, 0, Function->getBody());
  Heap.join(Top->Returned);
}

Value Interpreter::follow(const FunctionDecl *Callee, const Stmt *Site,
                          const Value &This, ArrayRef<Value> Arguments,
                          const Value &Place) {
  if (Top->Depth == 0)
    Budget = StepsPerCall;
  const QualType Type = Callee->getReturnType();
  Frame Inner{Callee, new (Out.Arena) Activation{Top->Context, Site, Callee},
              Top->Depth + 1};
  Inner.This = This.Target ? This : conjure(TU.AST.VoidPtrTy, nullptr);
  Inner.Result = Place.Target ? Place : makeObject(Type, nullptr);
  const Guard *Outer = Now.Guards;
  {
    const llvm::SaveAndRestore Called(Top, &Inner);
    enter(Arguments);
  }
  Now.Guards = Outer;
  if (Place.Target)
    return Place;
  const Value Result = Heap.read(Inner.Result);
  Heap.discard(Inner.Result.Target);
  return Result;
}

void Interpreter::analyse(const FunctionDecl *Function) {
  Frame Root{Function};
  Top = &Root;
  Allowance = StepsPerCall * 4 +
              StepsPerNode * std::ssize(TU.Code.statementsOf(Function));
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
  Root.This = conjure(TU.AST.VoidPtrTy, nullptr);
  if (Constructor)
    Root.This.Target->Exposed = Block::Exposure::Private;
  Root.Result = makeObject(Function->getReturnType(), nullptr);
  enter({});

  // What a constructor allocates, its class's destructor should release.
  const CXXRecordDecl *Class = Constructor ? Constructor->getParent() : nullptr;
  const FunctionDecl *Destructor =
      Class && Class->getDestructor() &&
              Class->getDestructor()->isUserProvided()
          ? bodyToFollow(Class->getDestructor())
          : nullptr;
  if (!Destructor || Root.This.Target->Exposed != Block::Exposure::Private)
    return;
  const size_t Releases = Out.Facts.Releases.size();
  destroy(Root.This, Constructor->getFunctionObjectParameterType(),
          Destructor->getBody());
  Out.Facts.Releases.resize(Releases);
  for (const FieldDecl *Field : Class->fields()) {
    const Value Place = fieldOf(Root.This, Field);
    const Value Left =
        Field->getType()->isPointerType() ? Heap.read(Place) : Value();
    Heap.write(Place, {});
    checkLoss(Left, Destructor->getBody(), Field);
  }
}

SmallVector<Value, 4> Interpreter::argumentsOf(const Call &Site) {
  SmallVector<Value, 4> Values;
  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const bool IsReference =
        Site.Callee && Index < Site.Callee->getNumParams() &&
        Site.Callee->getParamDecl(Index)->getType()->isReferenceType();
    Values.push_back(IsReference ? eval(Argument) : valueOf(Argument));
  }
  return Values;
}

/// Whether a type is the status of a CUDA library, whose zero is success.
static bool isStatus(QualType Type, const Unit &TU) {
  const EnumDecl *Enum = Type.isNull() ? nullptr : Type->getAsEnumDecl();
  return Enum && !TU.isUsers(Enum->getLocation()) &&
         !Enum->enumerators().empty() &&
         nameOf(*Enum->enumerator_begin()).contains_insensitive("success");
}

/// Whether a call turns a status into a result of its own, which is then used.
static bool passesVerdict(const Expr *Node, const Unit &TU) {
  return !Node->getType()->isVoidType() && !Node->getType()->isPointerType() &&
         !isa_and_nonnull<CompoundStmt>(TU.Code.writtenParent(Node)) &&
         llvm::any_of(Node->children(), [&](const Stmt *Child) {
           const auto *Argument = dyn_cast_or_null<Expr>(Child);
           return Argument &&
                  isStatus(withoutCasts(definingValue(Argument, TU))->getType(),
                           TU);
         });
}

Value Interpreter::resultOf(const Expr *Node) {
  if (!Node)
    return {};
  // There is no telling which result stands for an allocation that failed.
  if (JustAllocated && passesVerdict(Node, TU))
    JustAllocated->HasEscaped = true;
  if (Node->isGLValue())
    return conjure(TU.AST.getLValueReferenceType(Node->getType()), Node);
  return isStatus(Node->getType(), TU) ? Value::number(0)
                                       : conjure(Node->getType(), Node);
}

Value Interpreter::callUnseen(const Expr *Node, ArrayRef<Value> Arguments) {
  for (const Value &Each : Arguments) {
    if (Device)
      noteDeviceAccess(nullptr, Each, false, false);
    giveAway(Each);
  }
  Now.Shared = {};
  Now.Running.waitForAll();
  return resultOf(Node);
}

static bool isDispatched(const Call &Site) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const auto *Member = dyn_cast<MemberExpr>(Site.Name);
  return Method && Method->isVirtual() && !(Member && Member->hasQualifier()) &&
         (!Site.Object ||
          Method->getDevirtualizedMethod(Site.Object, false) != Method);
}

Value Interpreter::call(const Expr *Node, const Value &Place) {
  const std::optional<Call> Site = callOf(Node);
  if (const std::optional<Launch> Start = launchOf(Node, TU);
      Start && !Device) {
    launch(*Start);
    return Value::number(0);
  }
  if (const ApiFunction *Row =
          Site ? TU.get<RuntimeApi>().find(Site->Callee) : nullptr;
      Row && !Device)
    return callRuntime({*Site, Row});
  if (const auto Algorithm = Site ? algorithmCallOf(*Site) : std::nullopt)
    return callAlgorithm(*Algorithm, Place);
  if (!Site || Site->isRejected()) {
    SmallVector<Value> Operands;
    for (const Stmt *Child : Node->children())
      if (const auto *Member = dyn_cast<MemberExpr>(Child); Member && Site)
        Operands.push_back(valueOf(Member->getBase()));
      else
        Operands.push_back(eval(cast<Expr>(Child)));
    return callUnseen(Node, Operands);
  }

  const auto *Member = dyn_cast<MemberExpr>(Site->Name);
  const Value Object =
      Member && Member->isArrow() ? valueOf(Site->Object) : eval(Site->Object);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site->Callee);
  Value Result;
  if (Method && Method->isTrivial() && Site->Arguments.size() == 1 &&
      !isHandle(Method->getFunctionObjectParameterType())) {
    const QualType Type = Method->getFunctionObjectParameterType();
    copyObject(Object, eval(Site->Arguments[0]), Type, Site->Arguments[0]);
    noteAccess(Site->Object, Object, Access::By::Host, sizeOf(Type, TU.AST),
               false, true);
    Result = Object;
  } else if (!TU.isUsers(Site->Callee->getFirstDecl()->getLocation()) ||
             Site->Callee->getBuiltinID()) {
    Result = callLibrary(*Site, Object, Place);
  } else if (SmallVector<Value, 4> Arguments = argumentsOf(*Site);
             const FunctionDecl *Body =
                 isDispatched(*Site) ? nullptr : bodyToFollow(Site->Callee)) {
    Result = follow(Body, Node, Object, Arguments, Place);
  } else {
    Arguments.push_back(Object);
    Result = callUnseen(Node, Arguments);
  }
  if (Site->Callee->isNoReturn())
    Now = {};
  return Result;
}

} // namespace clang::cudatidy
