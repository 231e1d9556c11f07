// What the types of Thrust and the standard library are, by declaration.

#pragma once

#include "checks/core/UserCode.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::cudatidy {

/// Whether a declaration is Thrust's, under any wrapping or ABI namespace.
bool isInThrust(const Decl *Declaration);
bool isInCub(const Decl *Declaration);
bool isInTorch(const Decl *Declaration);
bool isInCudaStd(const Decl *Declaration);
/// Whether it is in `std` or a namespace that implements it. Not `cuda::std`.
bool isInStd(const Decl *Declaration);

/// A library class that keeps its elements on a heap that it manages.
struct Container {
  enum class Memory : uint8_t { Host, Pinned, Managed, Device, Unknown };

  Memory Elements = Memory::Unknown;
  /// Whether the elements lie in one array, behind data().
  bool IsVector = false;
  bool IsThrust = false;
  QualType Element;
  /// Such as "thrust::device_vector".
  std::string Name;

  bool onDevice() const { return Elements == Memory::Device; }
  bool reachableFromDevice() const {
    return onDevice() || Elements == Memory::Managed;
  }
};

/// The container that a type is, refers to or derives from.
std::optional<Container> containerOf(QualType Type);

/// The same for what a pointer or array type leads to, at any depth.
std::optional<Container> containerBehind(QualType Type);

/// Whether a class turns into another type by itself, as a user's class that
/// derives from a container may do to stand for its elements.
bool hasConversion(QualType Type);

/// The members that lead to each container in a class, outermost first.
/// With ThroughPointers, pointers and references are followed too.
using MemberPath = SmallVector<const FieldDecl *, 2>;
SmallVector<MemberPath> containerMembers(QualType Type,
                                         bool ThroughPointers = false);

/// The members on a path, joined by dots.
std::string spell(const MemberPath &Path);

/// The instance of a Thrust or standard class template that a type is.
const ClassTemplateSpecializationDecl *thrustInstance(QualType Type,
                                                      StringRef Name);
const ClassTemplateSpecializationDecl *stdInstance(QualType Type,
                                                   StringRef Name);
/// The template argument at Index, or a null type if that is no type.
QualType typeArgument(const ClassTemplateSpecializationDecl *Instance,
                      unsigned Index);

/// Whether a type is a Thrust class that belongs to the CUDA system: a policy,
/// or an iterator or pointer into device memory.
bool isOfCudaSystem(QualType Type);

bool isStreamType(QualType Type);

/// Whether it is one thread's generator of cuRAND.
bool isRandomState(QualType Type);

} // namespace clang::cudatidy
