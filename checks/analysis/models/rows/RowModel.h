// Carries out the rows of checks/cuda/libraries, and those of the allocators
// that the configuration declares.

#pragma once

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Streams.h"

namespace clang::cudatidy {

class RowModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Made, const Value &Place) override;

private:
  Value apply(const ApiCall &Site, ArrayRef<Value> Arguments);
  Value allocate(const ApiCall &Site, ArrayRef<Value> Arguments);
  void transfer(const ApiCall &Site, ArrayRef<Value> Arguments);
  bool isDoneByHost(const ApiCall &Site, ArrayRef<Value> Arguments) const;
  std::optional<Term> extentOf(const ApiCall &Site, ArrayRef<Value> Arguments,
                               int Operand = -1);
  void release(const ApiCall &Site, ArrayRef<Value> Arguments);
  void reset(const ApiCall &Site);

  Streams Order{Mem};
  bool HasAllocated = false;
  bool UsesSeveralDevices = false;
};

inline Value valueFor(Role Wanted, const ApiCall &Site,
                      ArrayRef<Value> Arguments) {
  const auto Index = static_cast<size_t>(Site.Api->position(Wanted));
  return Index < Arguments.size() ? Arguments[Index] : Value();
}

} // namespace clang::cudatidy
