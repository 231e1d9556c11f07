// What a kernel's declaration, and calls of cudaFuncSetAttribute, say about the
// launches that it accepts.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// These have the values that they have in cudaFuncAttribute.
enum class KernelAttribute : uint8_t {
  DynamicSharedBytes = 8,
  NonPortableCluster = 14,
};

/// The greatest value that an attribute is given, or zero if it gets none.
/// Unknown if other code gets the kernel's address, here or in another file.
std::optional<int64_t> mostSetTo(KernelAttribute Wanted,
                                 const FunctionDecl *Kernel, Unit &TU);

/// The blocks along each axis in __cluster_dims__.
std::array<std::optional<int64_t>, 3>
declaredClusterOf(const FunctionDecl *Kernel, const Unit &TU);

} // namespace clang::cudatidy
