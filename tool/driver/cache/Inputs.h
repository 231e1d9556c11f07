// Whether what a parse saw of the file system is still so.

#pragma once

#include "tool/driver/parse/InputRecorder.h"

namespace clang::cudatidy {

/// Compares inputs with the disk, looking at each path once.
class InputChecker {
public:
  bool holds(ArrayRef<Input> Inputs);

private:
  bool holds(const Input &Seen);

  /// The stamp of each path, which is zero if it does not exist.
  llvm::StringMap<uint64_t> Stamps;
  std::map<std::pair<std::string, Input::Kind>, uint64_t> Hashes;
};

} // namespace clang::cudatidy
