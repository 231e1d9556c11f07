#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/uses/ContainerUses.h"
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
  void inspect(Unit &TU) override {
    const ContainerUses &Found = TU.get<ContainerUses>();
    for (const auto &[Kernel, Index, Use] : Found.Parameters) {
      const ContainerFix Remedy =
          Use && isUsedOnlyByMethods(*Use)
              ? flattened(TU, Use->Path.back())
              : flattenKernelParameter(TU, Kernel, Index);
      contribute(*Remedy.Share);
      if (Use && !mayBeShared(Use->Holder->getType(), Use->Kind))
        reportParameter(TU, Kernel, Index, *Use, Remedy);
    }
    for (const Launch &Start : TU.get<Calls>().Launches)
      inspectMismatch(TU, Start);
    for (const auto &[Passed, Use] : Found.Functors)
      explain(
          report(
              Passed->Value,
              formatv("{0} holds the {1} '{2}', which {3} will use on the GPU",
                      TU.quote(Passed->Value), Use.Kind.Name, spell(Use.Path),
                      Passed->Receiver)),
          Use, Use.Path.back())
          .explains(callOf(Passed->Site)->Name->getSourceRange())
          .fix(flattened(TU, Use.Path.front()).Share);
    for (const auto &[Lambda, Captured] : Found.Lambdas)
      reportCaptures(TU, Lambda, Captured);
    for (const ContainerUse &Use : Found.Variables)
      Use.Code->explainContainerErrors(
          report(
              Use.Loc,
              formatv(
                  "{0} is a {1}, which device code can neither create nor use",
                  quote(Use.Holder), Use.Kind.Name))
              .note(Use.Holder->getLocation(),
                    "allocate the memory on the host and pass a pointer, or "
                    "use an array of fixed size")
              .explains(Use.Holder->getSourceRange()));
    for (const ContainerUse &Use : Found.Members)
      explain(
          report(
              Use.Loc,
              formatv("{0} is a {1}, which this __device__ function cannot use",
                      quote(Use.Holder), Use.Kind.Name)),
          Use, Use.Holder)
          .fix(flattened(TU, cast<FieldDecl>(Use.Holder)).Share);

    // Another unit may rewrite a functor that this one builds or merely sees.
    for (const FieldDecl *Field : TU.Code.declared<FieldDecl>())
      if (containerOf(Field->getType()) &&
          !TU.Sources.isInMainFile(Field->getLocation()) &&
          llvm::any_of(Field->getParent()->decls(), [](const Decl *Each) {
            return !runsOnlyOnHost(Each->getAsFunction());
          }))
        contribute(*flattened(TU, Field).Share);
  }

  static bool isUsedOnlyByMethods(const ContainerUse &Use) {
    return Use.Path.size() == 1 &&
           llvm::none_of(Use.Code->mentions(Use.Path[0]),
                         [](const RawToken *Token) {
                           return Token->isQualified() && !Token[-2].is("this");
                         });
  }

  const ContainerFix &flattened(Unit &TU, const FieldDecl *Member) {
    if (!Flattened.contains(Member))
      Flattened.emplace(Member, flattenMember(TU, Member));
    return Flattened.at(Member);
  }

  static Report &explain(Report &Entry, const ContainerUse &Use,
                         const Decl *ToChange) {
    Use.Code->explainContainerErrors(Entry);
    return Entry.note(ToChange->getLocation(), advice(Use.Kind));
  }

  void reportParameter(Unit &TU, const FunctionDecl *Kernel, unsigned Index,
                       const ContainerUse &Use, const ContainerFix &Remedy) {
    const QualType Type = Use.Holder->getType();
    const bool InMember = !Use.Path.empty();
    const Decl *ToChange = InMember ? Use.Path.back() : Use.Holder;
    const char *Fault =
        InMember ? "{0} holds the {2} '{3}', which {1} cannot use on the GPU"
        : Type->isPointerType()
            ? "{0} points to {2} objects, which {1} cannot use on the GPU"
        : Type->isReferenceType() ? "{0} is a host object, so {1} will follow "
                                    "a host address on the GPU"
        : Use.Kind.onDevice() && Remedy.Writes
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
      explain(report(Argument,
                     formatv(false, Fault, TU.quote(Argument), quote(Kernel),
                             Use.Kind.Name, spell(Use.Path))),
              Use, ToChange)
          .explains(Argument->getSourceRange())
          .fix(Remedy.Share);
    }
    if (!IsLaunched && Kernel->doesThisDeclarationHaveABody())
      explain(
          report(
              Use.Loc,
              formatv(
                  "kernel {0} takes a {1}{2}, which cannot be used on the GPU",
                  quote(Kernel), Use.Kind.Name,
                  InMember ? " inside " + quote(Use.Holder) : "")),
          Use, ToChange)
          .fix(Remedy.Share);
  }

  /// A vector is given to a kernel that rightly asks for a pointer.
  void inspectMismatch(Unit &TU, const Launch &Start) {
    for (const auto &[Index, Parameter] :
         llvm::enumerate(Start.Callee->parameters())) {
      const Expr *Argument = Start.argument(static_cast<int>(Index));
      const QualType Wanted = Parameter->getType();
      if (!Argument || !Wanted->isPointerType() || containerBehind(Wanted))
        continue;
      const Expr *Object = addressedBy(Argument);
      const auto Kind =
          containerOf((Object ? Object : withoutCasts(Argument))->getType());
      if (!Kind ||
          (!Object && hasConversion(withoutCasts(Argument)->getType())))
        continue;
      report(Argument,
             formatv("{0} is the {1} object itself, but {2} takes a pointer to "
                     "elements",
                     TU.quote(Argument), Kind->Name, quote(Start.Callee)))
          .note(Parameter->getLocation(), advice(*Kind))
          .explains(
              statementAround(TU.Raw.at(Start.Node->getBeginLoc())).range())
          .fix(passElements(TU, Start, Argument, Object));
    }
  }

  void reportCaptures(Unit &TU, const LambdaExpr *Lambda,
                      ArrayRef<ContainerUse> Captured) {
    const SharedClaim Share = share(
        flattenCaptures(TU, Lambda,
                        llvm::to_vector(llvm::map_range(
                            Captured, std::mem_fn(&ContainerUse::Holder)))));
    for (const ContainerUse &Use : Captured) {
      Report &Entry = report(
          Use.Loc,
          formatv(
              "this lambda runs on the GPU but captures {0}, which {1} a {2}",
              quote(Use.Holder),
              containerOf(Use.Holder->getType()) ? "is" : "leads to",
              Use.Kind.Name),
          TU.Code.function(Lambda));
      explain(Entry, Use, Use.Holder).fix(Share);
      // The library fails to copy the lambda on the device.
      for (const Handover *Passed :
           TU.get<DeviceCode>().handoversOf(Lambda->getLambdaClass()))
        Entry.explains(callOf(Passed->Site)->Name->getSourceRange());
    }
  }

  std::map<const FieldDecl *, ContainerFix> Flattened;
};

} // namespace

extern const Rule ContainerInDeviceCode{
    "cuda-container-in-device-code", Enabled::ByDefault, Fixes::Safe,
    "A Thrust or standard container reaches code that runs on the GPU.",
    make<ContainerInDeviceCodeCheck>};

} // namespace clang::cudatidy
