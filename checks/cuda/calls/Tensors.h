// PyTorch's tensors, as far as the text of the code shows them.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

/// Whether a type is, or refers to, one of PyTorch's classes with some names.
bool isTorchClass(QualType Type, std::initializer_list<StringRef> Names);

inline bool isTensor(QualType Type) {
  return isTorchClass(Type, {"Tensor", "TensorBase"});
}

/// Whether it calls a member function of a tensor.
bool isTensorMethod(const Call &Site);
/// Whether it is `data_ptr` or one of its kin.
bool yieldsData(const Call &Site);

/// The function whose body holds a node, past the lambdas in between.
const FunctionDecl *namedFunctionAround(const Stmt *Node, const Unit &TU);
/// Whether code outside the unit's own calls may be what runs a function.
bool isEntryPoint(const FunctionDecl *Function, Unit &TU);

class Contiguity {
public:
  explicit Contiguity(Unit &TU) : TU(TU) {}

  /// Whether a tensor comes from outside or is a strided view, and the unit
  /// neither tests its layout nor reads its strides.
  bool mayBeStrided(const Expr *Tensor);

private:
  bool mayBeStrided(const VarDecl *Variable);
  bool isAttendedTo(const VarDecl *Variable);
  bool attends(const Expr *Use);

  Unit &TU;
  llvm::DenseMap<const VarDecl *, bool> Strided;
  llvm::DenseMap<const VarDecl *, bool> Attended;
};

} // namespace clang::cudatidy
