#include "checks/cuda/uses/ContainerUses.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

/// Each kernel or instance once, by its definition if it has one. A template
/// stands for itself only if no instance is used.
static std::vector<const FunctionDecl *> kernelsIn(const Unit &TU) {
  std::vector<const FunctionDecl *> Found;
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  for (const FunctionDecl *Kernel : TU.Code.declared<FunctionDecl>()) {
    if (!isKernel(Kernel) || !Seen.insert(Kernel->getCanonicalDecl()).second)
      continue;
    const FunctionTemplateDecl *Template =
        Kernel->getDescribedFunctionTemplate();
    if (Template && llvm::any_of(Template->specializations(), [](auto *Each) {
          return Each->isReferenced();
        }))
      continue;
    if (Kernel->isTemplateInstantiation() && !Kernel->isReferenced() &&
        !Kernel->hasBody())
      continue;
    const FunctionDecl *Definition = Kernel->getDefinition();
    Found.push_back(Definition ? Definition : Kernel);
  }
  return Found;
}

/// The variables that a lambda captures, and the members of `this` that hold
/// containers and that its code Own names, each with a place that shows it.
static SmallVector<std::pair<const ValueDecl *, SourceLocation>>
capturesOf(const LambdaExpr *Lambda, const CallTree &Own, const Unit &TU) {
  SmallVector<std::pair<const ValueDecl *, SourceLocation>> Captured;
  for (const LambdaCapture &Capture : Lambda->captures()) {
    if (Capture.capturesVariable())
      Captured.emplace_back(Capture.getCapturedVar(), Capture.getLocation());
    else if (const auto *Method =
                 dyn_cast<CXXMethodDecl>(TU.Code.function(Lambda));
             Method && Capture.capturesThis())
      for (const MemberPath &Path :
           containerMembers(Method->getFunctionObjectParameterType()))
        if (const auto Uses = Own.mentions(Path.front()); !Uses.empty())
          Captured.emplace_back(Path.front(), Uses.front()->Loc);
  }
  return Captured;
}

ContainerUses::ContainerUses(Unit &TU) : TU(TU) {
  for (const FunctionDecl *Kernel : kernelsIn(TU))
    for (unsigned Index = 0; Index < Kernel->getNumParams(); ++Index)
      readParameter(Kernel, Index);
  for (const Handover &Passed : TU.get<DeviceCode>().Functors)
    readFunctor(Passed);
  for (const LambdaExpr *Lambda : TU.Code.all<LambdaExpr>())
    readLambda(Lambda);
  for (const VarDecl *Variable : TU.Code.declared<VarDecl>())
    readVariable(Variable);
  for (const FieldDecl *Member : TU.Code.declared<FieldDecl>())
    readMember(Member);
}

/// The container that Type is, or else the first in it that Code uses.
std::optional<ContainerUse> ContainerUses::useOf(const ValueDecl *Holder,
                                                 QualType Type,
                                                 const Tree &Code,
                                                 SourceLocation Loc) {
  const SmallVector<MemberPath> Used = Code->usedContainers(Type, true);
  for (const MemberPath &Path : Used)
    Covered.insert(Path.back()->getLocation());
  // A function object is what it does, even if it derives from a container.
  if (const auto Kind = containerBehind(Type); Kind && Holder)
    return {{Holder, *Kind, {}, Code, Loc}};
  if (Used.empty())
    return std::nullopt;
  return {{Holder, *containerBehind(Used[0].back()->getType()), Used[0], Code,
           Loc}};
}

void ContainerUses::readParameter(const FunctionDecl *Kernel, unsigned Index) {
  const ParmVarDecl *Holder = Kernel->getParamDecl(Index);
  const QualType Type = Holder->getType();
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  HandedOver.insert(Record);
  const std::optional<Container> Kind = containerBehind(Type);
  if ((!Kind && containerMembers(Type, true).empty()) ||
      (Record && Record->isLambda()))
    return;
  const Tree Code = std::make_shared<CallTree>(TU, Kernel);
  const SourceLocation Loc = Holder->getLocation();
  Parameters.push_back({Kernel, Index,
                        Kind ? ContainerUse{Holder, *Kind, {}, Code, Loc}
                             : useOf(Holder, Type, Code, Loc)});
}

void ContainerUses::readFunctor(const Handover &Passed) {
  const QualType Type = Passed.Value->getType();
  HandedOver.insert(Type->getAsCXXRecordDecl());
  if (Type->getAsCXXRecordDecl()->isLambda())
    return;
  const auto Code = std::make_shared<CallTree>(TU);
  Code->addCallOperators(Type);
  if (const auto Use = useOf(nullptr, Type, Code, Passed.Value->getBeginLoc()))
    Functors.emplace_back(&Passed, *Use);
}

void ContainerUses::readLambda(const LambdaExpr *Lambda) {
  if (!runsOnlyOnHost(TU.Code.function(Lambda)) ||
      (!runsOnlyOnDevice(Lambda->getCallOperator()) &&
       !HandedOver.contains(Lambda->getLambdaClass())))
    return;
  const Tree Own = std::make_shared<CallTree>(TU, Lambda->getCallOperator());
  llvm::SmallPtrSet<const Decl *, 4> Seen;
  std::vector<ContainerUse> Captured;
  for (const auto &[Variable, Loc] : capturesOf(Lambda, *Own, TU))
    if (const auto Use = useOf(Variable, Variable->getType(), Own, Loc);
        Use && Seen.insert(Variable).second) {
      Covered.insert(Variable->getLocation());
      Captured.push_back(*Use);
    }
  if (!Captured.empty())
    Lambdas.emplace_back(Lambda, std::move(Captured));
}

void ContainerUses::readVariable(const VarDecl *Variable) {
  const std::optional<Container> Kind =
      containerOf(TU.AST.getBaseElementType(Variable->getType()));
  if (!Kind || isa<ParmVarDecl>(Variable) || Variable->isTemplated() ||
      Variable->getType()->isReferenceType())
    return;
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  const SourceLocation Loc = Variable->getLocation();
  if (runsOnlyOnDevice(Function)) {
    // A copy of a parameter's row is reported with the parameter.
    if (const RawToken *Name = TU.Raw.at(Loc);
        !Name[1].is("=") || Name[2].is("{") ||
        Name[3].isAnyOf({"::", "<", "("}))
      Variables.push_back(
          {Variable, *Kind, {}, std::make_shared<CallTree>(TU, Function), Loc});
    return;
  }
  if (!Variable->isFileVarDecl())
    return;
  if (!DeviceOnly) {
    DeviceOnly = std::make_shared<CallTree>(TU);
    for (const FunctionDecl *Each : TU.get<DeviceCode>().Everything.functions())
      if (runsOnlyOnDevice(Each))
        DeviceOnly->add(Each);
  }
  if (isDeviceVariable(Variable) || isManagedVariable(Variable))
    Variables.push_back({Variable, *Kind, {}, DeviceOnly, Loc});
  else if (const auto Uses = DeviceOnly->mentions(Variable); !Uses.empty())
    Variables.push_back({Variable, *Kind, {}, DeviceOnly, Uses.front()->Loc});
}

void ContainerUses::readMember(const FieldDecl *Member) {
  const std::optional<Container> Kind = containerBehind(Member->getType());
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getParent());
  if (!Kind || !Class || Class->getTemplateInstantiationPattern() ||
      Covered.contains(Member->getLocation()) ||
      (!Kind->IsThrust && Kind->Elements != Container::Memory::Host))
    return;
  const auto Code = std::make_shared<CallTree>(TU);
  for (const Decl *Each : Class->decls())
    if (runsOnlyOnDevice(Each->getAsFunction()))
      Code->add(Each->getAsFunction());
  if (const auto Uses = Code->mentions(Member); !Uses.empty())
    Members.push_back({Member, *Kind, {}, Code, Uses.front()->Loc});
}

} // namespace clang::cudatidy
