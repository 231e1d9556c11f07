// Control flow: blocks, branches, loops and jumps.

#pragma once

#include "checks/analysis/memory/interpreter/Frame.h"

namespace clang::cudatidy {

class Statements : InterpreterPart {
public:
  using InterpreterPart::InterpreterPart;

  void run(const Stmt *Node);
  /// Ends the current path by joining it into another state.
  void flowInto(State &Target);

private:
  void runScoped(const Stmt *End, llvm::function_ref<void()> Body);
  void runIf(const IfStmt *If);
  void runLoop(const Stmt *Body, const Expr *Test, const Expr *Advance,
               const Stmt *EachPass = nullptr, bool TestsFirst = true);
  void runSwitch(const SwitchStmt *Switch);
  void runCase(const SwitchCase *Case);
  void runLabel(const LabelStmt *Label);
  void runJump(const Stmt *Node);
  void runReturn(const ReturnStmt *Return);

  /// How many objects the returns of the root have ended so far.
  size_t EndedByReturns = 0;
};

} // namespace clang::cudatidy
