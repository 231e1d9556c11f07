#include "checks/core/Check.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/uses/DeviceCode.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {
namespace {

/// The class that a type is, or that its pointers and arrays lead to.
const CXXRecordDecl *classBehind(QualType Type) {
  Type = Type.getNonReferenceType();
  while (Type->isPointerType() || Type->isArrayType())
    Type = QualType(Type->getPointeeOrArrayElementType(), 0);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

/// The class derived from Base that Class is, or has among its own bytes.
const CXXRecordDecl *partOf(const CXXRecordDecl *Class,
                            const CXXRecordDecl *Base) {
  if (!Class || !Class->hasDefinition())
    return nullptr;
  if (declaresSameEntity(Class, Base) || Class->isDerivedFrom(Base))
    return Class;
  for (const FieldDecl *Field : Class->fields())
    if (const CXXRecordDecl *Part = partOf(
            Field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl(),
            Base))
      return Part;
  return nullptr;
}

/// The virtual calls that device code makes on an object or on what it leads
/// to. A copy that is made on the device is sound, and is not followed.
class VirtualCalls {
public:
  explicit VirtualCalls(Unit &TU) : TU(TU) {}

  void followVariable(const ValueDecl *Variable) {
    if (!Seen.insert(Variable).second)
      return;
    for (const Expr *Use : TU.Code.references(Variable))
      if (!runsOnlyOnHost(TU.Code.function(Use)))
        follow(Use);
  }
  void followFunctor(QualType Type);

  SmallVector<Call, 2> Found;

private:
  void follow(const Expr *Object);
  void followThis(const FunctionDecl *Method);
  void followCall(const Call &Site, const Expr *Object);

  Unit &TU;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
};

void VirtualCalls::followFunctor(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && Class->isLambda()) {
    for (const LambdaCapture &Each : Class->captures())
      if (Each.capturesVariable())
        followVariable(Each.getCapturedVar());
    return;
  }
  for (const NamedDecl *Each :
       membersNamed(Type, TU.AST.DeclarationNames.getCXXOperatorName(OO_Call)))
    followThis(Each->getAsFunction());
}

void VirtualCalls::followThis(const FunctionDecl *Method) {
  if (Method && Seen.insert(Method).second)
    for (const Stmt *Node : TU.Code.statementsOf(Method->getDefinition()))
      if (const auto *This = dyn_cast<CXXThisExpr>(Node))
        follow(This);
}

void VirtualCalls::followCall(const Call &Site, const Expr *Object) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
      Method && Site.Object == Object) {
    const auto *Member = dyn_cast<MemberExpr>(Site.Name);
    const CXXRecordDecl *Class = classBehind(asWritten(Object)->getType());
    if (Method->isVirtual() && !(Member && Member->hasQualifier()) &&
        !Method->hasAttr<FinalAttr>() &&
        !(Class && Class->isEffectivelyFinal()))
      Found.push_back(Site);
    else
      followThis(Method);
  } else if (const FunctionDecl *Callee = Site.Callee->getDefinition()) {
    for (const auto &[Argument, Parameter] :
         llvm::zip(Site.Arguments, Callee->parameters()))
      if (Argument == Object &&
          Parameter->getType()->isPointerOrReferenceType())
        followVariable(Parameter);
  }
}

void VirtualCalls::follow(const Expr *Object) {
  const Stmt *Parent = TU.Code.parent(Object);
  if (!Parent || !classBehind(Object->getType()))
    return;
  if (const auto *Member = dyn_cast<MemberExpr>(Parent);
      Member && isa<CXXMethodDecl>(Member->getMemberDecl()))
    Parent = TU.Code.parent(Member);
  if (const std::optional<Call> Site = callOf(Parent))
    followCall(*Site, Object);
  else if (isa<ParenExpr, CastExpr, MemberExpr, ArraySubscriptExpr,
               UnaryOperator, BinaryOperator, ConditionalOperator>(Parent))
    follow(cast<Expr>(Parent));
  else if (const VarDecl *Alias = TU.Code.initialized(Object);
           Alias && Alias->getType()->isPointerOrReferenceType())
    followVariable(Alias);
}

/// Where the host puts an object derived from Base into memory that the GPU can
/// reach. Null if device code makes such objects too.
const Expr *shipmentOf(const CXXRecordDecl *Base, Unit &TU) {
  const Expr *Found = nullptr;
  for (const CXXNewExpr *New : TU.Code.all<CXXNewExpr>()) {
    if (!partOf(classBehind(New->getAllocatedType()), Base) ||
        New->getAllocatedType()->isPointerType())
      continue;
    if (!runsOnlyOnHost(TU.Code.function(New)))
      return nullptr;
    if (New->getNumPlacementArgs() > 0 ||
        isa_and_nonnull<CXXMethodDecl>(New->getOperatorNew()))
      Found = New;
  }
  for (const ApiCall &Copy : TU.get<RuntimeApi>().calls())
    if (const Expr *Source = Copy[Role::Source];
        Source && kindSaysDevice(Copy, Role::Source, TU.AST) != true &&
        partOf(withoutCasts(Source)
                   ->getType()
                   ->getPointeeOrArrayElementType()
                   ->getAsCXXRecordDecl(),
               Base))
      Found = Copy.Node;
  return Found;
}

class PolymorphicArgumentCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const Launch &Start : TU.get<Calls>().Launches) {
      const FunctionDecl *Kernel = Start.Callee->getDefinition();
      if (!Kernel || !runsOnlyOnHost(TU.Code.function(Start.Node)))
        continue;
      for (const auto &[Argument, Parameter] :
           llvm::zip(Start.Arguments, Kernel->parameters())) {
        const CXXRecordDecl *Class = classBehind(Parameter->getType());
        if (!Class)
          continue;
        VirtualCalls Uses(TU);
        if (Class->isLambda())
          Uses.followFunctor(Parameter->getType());
        else
          Uses.followVariable(Parameter);
        judge(TU, Argument, Parameter->getType(), quote(Kernel), Uses);
      }
    }
    for (const Handover &Passed : TU.get<DeviceCode>().Functors) {
      VirtualCalls Uses(TU);
      Uses.followFunctor(Passed.Value->getType());
      judge(TU, Passed.Value, Passed.Value->getType(), Passed.Receiver, Uses);
    }
  }

  void judge(Unit &TU, const Expr *Argument, QualType Type, StringRef Receiver,
             const VirtualCalls &Uses) {
    for (const Call &Site : Uses.Found) {
      const CXXRecordDecl *Base = cast<CXXMethodDecl>(Site.Callee)->getParent();
      const bool IsCopied = partOf(Type->getAsCXXRecordDecl(), Base) != nullptr;
      const Expr *Shipment = IsCopied ? nullptr : shipmentOf(Base, TU);
      if (!IsCopied && !Shipment)
        continue;
      Report &Entry =
          report(Argument,
                 formatv("{0} gives {1} an object that was built on the host, "
                         "so a call of its virtual function {2} on the GPU "
                         "follows a host address",
                         classBehind(Type)->isLambda() ? "this lambda"
                                                       : TU.quote(Argument),
                         Receiver, quote(Site.Callee)))
              .note(Site.Node->getExprLoc(),
                    "the call is here; construct the object in device code, or "
                    "use a template instead of virtual functions");
      if (Shipment)
        Entry.note(Shipment->getBeginLoc(), "the host puts it there here");
      return;
    }
  }
};

} // namespace

extern const Rule PolymorphicArgument{
    "cuda-polymorphic-argument",
    Enabled::ByDefault,
    Fixes::None,
    "The GPU calls a virtual function of an object that the host built.",
    make<PolymorphicArgumentCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
