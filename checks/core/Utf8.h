// JSON holds only UTF-8, and the user's files may be in any encoding.

#pragma once

#include "llvm/Support/JSON.h"

namespace clang::cudatidy {

inline std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace clang::cudatidy
