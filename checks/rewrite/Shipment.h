// A container object that was "sent to the device": cudaMalloc into a pointer
// to the container's type, then cudaMemcpy of the object itself.

#pragma once

#include "checks/cuda/RuntimeApi.h"
#include "checks/rewrite/Parts.h"

namespace clang::cudatidy {

/// The object, array or vector that a pointer expression is written to point
/// at: `x` in `&x`, `&x[0]` and `x.data()`. Null if it shows none.
const Expr *objectBehind(const Expr *Pointer);

class Shipment {
public:
  /// Recognises a local pointer that receives such an allocation.
  static std::optional<Shipment> of(Unit &TU, const Expr *Pointer);

  bool isLaunched() const { return !Launches.empty(); }
  /// The one host object that is copied to or from the pointer, or null.
  const Expr *object() const { return Object; }

  /// Makes the pointer, the allocation and the copies those of the elements.
  void shipElements(Editor &Edits) const;
  /// Removes them all, for an object whose elements are on the device already.
  void cancel(Editor &Edits) const;

private:
  void declineStrayUses(Editor &Edits) const;

  const VarDecl *Variable = nullptr;
  const Expr *Object = nullptr;
  SmallVector<const ApiCall *> Sites;
  SmallVector<const Launch *> Launches;
};

/// The `sizeof` of a container in a byte count, also behind a variable or a
/// helper.
const UnaryExprOrTypeTraitExpr *containerSizeIn(const Expr *Bytes, Unit &TU);

/// Turns that `sizeof` into the size of the elements of Vector.
void countElementBytes(Editor &Edits, const UnaryExprOrTypeTraitExpr *SizeOf,
                       const Expr *Vector, const Expr *Site);

/// Declines if a vector was declared empty and nothing sizes it before Site.
void declineIfEmpty(Editor &Edits, const Expr *Vector, const Expr *Site);

} // namespace clang::cudatidy
