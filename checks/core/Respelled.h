// A file that Clang reads in another spelling, of equal length. What a fix or
// a message copies from it must still be what the user wrote.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace clang::cudatidy {

/// A buffer that holds Text, and remembers what it stands for.
std::unique_ptr<llvm::MemoryBuffer>
respelledBuffer(StringRef Name, StringRef Saved, std::string Text);

/// The user's own bytes for a part of any source buffer.
StringRef asSaved(StringRef Part);

} // namespace clang::cudatidy
