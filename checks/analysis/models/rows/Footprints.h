// The pieces of memory that a call of a row works on, with their extents.

#pragma once

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

struct Footprint {
  const Expr *Argument;
  Value Pointer;
  /// From its start to the end of its last element.
  std::optional<Term> Bytes;
  bool Reads = false;
  bool Writes = false;
  /// Whether it leaves no gaps.
  bool IsDense = true;
  Side Expected = Side::Unknown;
};

/// What the analysis keeps behind the handle of a library, by offset.
enum class ContextCell : uint8_t {
  Stream,
  /// Zero for the host.
  Side,
  /// The elements of a transform, and those of the spectrum of a real one.
  Points,
  HalfPoints,
};

inline Value cellOf(const Value &Context, ContextCell Which) {
  return Context.plus(llvm::to_underlying(Which));
}

inline Value valueFor(Role Wanted, const ApiCall &Site,
                      ArrayRef<Value> Arguments) {
  const auto Index = static_cast<size_t>(Site.Api->position(Wanted));
  return Index < Arguments.size() ? Arguments[Index] : Value();
}

class Footprints : MachineUser {
public:
  Footprints(Machine &Mem, const ApiCall &Site, ArrayRef<Value> Arguments)
      : MachineUser(Mem), Site(Site), Arguments(Arguments) {}

  /// Also notes how far apart the call is told that rows are.
  SmallVector<Footprint> all();
  /// The size that a call states outright, for elements of some type.
  std::optional<Term> statedBytes(QualType Element = {});
  /// The side that the call's Context says.
  Side sideOfContext();

private:
  Value given(Role Wanted) const { return valueFor(Wanted, Site, Arguments); }
  Role roleAt(size_t Index) const;
  std::optional<Term> elementBytes(size_t Index);
  void measure(size_t Index, Footprint &Operand);
  void measureMatrix(const Matrix &Shape, Footprint &Operand);
  void measureTransform(size_t Index, Footprint &Operand);
  std::optional<Term> span(size_t StepAt, size_t LengthAt,
                           const std::optional<Term> &Count);
  void addDescribed(SmallVectorImpl<Footprint> &All);
  void addBatch(SmallVectorImpl<Footprint> &All);

  const ApiCall &Site;
  ArrayRef<Value> Arguments;
};

} // namespace clang::cudatidy
