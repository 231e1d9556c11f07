// The one list of checks.

#include "checks/core/Rule.h"

#define CUDA_TIDY_RULES(RULE)                                                  \
  RULE(ByteCount)                                                              \
  RULE(ContainerInDeviceCode)                                                  \
  RULE(HostAccessToDeviceMemory)                                               \
  RULE(HostPointerInKernel)                                                    \
  RULE(MemcpyContainer)                                                        \
  RULE(MemcpyDirection)                                                        \
  RULE(MemoryLeak)                                                             \
  RULE(MemsetValue)                                                            \
  RULE(MismatchedFree)                                                         \
  RULE(MissingSync)                                                            \
  RULE(PointerIndirection)                                                     \
  RULE(ShallowCopy)                                                            \
  RULE(SymbolMisuse)                                                           \
  RULE(UninitializedMemory)                                                    \
  RULE(UseAfterFree)                                                           \
  RULE(BraceInitSize)                                                          \
  RULE(DanglingRawPointer)                                                     \
  RULE(DeviceReferenceMember)                                                  \
  RULE(DeviceVectorCopy)                                                       \
  RULE(ElementAccessInLoop)                                                    \
  RULE(EmptyVectorAccess)                                                      \
  RULE(HostMemoryInDeviceAlgorithm)                                            \
  RULE(IteratorPointerMismatch)                                                \
  RULE(MismatchedRange)                                                        \
  RULE(NarrowInitValue)                                                        \
  RULE(NestedDeviceVector)                                                     \
  RULE(OverlappingRanges)                                                      \
  RULE(ProxyInVarargs)                                                         \
  RULE(RawPointerToAlgorithm)                                                  \
  RULE(StaticDeviceVector)

namespace clang::cudatidy {

#define DECLARE(Name) extern const Rule Name;
CUDA_TIDY_RULES(DECLARE)

ArrayRef<const Rule *> allRules() {
#define ADDRESS(Name) &(Name),
  static const Rule *const Rules[] = {CUDA_TIDY_RULES(ADDRESS)};
  return Rules;
}

} // namespace clang::cudatidy
