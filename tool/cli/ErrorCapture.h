// Holds back what is written to standard error. LLVM's option and YAML parsers
// print there directly, and a usage error should be one line of our own.

#pragma once

#include <string>

namespace clang::cudatidy {

class ErrorCapture {
public:
  ErrorCapture();
  ErrorCapture(const ErrorCapture &) = delete;
  ErrorCapture &operator=(const ErrorCapture &) = delete;
  ~ErrorCapture();

  /// The start of what has been written so far.
  std::string text() const;

private:
  int Original;
  int Held;
};

} // namespace clang::cudatidy
