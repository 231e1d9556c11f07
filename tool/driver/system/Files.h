// Reads and writes whole files, within the limits on their size.

#pragma once

#include "checks/core/Utf8.h"
#include "clang/Basic/LLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace clang::cudatidy {

/// The most bytes in a source, a header, a configuration or a response file.
constexpr uint64_t LargestText = 64U << 20U;
/// The same for a compilation database or a baseline.
constexpr uint64_t LargestList = 512U << 20U;

/// An error if a file is too large to read.
llvm::Error checkSize(uint64_t Size, uint64_t Largest = LargestText);

/// The bytes of a source file, or none if it cannot be read. Parsing it will
/// say why.
std::string peekAt(const Twine &Path);

/// The text of a file, without a byte order mark.
Expected<std::string> readText(const Twine &Path,
                               uint64_t Largest = LargestText);

/// An error if JSON or YAML is nested so deeply as to overflow LLVM's parsers.
llvm::Error checkNesting(StringRef Text);

Expected<llvm::json::Value> parseJson(StringRef Text);

/// Writes a file atomically. A full disk is an error, and not a crash.
llvm::Error writeFile(StringRef Path, const Twine &Text);

} // namespace clang::cudatidy
