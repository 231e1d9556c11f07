// The formats of the floating numbers that NVIDIA's libraries compute with.

#pragma once

#include "checks/core/UserCode.h"

namespace clang::cudatidy {

struct NumberFormat {
  /// Of a real number, or of one half of a complex one, such as "float".
  StringRef Name;
  /// Of the whole element.
  int64_t Bytes;
};

/// What a value of cudaDataType stands for, if that is floating.
std::optional<NumberFormat> formatOfDataType(int64_t Code);

/// The name of the format that a type holds, or the empty string.
StringRef formatNameOf(QualType Type);

} // namespace clang::cudatidy
