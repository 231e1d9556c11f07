#include "checks/analysis/memory/facts/HostMemoryOnDevice.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

static bool holdsContainer(QualType Type) {
  return containerBehind(Type) || !containerMembers(Type, true).empty();
}

static const ValueDecl *arrayIn(const Expr *Pointer) {
  return asWritten(Pointer)->getType()->isArrayType() ? variableOf(Pointer)
                                                      : nullptr;
}

Carrier carrierOf(const Access &Use, Unit &TU) {
  if (Use.Agent != Access::By::Device || Use.Pointer.space() != Space::Host ||
      Use.IsGuarded || TU.get<MemoryFacts>().DeviceReadsHostMemory)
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
