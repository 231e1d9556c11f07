#include "checks/analysis/memory/facts/HostMemoryOnDevice.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/uses/SharedObjects.h"

namespace clang::cudatidy {

static bool holdsContainer(QualType Type) {
  return containerBehind(Type) || !containerMembers(Type, true).empty();
}

static const ValueDecl *arrayIn(const Expr *Pointer) {
  return asWritten(Pointer)->getType()->isArrayType() ? variableOf(Pointer)
                                                      : nullptr;
}

const CXXRecordDecl *givenClassOf(const Memory &Target) {
  const QualType Type = Target.GivenAs;
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getPointeeCXXRecordDecl();
  // A pointer to plain data is as likely to be an array in managed memory.
  return Class && Class->hasDefinition() && !Class->isLambda() &&
                 (Type->isReferenceType() || !Class->isTriviallyCopyable())
             ? Class
             : nullptr;
}

namespace {
/// What the rest of a unit shows of the objects that come from outside.
struct OutsideObjects {
  explicit OutsideObjects(Unit &TU) {
    for (const Access &Use : TU.get<MemoryFacts>().Accesses)
      if (Use.Agent == Access::By::Host)
        UsedByHost.insert(Use.Pointer.Target);
      else if (Use.Pointer.space() != Space::Unknown)
        Placed.insert(Use.Node);
    for (const ApiUse &Use : TU.get<MemoryFacts>().ApiUses)
      if (const Reading *Given = Use[Role::Pointer])
        Mapped.insert(Given->Target);
    for (const Launch &Start : TU.get<Calls>().Launches)
      for (const ParmVarDecl *Parameter : Start.Callee->parameters())
        if (const auto *Class = Parameter->getType()->getAsCXXRecordDecl())
          CopiedToKernels.insert(Class->getCanonicalDecl());
  }

  llvm::DenseSet<const Memory *> UsedByHost;
  /// What a call such as cudaMemPrefetchAsync takes for the runtime's own.
  llvm::DenseSet<const Memory *> Mapped;
  /// The arguments for which some caller shows where the memory is.
  llvm::DenseSet<const Expr *> Placed;
  llvm::DenseSet<const Decl *> CopiedToKernels;
};
} // namespace

/// Whether a kernel uses part of an object whose class is one for the host.
static bool isInHostObject(const Access &Use, Unit &TU) {
  const Memory *Target = Use.Pointer.Target;
  const CXXRecordDecl *Class = Target ? givenClassOf(*Target) : nullptr;
  if (!Class || !Use.Use || Use.IsIndirect ||
      Use.Pointer.space() != Space::Unknown ||
      !TU.isUsers(Class->getLocation()) ||
      TU.get<RuntimeApi>().registersMemory())
    return false;
  const OutsideObjects &Seen = TU.get<OutsideObjects>();
  if (Seen.Placed.contains(Use.Node) || Seen.Mapped.contains(Target))
    return false;
  const bool IsUsedByHost = Seen.UsedByHost.contains(Target);
  // Another file may put plain data into managed memory, and leave no trace.
  const bool IsForHost =
      !Class->isTriviallyCopyable() ||
              Seen.CopiedToKernels.contains(Class->getCanonicalDecl())
          ? IsUsedByHost || Target->GivenAs->isReferenceType()
          : IsUsedByHost && TU.Sources.isInMainFile(Class->getLocation());
  return IsForHost && !mayBeShared(Class, TU);
}

Carrier carrierOf(const Access &Use, Unit &TU) {
  if (Use.Agent != Access::By::Device || Use.IsGuarded ||
      TU.get<MemoryFacts>().DeviceReadsHostMemory ||
      (Use.Pointer.space() != Space::Host && !isInHostObject(Use, TU)))
    return Carrier::None;
  const Memory &Target = *Use.Pointer.Target;
  const QualType Type = Use.Node->getType();
  // Containers are another check's, but not a plain array that lies beside one.
  if (holdsContainer(Type) ||
      (!Target.Type.isNull() && holdsContainer(Target.Type) &&
       !isa_and_nonnull<FieldDecl>(arrayIn(Use.Node))))
    return Carrier::None;
  if (!Use.IsIndirect)
    return launchOf(Use.Site, TU) ? Carrier::Pointer : Carrier::None;

  if (viewOf(Type) && launchOf(Use.Site, TU))
    return Carrier::Pointer;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda())
    return Carrier::Structure;
  const bool MayBeThis = llvm::any_of(Class->captures(),
                                      [](const LambdaCapture &Each) {
                                        return Each.capturesThis();
                                      }) &&
                         !Target.Type.isNull() && Target.Type->isRecordType();
  return MayBeThis ? Carrier::None : Carrier::Pointer;
}

} // namespace clang::cudatidy
