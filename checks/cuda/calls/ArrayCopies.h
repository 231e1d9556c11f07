// Copies to and from a cudaArray, which is always on the device.

#pragma once

#include "checks/cuda/calls/RuntimeApi.h"

namespace clang::cudatidy {

/// A copy whose kind puts its array on the host.
struct MisplacedArray {
  /// The call, or the variable that describes a 3D copy.
  const Expr *Copy;
  const Expr *Array;
  const Expr *Kind;
  bool IsSource;
};

std::vector<MisplacedArray> misplacedArrays(Unit &TU);

} // namespace clang::cudatidy
