#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/analysis/summary/replay/Replay.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

const FunctionDecl *Functions::bodyToFollow(const FunctionDecl *Callee,
                                            const Stmt *Site) {
  const FunctionDecl *Body = Callee->getDefinition();
  if (!Body || !Body->getBody() || !TU.isUsers(Body->getLocation()) ||
      Body->isDependentContext() || Body->isInvalidDecl() ||
      Body->isVariadic() ||
      !TU.get<Sides>().isParsedFor(
          Mem.Device || runsOnlyOnDevice(Body) ? Side::Device : Side::Host,
          Body))
    return nullptr;
  for (const Activation *Each = Mem.Context; Each; Each = Each->Caller)
    if (Each->Callee == Body)
      return nullptr;
  if (Mem.depth() < Effort::DeepestCall && Mem.hasStepsLeft())
    return Body;
  Mem.reach(Mem.hasStepsLeft() ? Limit::CallDepth : Limit::Steps, Site);
  return nullptr;
}

const FunctionDecl *Functions::callOperatorOf(QualType Functor,
                                              const Stmt *Site) {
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
             ? bodyToFollow(Method, Site)
             : nullptr;
}

void Functions::bindCaptures(const CXXRecordDecl *Closure) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *ThisField = nullptr;
  Closure->getCaptureFields(Captures, ThisField);
  const Value Object = In.Top->This;
  auto Held = [&](const FieldDecl *Field, const ValueDecl *Variable) {
    Value Place = Mem.fieldOf(Object, Field);
    Place.Names = Variable;
    if (Variable ? !Field->getType()->isReferenceType()
                 : !Field->getType()->isPointerType())
      return Place;
    const Value Referent = Heap.read(Place);
    return Referent.Target ? Referent : Mem.conjure(Field->getType(), nullptr);
  };
  for (const LambdaCapture &Capture : Closure->captures())
    if (Capture.capturesVariable())
      In.Top->Variables[Capture.getCapturedVar()] =
          Held(Captures[Capture.getCapturedVar()], Capture.getCapturedVar());
  In.Top->This = ThisField ? Held(ThisField, nullptr) : Value();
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

void Functions::enter(ArrayRef<Value> Arguments) {
  const FunctionDecl *Function = In.Top->Function;
  if (isLambdaCallOperator(Function))
    bindCaptures(cast<CXXRecordDecl>(Function->getParent()));
  for (const auto &[Index, Parameter] :
       llvm::enumerate(Function->parameters())) {
    const QualType Type = Parameter->getType();
    Value Given = Index < Arguments.size() ? Arguments[Index] : Value();
    if (!Given.isKnown())
      Given = Mem.conjure(Type, nullptr);
    if (Given.Target && Mem.depth() == 0)
      Given.Target->GivenAs = Type;
    if (isScalar(Type) && !Type->isReferenceType()) {
      const Value Place = Mem.makeObject(Type, nullptr, Parameter);
      Heap.write(Place, std::exchange(Given, Place));
      if (!Type->isArithmeticType())
        In.Top->Cleanups.push_back({Place, Type});
    } else if (!Given.Target) {
      Given = Mem.makeObject(Type, nullptr, Parameter);
    }
    if (!Given.Names)
      Given.Names = Parameter;
    In.Top->Variables[Parameter] = Given;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (const FieldDecl *Field = Init->getMember())
        In.Objs.initialise(Mem.fieldOf(In.Top->This, Field), Field->getType(),
                           Init->getInit());
      else if (Init->isIndirectMemberInitializer())
        Mem.giveAway(In.Top->This, Exposure::Lost);
      else
        In.Objs.evalInto(
            In.Top->This.plus(offsetOfBase(Constructor->getParent(), Init)),
            Init->getInit());
    }
  In.Stmts.run(Function->getBody());
  In.Objs.unwind(In.Top->Cleanups, 0, Function->getBody());
  Heap.join(In.Top->Returned);
}

Value Functions::follow(const FunctionDecl *Callee, const Stmt *Site,
                        const Value &This, ArrayRef<Value> Arguments,
                        const Value &Place) {
  if (Mem.depth() == 0)
    Mem.Steps.startCall();
  const QualType Type = Callee->getReturnType();
  CallFrame Inner{Callee};
  Inner.This = This.Target ? This : Mem.conjure(TU.AST.VoidPtrTy, nullptr);
  Inner.Result = Place.Target ? Place : Mem.makeObject(Type, nullptr);
  const Guard *Outer = Now.Guards;
  {
    const llvm::SaveAndRestore Called(In.Top, &Inner);
    const llvm::SaveAndRestore<const Activation *> Deeper(
        Mem.Context, new (Mem.Kept.Arena) Activation{Mem.Context, Site, Callee,
                                                     Mem.depth() + 1});
    enter(Arguments);
  }
  Now.Guards = Outer;
  if (Place.Target)
    return Place;
  const Value Result = Heap.read(Inner.Result);
  Heap.discard(Inner.Result.Target);
  return Result;
}

std::optional<Value> Functions::run(const FunctionDecl *Callee,
                                    const Stmt *Site, const Value &This,
                                    ArrayRef<Value> Arguments,
                                    const Value &Place) {
  if (const FunctionDecl *Body = bodyToFollow(Callee, Site))
    return follow(Body, Site, This, Arguments, Place);
  // A summary does not tie its result to the status that it was given.
  if (const auto *Node = dyn_cast_or_null<Expr>(Site))
    Mem.loseStatuses(Node, Arguments);
  return replayCall(Mem, Callee, Site, This, Arguments, Place);
}

SmallVector<Value, 4> Functions::argumentsOf(const Call &Site) {
  SmallVector<Value, 4> Values;
  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const bool IsReference =
        Site.Callee && Index < Site.Callee->getNumParams() &&
        Site.Callee->getParamDecl(Index)->getType()->isReferenceType();
    Values.push_back(IsReference ? In.Exprs.eval(Argument)
                                 : In.Exprs.valueOf(Argument));
  }
  return Values;
}

static bool isDispatched(const Call &Site) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const auto *Member = dyn_cast<MemberExpr>(Site.Name);
  return Method && Method->isVirtual() && !(Member && Member->hasQualifier()) &&
         (!Site.Object ||
          Method->getDevirtualizedMethod(Site.Object, false) != Method);
}

Value Functions::call(const Expr *Node, const Value &Place) {
  const std::optional<Call> Site = callOf(Node);
  if (const std::optional<Value> Result =
          Site ? In.offer(&Model::intercept, *Site, Place) : std::nullopt)
    return *Result;
  if (!Site || Site->isRejected()) {
    SmallVector<Value> Operands;
    for (const Stmt *Child : Node->children())
      if (const auto *Member = dyn_cast<MemberExpr>(Child); Member && Site)
        Operands.push_back(In.Exprs.valueOf(Member->getBase()));
      else
        Operands.push_back(In.Exprs.eval(cast<Expr>(Child)));
    return Mem.callUnseen(Node, Operands);
  }

  const auto *Member = dyn_cast<MemberExpr>(Site->Name);
  const Value Object = Member && Member->isArrow()
                           ? In.Exprs.valueOf(Site->Object)
                           : In.Exprs.eval(Site->Object);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site->Callee);
  Value Result;
  if (Method && Method->isTrivial() && Site->Arguments.size() == 1 &&
      !isHandle(Method->getFunctionObjectParameterType())) {
    const QualType Type = Method->getFunctionObjectParameterType();
    Mem.copyObject(Object, In.Exprs.eval(Site->Arguments[0]), Type,
                   Site->Arguments[0]);
    Mem.noteAccess(Site->Object, Object, Access::By::Host, sizeOf(Type, TU.AST),
                   false, true);
    Result = Object;
  } else if (!TU.isUsers(Site->Callee->getFirstDecl()->getLocation()) ||
             Site->Callee->getBuiltinID()) {
    Result = In.offer(&Model::call, *Site, Object, Place).value_or(Value());
  } else if (SmallVector<Value, 4> Arguments = argumentsOf(*Site);
             const std::optional<Value> Known =
                 isDispatched(*Site)
                     ? std::nullopt
                     : run(Site->Callee, Node, Object, Arguments, Place)) {
    Result = *Known;
  } else {
    Arguments.push_back(Object);
    Result = Mem.callUnseen(Node, Arguments);
  }
  if (!Site->Callee->isNoReturn())
    return Result;
  if (Mem.depth() == 0 && In.Top->endsWith(Node))
    In.Objs.abandon(Node);
  Now = {};
  return Result;
}

} // namespace clang::cudatidy
