// What the preprocessor meets in the user's files.

#pragma once

#include "tool/driver/parse/Compiler.h"

namespace clang::cudatidy {

struct Intake {
  /// Has Instance read its file as nvcc would, and log it here. Call it before
  /// the main file is read.
  void start(CompilerInstance &Instance, const Command &Build, Compiler &Clang);

  /// The user's files, each time that one is entered.
  std::vector<FileID> Files;
  /// Their conditionals on __CUDA_ARCH__.
  std::vector<SourceRange> SideTests;
  /// The headers and the features that they lack.
  std::vector<Note> Missing;
  bool HasCuda = false;
};

/// Headers that were parsed beforehand, for one parse to start from.
class Preloaded {
public:
  virtual ~Preloaded() = default;
  /// Has Clang start from them.
  virtual void supply(Compiler &Clang) const = 0;
  /// Called before the main file is read.
  virtual void watch(Preprocessor &PP) = 0;
  /// Called at its end. Adds the user's files among them to Read and their
  /// declarations to the AST's scope, and returns whether the file would have
  /// meant the same without them.
  virtual bool finish(CompilerInstance &Instance, Intake &Read) = 0;
};

} // namespace clang::cudatidy
