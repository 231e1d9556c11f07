// Lowers a kernel, and the user's own functions where they are called.

#include "checks/analysis/kernel/lowering/Builder.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Sides.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy::kernel {

const Expr *Lowered::callTo(Place Inner, Place Outer) const {
  for (Place At = Origins[Inner].Caller; At != 0; At = Origins[At].Caller)
    if (Origins[At].Caller == Origins[Outer].Caller)
      return expressionAt(At);
  return nullptr;
}

static void bindCaptures(Builder &Build, const CXXRecordDecl *Closure) {
  Frame &Top = Build.top();
  const Value Whole = std::exchange(Top.This, Build.unclear());
  for (const auto &[Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    Value Address = Whole.plus(offsetOf(Field).value_or(0));
    if (Field->getType()->isReferenceType() ||
        Capture.getCaptureKind() == LCK_This)
      Address = Build.load(Address, Field->getType(), nullptr);
    if (Capture.capturesVariable())
      Top.Variables[Capture.getCapturedVar()] = Address;
    else
      Top.This = Address;
  }
}

static void initialiseMembers(Builder &Build, const CXXConstructorDecl *Maker) {
  const Value This = Build.top().This;
  for (const CXXCtorInitializer *Each : Maker->inits()) {
    std::optional<int64_t> Offset;
    QualType Type = Each->getInit()->getType();
    if (const FieldDecl *Field = Each->getMember()) {
      Offset = offsetOf(Field);
      Type = Field->getType();
    } else if (Each->isDelegatingInitializer()) {
      Offset = 0;
    } else if (Each->isBaseInitializer()) {
      for (const CXXBaseSpecifier &Base : Maker->getParent()->bases())
        if (ASTContext::hasSameUnqualifiedType(Base.getType(), Type))
          Offset = offsetOf(Base, Maker->getParent());
    }
    if (Offset)
      initialise(Build, This.plus(*Offset), Type, Each->getInit());
    else
      Build.expose(This);
  }
}

void lowerBody(Builder &Build, Frame Called) {
  const FunctionDecl *Function = Called.Function;
  Build.Frames.push_back(std::move(Called));
  Build.region(
      [&](unsigned Return) {
        Build.top().Return = Return;
        if (isLambdaCallOperator(Function))
          bindCaptures(Build, cast<CXXMethodDecl>(Function)->getParent());
        if (const auto *Maker = dyn_cast<CXXConstructorDecl>(Function))
          initialiseMembers(Build, Maker);
        lowerStatement(Build, Function->getBody());
      },
      Region::Kind::Function, Build.top().Call);
  Build.Frames.pop_back();
}

static const FunctionDecl *bodyToFollow(Builder &Build, const Call &Site) {
  constexpr size_t DeepestCall = 12;
  const FunctionDecl *Function = Site.Callee->getDefinition();
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (!Function || !Function->getBody() || Function->isInvalidDecl() ||
      (Method && Method->isVirtual()) || isa<CUDAKernelCallExpr>(Site.Node) ||
      !Build.TU.isUsers(Function->getLocation()) ||
      Build.Frames.size() > DeepestCall || !Build.mayFollowCalls() ||
      !Build.TU.get<Sides>().isParsedFor(Side::Device, Function) ||
      llvm::is_contained(
          llvm::map_range(Build.Frames,
                          [](auto &Each) { return Each.Function; }),
          Function))
    return nullptr;
  return Function;
}

Value lowerCall(Builder &Build, const Call &Site, const Value &Result) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (Method && Site.Object && Site.Arguments.size() == 1 &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      (Method->isDefaulted() || !Build.TU.isUsers(Method->getLocation()))) {
    const Value From = evaluate(Build, Site.Arguments[0]);
    Value To = evaluate(Build, Site.Object);
    Build.copy(To, Site.Object->IgnoreParens(), From,
               Site.Arguments[0]->IgnoreParenImpCasts(),
               Method->getFunctionObjectParameterType());
    return To;
  }
  if (const std::optional<Value> Known = lowerGroupCall(Build, Site, Result))
    return *Known;
  const Value This = Site.Object ? evaluate(Build, Site.Object) : Result;
  SmallVector<Value> Arguments;
  for (const Expr *Each : Site.Arguments)
    Arguments.push_back(evaluate(Build, Each));
  if (!Build.Now.IsLive)
    return {};
  const FunctionDecl *Function = bodyToFollow(Build, Site);
  if (!Function || intrinsicOf(Site, Build.TU) == Intrinsic::Barrier)
    return lowerLibraryCall(Build, Site, This, Arguments, Result);

  Frame Called{Function, Build.placeOf(Site.Node), This, Result};
  for (const auto &[Parameter, Given] :
       llvm::zip(Function->parameters(), Arguments)) {
    const QualType Type = Parameter->getType();
    Value Address = Given;
    if (!Type->isReferenceType() && !Type->isRecordType()) {
      Address = Build.newObject();
      Build.store(Address, Type, Given, nullptr);
    }
    Called.Variables[Parameter] = Address;
  }
  lowerBody(Build, std::move(Called));
  const QualType Type = Function->getReturnType();
  return Type->isVoidType() || Type->isRecordType()
             ? Result
             : Build.load(Result, Type, nullptr);
}

std::unique_ptr<Lowered> lower(const FunctionDecl *Function, Unit &TU) {
  auto Out = std::make_unique<Lowered>(Function);
  Model &Kernel = Out->Kernel;
  Kernel.Name = Function->getQualifiedNameAsString();
  Kernel.MostThreads = launchBoundOf(Function, TU);
  Builder Build(TU, *Out);
  Frame Root{Function};
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    const QualType Type = Parameter->getType();
    const Value Given = Build.argument(Parameter);
    Root.Variables[Parameter] =
        Type->isReferenceType() ? Build.load(Given, Type, nullptr) : Given;
  }
  lowerBody(Build, std::move(Root));
  markUses(Kernel);
  return Out;
}

} // namespace clang::cudatidy::kernel
