// Carries out the rows of checks/cuda/libraries, and those of the allocators
// that the configuration declares.

#pragma once

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/rows/Footprints.h"
#include "checks/analysis/models/shared/Streams.h"

namespace clang::cudatidy {

class RowModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Made, const Value &Place) override;

private:
  Value apply(const ApiCall &Site, ArrayRef<Value> Arguments);

  // Allocations.cpp
  Value allocate(const ApiCall &Site, ArrayRef<Value> Arguments);
  void release(const ApiCall &Site, ArrayRef<Value> Arguments);
  void reset(const ApiCall &Site);

  // Contexts.cpp
  /// Returns the call's status.
  Value create(const ApiCall &Site, ArrayRef<Value> Arguments);
  void plan(const Value &Context, const ApiCall &Site,
            ArrayRef<Value> Arguments);
  void end(const ApiCall &Site, ArrayRef<Value> Arguments);

  // Transfers.cpp
  void transfer(const ApiCall &Site, ArrayRef<Value> Arguments);
  std::optional<Value> streamOf(const ApiCall &Site, ArrayRef<Value> Arguments);
  bool isDoneByHost(const ApiCall &Site, ArrayRef<Footprint> Operands) const;
  void moveCells(const ApiCall &Site, ArrayRef<Value> Arguments,
                 ArrayRef<Footprint> Operands);

  Streams Order{Mem};
  bool HasAllocated = false;
  bool UsesSeveralDevices = false;
  /// The end of a capture yields a graph that was there before.
  bool CapturesIntoGraph = false;
};

} // namespace clang::cudatidy
