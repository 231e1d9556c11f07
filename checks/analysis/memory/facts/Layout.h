// How the analysis sees types: their sizes, and which classes it takes for
// plain pointers.

#pragma once

#include "checks/analysis/symbolic/Integers.h"
#include "clang/AST/ASTContext.h"

namespace clang::cudatidy {

/// Nothing for a type that is incomplete, invalid or of variable size.
std::optional<int64_t> sizeOf(QualType Type, const ASTContext &AST);
std::optional<int64_t> offsetOf(const FieldDecl *Field);
std::optional<int64_t> offsetOf(const CXXBaseSpecifier &Base,
                                const CXXRecordDecl *Derived);

/// The member of a library's struct, or null.
const FieldDecl *fieldNamed(QualType Type, StringRef Name);

/// A number or a pointer inside an object.
struct Leaf {
  int64_t Offset;
  QualType Type;
  /// Such as `.size.x`.
  std::string Path;
};

struct Leaves {
  SmallVector<Leaf, 4> All;
  /// Long arrays, unions and the end of a large struct are left out.
  bool AreAll = true;
};

Leaves leavesOf(QualType Type, const ASTContext &AST);

/// For an integer or an enumeration.
Width widthOf(QualType Type, const ASTContext &AST);

/// Whether a type is an integer of 32 bits, and a number is too large for it.
bool overflows32Bits(int64_t Number, QualType Type, const ASTContext &AST);

/// A library class that is no more than a pointer: a contiguous iterator, a
/// smart pointer, a span, or Thrust's pointer or reference.
bool isHandle(QualType Type);
/// A handle that stands for the element itself, such as a device_reference.
bool isProxy(QualType Type);
/// A handle that only ever points to device memory.
bool isDeviceHandle(QualType Type);
/// A library's struct that shows memory which it does not own: a span or an
/// mdspan of `cuda::std`, or an accessor of a tensor.
struct View {
  /// Where a span keeps its size, if its type does not fix that.
  static constexpr int64_t SizeOffset = sizeof(void *);

  QualType Element;
  /// Where it keeps its pointer.
  int64_t Offset = 0;
  bool IsSpan = false;
  std::optional<int64_t> Extent;
};

std::optional<View> viewOf(QualType Type);

/// An integer that stands for something which a library has made.
bool isNumberedHandle(QualType Type);
/// The integer in which the driver API takes a pointer.
bool isDeviceAddress(QualType Type);
/// A type whose values are numbers or pointers to the analysis.
bool isScalar(QualType Type);
/// What a pointer, array or handle points to. Otherwise a null type.
QualType pointeeOf(QualType Type);

} // namespace clang::cudatidy
