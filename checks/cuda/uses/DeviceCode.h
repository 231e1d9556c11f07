// Which of the user's functions run on the GPU, and which objects they get.

#pragma once

#include "checks/core/Check.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

/// An object that the host hands to a kernel or to an algorithm on the device.
struct Handover {
  const Expr *Value;
  /// The launch or the call.
  const Expr *Site;
  /// The kernel's name in quotes, or the algorithm's.
  std::string Receiver;
};

/// A set of function definitions, as written, closed under calls.
class CallTree {
public:
  explicit CallTree(Unit &TU) : TU(TU) {}
  CallTree(Unit &TU, const FunctionDecl *Root) : TU(TU) { add(Root); }

  void add(const FunctionDecl *Root);
  /// Adds the call operators of a function object.
  void addCallOperators(QualType Functor);

  ArrayRef<const FunctionDecl *> functions() const {
    return Written.getArrayRef();
  }
  /// The tokens that name a variable or member in these functions, including
  /// those in statements that did not compile.
  SmallVector<const RawToken *> mentions(const ValueDecl *Target) const;
  /// The containers in a type that these functions use. One that only rides
  /// along does no harm.
  SmallVector<MemberPath> usedContainers(QualType Type,
                                         bool ThroughPointers) const;
  /// Takes the blame for errors in statements that use a container here.
  void explainContainerErrors(Report &Entry) const;

private:
  Unit &TU;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Visited;
  llvm::SmallSetVector<const FunctionDecl *, 8> Written;
};

struct DeviceCode {
  explicit DeviceCode(Unit &TU);

  /// The function objects given to algorithms that run on the device.
  std::vector<Handover> Functors;
  CallTree Everything;

  /// Those of Functors that are objects of one class.
  ArrayRef<const Handover *> handoversOf(const CXXRecordDecl *Class) {
    return ByClass[Class];
  }

private:
  std::map<const CXXRecordDecl *, SmallVector<const Handover *, 1>> ByClass;
};

} // namespace clang::cudatidy
