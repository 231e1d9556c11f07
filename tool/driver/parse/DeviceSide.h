// The second parse of a file that tests __CUDA_ARCH__, which sees the branches
// that the host side skips.
//
// Host code means little on this side, and Clang knows the toolkit's device
// side less well than nvcc, so only part of what it says is kept.

#pragma once

#include "tool/driver/parse/CompileErrors.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

class DeviceSide : public PPCallbacks {
public:
  explicit DeviceSide(const Preprocessor &PP) : PP(PP) {}

  /// Drops the findings in host functions that this side reads differently,
  /// unless they are in a conditional on __CUDA_ARCH__. Call it at the end of
  /// the file.
  void sift(std::vector<Finding> &Findings, ASTContext &AST) const;
  /// Drops all errors, unless the first is one that nvcc would give too.
  static void sift(std::vector<CompileError> &Errors);

private:
  void Endif(SourceLocation Loc, SourceLocation IfLoc) override;

  const Preprocessor &PP;
  std::vector<SourceRange> Conditionals;
};

} // namespace clang::cudatidy
