#include "checks/core/Check.h"
#include "checks/cuda/Calls.h"
#include "checks/cuda/DeviceCode.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/rewrite/containers/ContainerFixes.h"
#include "checks/rewrite/containers/Parts.h"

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

/// The first container member of Type that the code in Tree uses. One that
/// only rides along does no harm.
std::optional<MemberPath>
ContainerInDeviceCodeCheck::usedMember(QualType Type, const CallTree &Tree) {
  std::optional<MemberPath> First;
  for (const MemberPath &Path : containerMembers(Type, true)) {
    if (Tree.mentions(Path.back()).empty())
      continue;
    Covered.insert(Path.back()->getLocation());
    if (!First)
      First = Path;
  }
  return First;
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

  CallTree Tree(TU);
  Tree.add(Kernel);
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
  contribute(Remedy.Share);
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
  bool IsLaunched = false;
  for (const Launch &Start : TU.get<Calls>().Launches) {
    const Expr *Argument = Start.argument(static_cast<int>(Index));
    if (Start.Callee->getCanonicalDecl() != Kernel->getCanonicalDecl() ||
        !Argument)
      continue;
    IsLaunched = true;
    const std::string Value = TU.quote(Argument);
    const std::string Message =
        Member ? formatv(
                     "{0} holds the {1} '{2}', which {3} cannot use on the GPU",
                     Value, Kind->Name, spell(*Member), quote(Kernel))
                     .str()
        : Type->isPointerType()
            ? formatv(
                  "{0} points to {1} objects, which {2} cannot use on the GPU",
                  Value, Kind->Name, quote(Kernel))
                  .str()
        : Type->isReferenceType()
            ? formatv("{0} is a host object, so {1} will follow a host address "
                      "on the GPU",
                      Value, quote(Kernel))
                  .str()
        : Kind->onDevice() && Remedy.Writes
            ? formatv("{0} is copied for this launch, so what {1} writes to it "
                      "is lost",
                      Value, quote(Kernel))
                  .str()
            : formatv("{0} is copied for this launch, and {1} cannot rely on a "
                      "{2} on the GPU",
                      Value, quote(Kernel), Kind->Name)
                  .str();
    Finish(report(Argument, Message).explains(Argument->getSourceRange()));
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
    Editor Edits(TU, "pass a pointer to the elements");
    if (!Start.HasChevrons || !Kind->IsVector || !Kind->reachableFromDevice() ||
        containerOf(Kind->Element))
      Edits.decline(Argument->getBeginLoc(), "this needs a device array first");
    Edits.replace(
        Argument->getSourceRange(),
        rawPointerTo(
            sourceOf(Edits, Object ? Object : Argument, Start.Node).Text,
            *Kind));
    report(Argument,
           formatv("{0} is the {1} object itself, but {2} takes a pointer to "
                   "elements",
                   TU.quote(Argument), Kind->Name, quote(Start.Callee)))
        .note(Parameter->getLocation(), advice(*Kind))
        .explains(statementAround(TU.Raw.at(Start.Node->getBeginLoc())).range())
        .fix(Edits.finish());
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
  CallTree Own(TU);
  Own.add(Lambda->getCallOperator());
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
  SmallVector<const ValueDecl *> Faulty;
  SmallVector<Report *> Entries;
  for (const auto &[Variable, Loc] : Captured) {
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
  const Claim Share = flattenCaptures(TU, Lambda, Faulty);
  for (Report *Entry : Entries) {
    Own.explainContainerErrors(Entry->fix(Share));
    // The library fails to copy the lambda on the device.
    for (const Handover &Passed : TU.get<DeviceCode>().Functors)
      if (Passed.Value->getType()->getAsCXXRecordDecl() ==
          Lambda->getLambdaClass())
        Entry->explains(callOf(Passed.Site)->Name->getSourceRange());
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
    for (unsigned Index = 0; Index < Kernel->getNumParams(); ++Index)
      inspectParameter(TU, Definition ? Definition : Kernel, Index);
  }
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
      contribute(flattenMember(TU, Field).Share);
}

} // namespace

extern const Rule ContainerInDeviceCode{
    "cuda-container-in-device-code", Enabled::ByDefault, Fixes::Safe,
    "A Thrust or standard container reaches code that runs on the GPU.",
    make<ContainerInDeviceCodeCheck>};

} // namespace clang::cudatidy
