// The values of expressions, other than calls and the making of objects.

#pragma once

#include "checks/analysis/memory/interpreter/Frame.h"

namespace clang::cudatidy {

class Expressions : InterpreterPart {
public:
  using InterpreterPart::InterpreterPart;

  /// The address of a glvalue or of a temporary object, or else the value.
  Value eval(const Expr *Node);
  /// The same, but loads a scalar.
  Value valueOf(const Expr *Node);
  /// For a kind of expression that is not understood.
  Value evalUnknown(const Expr *Node);

private:
  Value evalName(const DeclRefExpr *Name);
  Value evalMember(const MemberExpr *Member);
  Value evalCeiling(const Expr *Node);
  Value evalCast(const CastExpr *Cast);
  Value evalUnary(const UnaryOperator *Unary);
  Value evalBinary(const BinaryOperator *Binary);
};

} // namespace clang::cudatidy
