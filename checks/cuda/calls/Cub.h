// Calls of CUB's device algorithms, and uses of its collectives.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

/// A device algorithm, which starts with its storage and the size of that. With
/// null storage, it only stores the size that it needs.
struct CubCall : Call {
  /// Such as "DeviceReduce".
  StringRef family() const;
  /// Such as "cub::DeviceReduce::Sum".
  std::string name() const;
  /// As CUB declares it. Those for device memory start with `d_`.
  StringRef parameter(size_t Index) const;
  bool isDevicePointer(size_t Index) const;
  bool isInput(size_t Index) const;
  bool isOutput(size_t Index) const;
  /// The position of the number of elements that an operand has, or -1.
  int lengthOf(size_t Index) const;
};

std::optional<CubCall> cubCallOf(const Call &Site);

/// The making of a BlockReduce, a WarpScan or one of their kin.
struct Collective {
  const CXXConstructExpr *Node;
  const ClassTemplateSpecializationDecl *Class;
  bool IsOfWarp;
  /// The block, or the warp, that it is compiled for.
  std::array<int64_t, 3> Shape;
  /// Null if it keeps its own.
  const Expr *Storage;
};

struct Collectives {
  explicit Collectives(Unit &TU);

  std::vector<Collective> All;
};

} // namespace clang::cudatidy
