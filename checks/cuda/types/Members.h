// One table of what the members of a vector do. The free functions of the same
// names, such as std::begin, do the same.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace clang::cudatidy {

enum class MemberUse : uint8_t {
  Unknown,

  Size,
  Empty,
  /// Any other question that changes nothing.
  Query,

  Data,
  Begin,
  End,
  ReverseBegin,
  ReverseEnd,
  Front,
  Back,
  At,

  Resize,
  Reserve,
  Append,
  RemoveLast,
  Insert,
  Erase,
  Assign,
  Clear,
  Shrink,
  Swap,
};

MemberUse memberUseOf(llvm::StringRef Name);

/// Whether it yields a pointer, an iterator or an element.
inline bool reachesElements(MemberUse Use) {
  return Use >= MemberUse::Data && Use <= MemberUse::At;
}

/// Whether it is known, and leaves the vector as it is.
inline bool isQuery(MemberUse Use) {
  return Use >= MemberUse::Size && Use <= MemberUse::At;
}

/// Whether it may change the size, or move the elements.
inline bool changesStorage(MemberUse Use) { return Use >= MemberUse::Resize; }

} // namespace clang::cudatidy
