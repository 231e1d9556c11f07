// A run of one function for its summary: as if called from code of which
// nothing is known.

#pragma once

#include "checks/analysis/memory/interpreter/Interpreter.h"

namespace clang::cudatidy::summary {

class Trial {
public:
  Trial(Unit &TU, const FunctionDecl *Function);

  MemoryFacts Facts;
  Records Kept;
  Holders Held;
  Machine Mem;
  Givens Given;
  Value Result;

private:
  Value give(QualType Type, Provenance From);
  void call(Interpreter &In);
  void launch(Interpreter &In);
  SmallVector<Value> arguments();
};

} // namespace clang::cudatidy::summary
