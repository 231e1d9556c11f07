// Splits a path at a condition, and tells each side what holds there.

#pragma once

#include "checks/analysis/memory/interpreter/Frame.h"

namespace clang::cudatidy {

class Branches : InterpreterPart {
public:
  using InterpreterPart::InterpreterPart;

  /// Goes on where Test holds, and returns the state where it does not.
  State branch(const Expr *Test);
  /// Joins what two arms yield, one for each outcome of Test.
  Value choose(const Expr *Test, llvm::function_ref<Value(bool)> Arm);
  void addGuard(State &Path, bool IsFlag, bool IsOnPath = false);

private:
  State branchOnComparison(BinaryOperatorKind Operator, const Expr *Left,
                           const Expr *Right);
  State branchOnTruth(const Value &Tested, const Expr *Node, bool IsFlag);
};

} // namespace clang::cudatidy
