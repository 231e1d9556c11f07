// Packs values that hold terms, together with the atoms of those terms.

#pragma once

#include "checks/analysis/symbolic/Atoms.h"
#include "checks/core/Archive.h"

namespace clang::cudatidy {

CUDA_TIDY_FIELDS(Interval, Low, High)
CUDA_TIDY_FIELDS(Width, Bits, IsSigned)
CUDA_TIDY_FIELDS(Operation, Is, Left, Right)

class TermPacker : public BasicPacker<TermPacker> {
public:
  explicit TermPacker(const Atoms &Terms);

  using BasicPacker::operator();
  void operator()(const Atom *Which) { put(Which->Id); }
  void operator()(const Term &Number);
};

class TermUnpacker : public BasicUnpacker<TermUnpacker> {
public:
  /// Makes the atoms again, with the Ids that they had. Terms may have the
  /// first of them already.
  TermUnpacker(llvm::StringRef Bytes, Atoms &Terms);

  using BasicUnpacker::operator();
  void operator()(BinaryOperatorKind &Operator);
  void operator()(const Atom *&Which);
  void operator()(Term &Number);

private:
  Atoms &Terms;
};

} // namespace clang::cudatidy
