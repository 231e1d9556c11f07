// A container object that was "sent to the device": cudaMalloc into a pointer
// to the container's type, then cudaMemcpy of the object itself.

#pragma once

#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/rewrite/containers/Parts.h"

namespace clang::cudatidy {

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

} // namespace clang::cudatidy
