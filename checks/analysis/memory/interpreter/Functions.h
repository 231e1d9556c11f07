// Calls: follows the user's functions, and hands the others to the models.

#pragma once

#include "checks/analysis/memory/interpreter/Frame.h"

namespace clang::cudatidy {

class Functions : InterpreterPart {
public:
  using InterpreterPart::InterpreterPart;

  /// Place is where a result of class type goes.
  Value call(const Expr *Node, const Value &Place = {});
  SmallVector<Value, 4> argumentsOf(const Call &Site);
  const FunctionDecl *bodyToFollow(const FunctionDecl *Callee,
                                   const Stmt *Site);
  const FunctionDecl *callOperatorOf(QualType Functor, const Stmt *Site);
  Value follow(const FunctionDecl *Callee, const Stmt *Site, const Value &This,
               ArrayRef<Value> Arguments, const Value &Place = {});
  /// Follows a function's body, or else its summary. Nothing with neither.
  std::optional<Value> run(const FunctionDecl *Callee, const Stmt *Site,
                           const Value &This, ArrayRef<Value> Arguments,
                           const Value &Place = {});
  /// Runs the function of the top frame. A missing argument is unknown.
  void enter(ArrayRef<Value> Arguments);

private:
  void bindCaptures(const CXXRecordDecl *Closure);
};

} // namespace clang::cudatidy
