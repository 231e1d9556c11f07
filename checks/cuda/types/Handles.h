// The types through which code reaches an element: raw pointers, Thrust's
// pointers and iterators, and the proxies that those two yield.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

struct Handle {
  /// Each form wraps the one before it.
  enum class Form : uint8_t { Raw, DevicePtr, Iterator };

  Form Is;
  QualType Element;

  bool isRaw() const { return Is == Form::Raw; }
  /// Such as "a raw pointer".
  StringRef description() const;
};

/// Reads a raw pointer, a device_ptr or an iterator of a device_vector.
std::optional<Handle> handleOf(QualType Type);

/// The element that a device_reference stands for. Null for any other type.
QualType proxiedElement(QualType Type);

/// Whether a type is the device vector Vector, a pointer to one, or an
/// iterator, device_ptr or proxy for its elements.
bool leadsInto(QualType Type, QualType Vector);

/// The value_type of any iterator, or a null type.
QualType valueTypeOf(QualType Iterator);

/// The members of a class, or of its nearest base, that have a name.
SmallVector<const NamedDecl *, 2> membersNamed(QualType Class,
                                               DeclarationName Name);

/// Whether an element is assigned to, incremented or decremented right here.
bool isWrittenTo(const Expr *Element, const Unit &TU);

} // namespace clang::cudatidy
