// nvcc reads a file once for the host and once for the device, and code that
// tests __CUDA_ARCH__ has a body for each. A parse has only one of them.

#pragma once

#include "checks/core/Conditionals.h"

namespace clang::cudatidy {

enum class Side : uint8_t { Host, Device, Unknown };

class Sides {
public:
  explicit Sides(Unit &TU);

  /// Whether what was parsed of a function is what runs on that side.
  bool isParsedFor(Side Runs, const FunctionDecl *Function);

private:
  bool testsSide(TokenSpan Span) const;
  bool isUnderTest(const RawToken *Token) const;
  bool differs(const NamedDecl *Declaration);

  Unit &TU;
  /// The macros whose meaning depends on the side.
  llvm::StringSet<> Macros;
  llvm::DenseMap<SourceLocation, bool> Verdicts;
};

} // namespace clang::cudatidy
