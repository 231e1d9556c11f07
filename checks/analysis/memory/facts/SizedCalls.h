// The CUDA calls that take a size in bytes, each with the type of the memory
// that it counts, and what can be told by comparing the two.

#pragma once

#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/values/ByteSize.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

struct SizedCall : ByteSize {
  SizedCall(const ApiCall &Site, const Expr *Bytes, const Unit &TU);

  const ApiCall *Site;
  /// Null unless all the typed operands agree on its size.
  QualType Element;
  int64_t ElementSize = 0;
  /// The operand that has that type.
  const Expr *Typed = nullptr;
  /// The value of SizeOf, or 0.
  int64_t MeasuredSize = 0;

  /// Whether the size could be a number of elements and no more.
  bool lacksUnit() const;
  /// Whether it is a vector's size(), or a 2D call's pitch is it times a size.
  bool isElementCount(const Unit &TU) const;
  bool measuresPointerToElement() const;
  /// Whether SizeOf is that of a pointer or a smaller type, to some harm.
  bool hasWrongSizeOf() const;
  /// Takes the numbers in an array of arrays for its elements.
  void countInnermostElements(const ASTContext &AST);
};

class SizedCalls {
public:
  explicit SizedCalls(Unit &TU);

  auto all() const { return llvm::make_second_range(ByNode); }
  const SizedCall *find(const Expr *Node) const;
  /// The calls that have one `sizeof`, as by way of a variable.
  ArrayRef<const SizedCall *> sharing(const Expr *SizeOf) {
    return BySizeOf[SizeOf];
  }
  /// The local variable that is a call's size, if it serves for nothing but the
  /// sizes of several calls on such elements.
  const VarDecl *variableForSizes(const SizedCall &Given, const Unit &TU) const;

private:
  llvm::MapVector<const Expr *, SizedCall> ByNode;
  std::map<const Expr *, SmallVector<const SizedCall *, 1>> BySizeOf;
};

/// The earlier allocation that stores its result through an operand which a
/// call takes for device memory, as in `cudaMalloc(out, n); cudaMemset(out, 0,
/// n)`.
const ApiCall *allocationThrough(const ApiCall &Site, Role Operand, Unit &TU);

} // namespace clang::cudatidy
