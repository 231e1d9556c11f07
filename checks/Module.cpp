// The one list of checks.

#include "checks/core/Rule.h"

#define CUDA_TIDY_RULES(RULE)                                                  \
  RULE(Accumulator)                                                            \
  RULE(ByteCount)                                                              \
  RULE(CaptureMisuse)                                                          \
  RULE(ContainerInDeviceCode)                                                  \
  RULE(CubBlockCollective)                                                     \
  RULE(CubTempStorage)                                                         \
  RULE(DataRace)                                                               \
  RULE(DivergentBarrier)                                                       \
  RULE(GridCoverage)                                                           \
  RULE(HandleMisuse)                                                           \
  RULE(HostAccessToDeviceMemory)                                               \
  RULE(HostPointerInKernel)                                                    \
  RULE(HostThisCapture)                                                        \
  RULE(ImplicitWarpSync)                                                       \
  RULE(IndexOverflow)                                                          \
  RULE(LaunchConfig)                                                           \
  RULE(LibraryArgument)                                                        \
  RULE(MemcpyContainer)                                                        \
  RULE(MemcpyDirection)                                                        \
  RULE(MemoryLeak)                                                             \
  RULE(MemsetValue)                                                            \
  RULE(MismatchedFree)                                                         \
  RULE(MissingBarrier)                                                         \
  RULE(MissingSync)                                                            \
  RULE(Narrowing)                                                              \
  RULE(OutOfBounds)                                                            \
  RULE(PointerIndirection)                                                     \
  RULE(PolymorphicArgument)                                                    \
  RULE(ShallowCopy)                                                            \
  RULE(SizeOverflow)                                                           \
  RULE(StreamRace)                                                             \
  RULE(SymbolMisuse)                                                           \
  RULE(ThreadIndex)                                                            \
  RULE(UninitializedMemory)                                                    \
  RULE(UnsetPointer)                                                           \
  RULE(UseAfterFree)                                                           \
  RULE(WarpMask)                                                               \
  RULE(DefaultStream)                                                          \
  RULE(TorchContiguous)                                                        \
  RULE(TorchCurrentStream)                                                     \
  RULE(TorchDeviceGuard)                                                       \
  RULE(UncheckedCall)                                                          \
  RULE(UncheckedLaunch)                                                        \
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
  RULE(NonAssociativeOperator)                                                 \
  RULE(OverlappingRanges)                                                      \
  RULE(ProxyInVarargs)                                                         \
  RULE(RawPointerToAlgorithm)                                                  \
  RULE(StaticDeviceVector)                                                     \
  RULE(WriteToComputedIterator)

namespace clang::cudatidy {

#define DECLARE(Name) extern const Rule Name;
CUDA_TIDY_RULES(DECLARE)

ArrayRef<const Rule *> allRules() {
#define ADDRESS(Name) &(Name),
  static const Rule *const Rules[] = {CUDA_TIDY_RULES(ADDRESS)};
  return Rules;
}

} // namespace clang::cudatidy
