// The ways in which containers reach code that runs on the GPU.

#pragma once

#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/uses/DeviceCode.h"

namespace clang::cudatidy {

/// A container that device code is given, or finds.
struct ContainerUse {
  /// The parameter, variable or member that is the container or leads to it.
  /// Null for a function object.
  const ValueDecl *Holder;
  Container Kind;
  /// The members that lead from Holder to the container, if any.
  MemberPath Path;
  /// The device code, which several uses may have in common.
  std::shared_ptr<const CallTree> Code;
  /// Where the use shows.
  SourceLocation Loc;
};

/// Each container is listed under the first of these ways that fits it.
class ContainerUses {
public:
  explicit ContainerUses(Unit &TU);

  struct Parameter {
    const FunctionDecl *Kernel;
    unsigned Index;
    /// Empty for a struct whose containers this unit does not see used.
    std::optional<ContainerUse> Use;
  };

  std::vector<Parameter> Parameters;
  std::vector<std::pair<const Handover *, ContainerUse>> Functors;
  std::vector<std::pair<const LambdaExpr *, std::vector<ContainerUse>>> Lambdas;
  /// Those that device code makes for itself, or finds in a global.
  std::vector<ContainerUse> Variables;
  /// Those that a `__device__` method uses, however its object gets there.
  std::vector<ContainerUse> Members;

private:
  using Tree = std::shared_ptr<const CallTree>;

  std::optional<ContainerUse> useOf(const ValueDecl *Holder, QualType Type,
                                    const Tree &Code, SourceLocation Loc);
  void readParameter(const FunctionDecl *Kernel, unsigned Index);
  void readFunctor(const Handover &Passed);
  void readLambda(const LambdaExpr *Lambda);
  void readVariable(const VarDecl *Variable);
  void readMember(const FieldDecl *Member);

  Unit &TU;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> HandedOver;
  /// Where the members are declared that some use already covers.
  llvm::DenseSet<SourceLocation> Covered;
  /// All the code that runs only on the GPU, once a global has asked for it.
  std::shared_ptr<CallTree> DeviceOnly;
};

} // namespace clang::cudatidy
