#include "checks/core/Check.h"
#include "checks/cuda/Calls.h"
#include "checks/cuda/DeviceCode.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/rewrite/containers/ContainerFixes.h"

namespace clang::cudatidy {
namespace {

std::string advice(const Container &Kind) {
  if (!Kind.IsVector)
    return formatv("a {0} works only on the host; copy its contents to a "
                   "thrust::device_vector and pass a pointer to the elements",
                   Kind.Name);
  return formatv("a {0} lives on the host; {1}pass a pointer to its elements "
                 "and its size",
                 Kind.Name,
                 Kind.Elements == Container::Memory::Host
                     ? "copy it to a thrust::device_vector, and "
                     : "");
}

/// A standard container with an allocator of its own may lie wholly in managed
/// memory, where relaxed constexpr rules let device code index it.
bool mayBeShared(QualType Type, const Container &Kind) {
  return Type->isPointerOrReferenceType() && !Kind.IsThrust &&
         Kind.Elements != Container::Memory::Host;
}

class ContainerInDeviceCodeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override;
  std::optional<MemberPath> usedMember(QualType Type, const CallTree &Tree);
  void inspectParameter(Unit &TU, const FunctionDecl *Kernel, unsigned Index);
  void inspectMismatch(Unit &TU, const Launch &Start);
  void inspectFunctor(Unit &TU, const Handover &Passed);
  void inspectLambda(Unit &TU, const LambdaExpr *Lambda);
  void inspectVariable(Unit &TU, const VarDecl *Variable);
  void inspectMember(Unit &TU, const FieldDecl *Member);

  llvm::SmallPtrSet<const CXXRecordDecl *, 8> HandedOver;
  /// Where the members are declared that some finding already covers.
  llvm::DenseSet<SourceLocation> Covered;
};

/// The first container member of Type that the code in Tree uses.
std::optional<MemberPath>
ContainerInDeviceCodeCheck::usedMember(QualType Type, const CallTree &Tree) {
  const SmallVector<MemberPath> Used = Tree.usedContainers(Type, true);
  for (const MemberPath &Path : Used)
    Covered.insert(Path.back()->getLocation());
  return Used.empty() ? std::nullopt : std::optional(Used.front());
}

void ContainerInDeviceCodeCheck::inspectParameter(Unit &TU,
                                                  const FunctionDecl *Kernel,
                                                  unsigned Index) {
  const ParmVarDecl *Parameter = Kernel->getParamDecl(Index);
  const QualType Type = Parameter->getType();
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  HandedOver.insert(Record);
  std::optional<Container> Kind = containerBehind(Type);
  if ((!Kind && containerMembers(Type, true).empty()) ||
      (Record && Record->isLambda()))
    return;

  const CallTree Tree(TU, Kernel);
  const std::optional<MemberPath> Member =
      Kind ? std::nullopt : usedMember(Type, Tree);
  const bool InMethod =
      Member && Member->size() == 1 &&
      llvm::none_of(Tree.mentions(Member->back()), [](const RawToken *Token) {
        return Token->isQualified() && !Token[-2].is("this");
      });
  const ContainerFix Remedy = InMethod
                                  ? flattenMember(TU, Member->back())
                                  : flattenKernelParameter(TU, Kernel, Index);
  contribute(*Remedy.Share);
  if (Member)
    Kind = containerBehind(Member->back()->getType());
  if (!Kind || mayBeShared(Type, *Kind))
    return;

  auto Finish = [&](Report &Entry) {
    Entry
        .note(Member ? Member->back()->getLocation() : Parameter->getLocation(),
              advice(*Kind))
        .fix(Remedy.Share);
    Tree.explainContainerErrors(Entry);
  };
  const char *Fault =
      Member ? "{0} holds the {2} '{3}', which {1} cannot use on the GPU"
      : Type->isPointerType()
          ? "{0} points to {2} objects, which {1} cannot use on the GPU"
      : Type->isReferenceType()
          ? "{0} is a host object, so {1} will follow a host address on the GPU"
      : Kind->onDevice() && Remedy.Writes
          ? "{0} is copied for this launch, so what {1} writes to it is lost"
          : "{0} is copied for this launch, and {1} cannot rely on a {2} on "
            "the GPU";
  bool IsLaunched = false;
  for (const Launch *Start : TU.get<Calls>().launchesOf(Kernel)) {
    const Expr *Argument = Start->argument(static_cast<int>(Index));
    if (!Argument || !declaresSameEntity(Start->Callee, Kernel))
      continue;
    IsLaunched = true;
    // Not every message uses every argument.
    Finish(report(Argument,
                  formatv(false, Fault, TU.quote(Argument), quote(Kernel),
                          Kind->Name, Member ? spell(*Member) : ""))
               .explains(Argument->getSourceRange()));
  }
  if (!IsLaunched && Kernel->doesThisDeclarationHaveABody())
    Finish(report(Parameter->getLocation(),
                  formatv("kernel {0} takes a {1}{2}, which cannot be used on "
                          "the GPU",
                          quote(Kernel), Kind->Name,
                          Member ? " inside " + quote(Parameter) : "")));
}

/// A vector is given to a kernel that rightly asks for a pointer.
void ContainerInDeviceCodeCheck::inspectMismatch(Unit &TU,
                                                 const Launch &Start) {
  for (const auto &[Index, Parameter] :
       llvm::enumerate(Start.Callee->parameters())) {
    const Expr *Argument = Start.argument(static_cast<int>(Index));
    const QualType Wanted = Parameter->getType();
    if (!Argument || !Wanted->isPointerType() || containerBehind(Wanted))
      continue;
    const Expr *Object = addressedBy(Argument);
    const auto Kind =
        containerOf((Object ? Object : withoutCasts(Argument))->getType());
    if (!Kind || (!Object && hasConversion(withoutCasts(Argument)->getType())))
      continue;
    report(Argument,
           formatv("{0} is the {1} object itself, but {2} takes a pointer to "
                   "elements",
                   TU.quote(Argument), Kind->Name, quote(Start.Callee)))
        .note(Parameter->getLocation(), advice(*Kind))
        .explains(statementAround(TU.Raw.at(Start.Node->getBeginLoc())).range())
        .fix(passElements(TU, Start, Argument, Object));
  }
}

void ContainerInDeviceCodeCheck::inspectFunctor(Unit &TU,
                                                const Handover &Passed) {
  const QualType Type = Passed.Value->getType();
  HandedOver.insert(Type->getAsCXXRecordDecl());
  if (Type->getAsCXXRecordDecl()->isLambda())
    return;
  CallTree Tree(TU);
  Tree.addCallOperators(Type);
  const std::optional<MemberPath> Member = usedMember(Type, Tree);
  if (!Member)
    return;
  const Container Kind = *containerBehind(Member->back()->getType());
  Report &Entry =
      report(Passed.Value,
             formatv("{0} holds the {1} '{2}', which {3} will use on the GPU",
                     TU.quote(Passed.Value), Kind.Name, spell(*Member),
                     Passed.Receiver))
          .note(Member->back()->getLocation(), advice(Kind))
          .explains(callOf(Passed.Site)->Name->getSourceRange())
          .fix(flattenMember(TU, Member->front()).Share);
  Tree.explainContainerErrors(Entry);
}

void ContainerInDeviceCodeCheck::inspectLambda(Unit &TU,
                                               const LambdaExpr *Lambda) {
  if (!runsOnlyOnHost(TU.Code.function(Lambda)) ||
      (!runsOnlyOnDevice(Lambda->getCallOperator()) &&
       !HandedOver.contains(Lambda->getLambdaClass())))
    return;
  const CallTree Own(TU, Lambda->getCallOperator());
  SmallVector<const ValueDecl *> Faulty;
  SmallVector<Report *> Entries;
  for (const auto &[Variable, Loc] : capturesOf(Lambda, Own, TU)) {
    std::optional<Container> Kind = containerBehind(Variable->getType());
    if (const auto Member = usedMember(Variable->getType(), Own);
        Member && !Kind)
      Kind = containerBehind(Member->back()->getType());
    if (!Kind || llvm::is_contained(Faulty, Variable))
      continue;
    Covered.insert(Variable->getLocation());
    Faulty.push_back(Variable);
    Entries.push_back(
        &report(Loc,
                formatv("this lambda runs on the GPU but captures {0}, which "
                        "{1} a {2}",
                        quote(Variable),
                        containerOf(Variable->getType()) ? "is" : "leads to",
                        Kind->Name),
                TU.Code.function(Lambda))
             .note(Variable->getLocation(), advice(*Kind)));
  }
  if (Faulty.empty())
    return;
  const SharedClaim Share = share(flattenCaptures(TU, Lambda, Faulty));
  for (Report *Entry : Entries) {
    Own.explainContainerErrors(Entry->fix(Share));
    // The library fails to copy the lambda on the device.
    for (const Handover *Passed :
         TU.get<DeviceCode>().handoversOf(Lambda->getLambdaClass()))
      Entry->explains(callOf(Passed->Site)->Name->getSourceRange());
  }
}

/// A container that device code makes for itself, or finds in a global.
void ContainerInDeviceCodeCheck::inspectVariable(Unit &TU,
                                                 const VarDecl *Variable) {
  const std::optional<Container> Kind =
      containerOf(TU.AST.getBaseElementType(Variable->getType()));
  if (!Kind || isa<ParmVarDecl>(Variable) || Variable->isTemplated() ||
      Variable->getType()->isReferenceType())
    return;
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  CallTree Tree(TU);
  SourceLocation Loc = Variable->getLocation();
  if (runsOnlyOnDevice(Function)) {
    // A copy of a parameter's row is reported with the parameter.
    if (const RawToken *Name = TU.Raw.at(Loc);
        Name[1].is("=") && !Name[2].is("{") &&
        !Name[3].isAnyOf({"::", "<", "("}))
      return;
    Tree.add(Function);
  } else if (Variable->isFileVarDecl()) {
    for (const FunctionDecl *Each : TU.get<DeviceCode>().Everything.functions())
      if (runsOnlyOnDevice(Each))
        Tree.add(Each);
    const auto Uses = Tree.mentions(Variable);
    if (!isDeviceVariable(Variable) && !isManagedVariable(Variable)) {
      if (Uses.empty())
        return;
      Loc = Uses.front()->Loc;
    }
  } else {
    return;
  }
  Report &Entry =
      report(Loc, formatv("{0} is a {1}, which device code can neither create "
                          "nor use",
                          quote(Variable), Kind->Name))
          .note(Variable->getLocation(),
                "allocate the memory on the host and pass a pointer, or use an "
                "array of fixed size")
          .explains(Variable->getSourceRange());
  Tree.explainContainerErrors(Entry);
}

/// A `__device__` method uses a container, however its object gets to the GPU.
void ContainerInDeviceCodeCheck::inspectMember(Unit &TU,
                                               const FieldDecl *Member) {
  const std::optional<Container> Kind = containerBehind(Member->getType());
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getParent());
  if (!Kind || !Class || Class->getTemplateInstantiationPattern() ||
      Covered.contains(Member->getLocation()) ||
      (!Kind->IsThrust && Kind->Elements != Container::Memory::Host))
    return;
  CallTree Tree(TU);
  for (const Decl *Each : Class->decls())
    if (runsOnlyOnDevice(Each->getAsFunction()))
      Tree.add(Each->getAsFunction());
  const SmallVector<const RawToken *> Uses = Tree.mentions(Member);
  if (Uses.empty())
    return;
  Tree.explainContainerErrors(
      report(Uses.front()->Loc,
             formatv("{0} is a {1}, which this __device__ function cannot use",
                     quote(Member), Kind->Name))
          .note(Member->getLocation(), advice(*Kind))
          .fix(flattenMember(TU, Member).Share));
}

void ContainerInDeviceCodeCheck::inspect(Unit &TU) {
  for (const FunctionDecl *Kernel : TU.get<DeviceCode>().Kernels)
    for (unsigned Index = 0; Index < Kernel->getNumParams(); ++Index)
      inspectParameter(TU, Kernel, Index);
  for (const Launch &Start : TU.get<Calls>().Launches)
    inspectMismatch(TU, Start);
  for (const Handover &Passed : TU.get<DeviceCode>().Functors)
    inspectFunctor(TU, Passed);
  for (const LambdaExpr *Lambda : TU.Code.all<LambdaExpr>())
    inspectLambda(TU, Lambda);
  for (const VarDecl *Variable : TU.Code.declared<VarDecl>())
    inspectVariable(TU, Variable);
  for (const FieldDecl *Member : TU.Code.declared<FieldDecl>())
    inspectMember(TU, Member);

  // Another unit may rewrite a functor that this one builds or merely sees.
  for (const FieldDecl *Field : TU.Code.declared<FieldDecl>())
    if (containerOf(Field->getType()) &&
        !TU.Sources.isInMainFile(Field->getLocation()) &&
        llvm::any_of(Field->getParent()->decls(), [](const Decl *Each) {
          return !runsOnlyOnHost(Each->getAsFunction());
        }))
      contribute(*flattenMember(TU, Field).Share);
}

} // namespace

extern const Rule ContainerInDeviceCode{
    "cuda-container-in-device-code", Enabled::ByDefault, Fixes::Safe,
    "A Thrust or standard container reaches code that runs on the GPU.",
    make<ContainerInDeviceCodeCheck>};

} // namespace clang::cudatidy
