// One view of an operand, whether Clang parsed it, kept it in a RecoveryExpr,
// or dropped it so that only its tokens are left.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

struct TypedOperand {
  /// Empty for a parsed one that has no tokens of its own.
  TokenSpan Tokens;
  QualType Type;
  const FunctionDecl *Function;
  /// Null if it was dropped.
  const Expr *Node = nullptr;

  /// A parsed operand, with its type before any implicit conversion.
  static TypedOperand of(const Expr *Node, Unit &TU);

  SourceRange range() const {
    return Node ? Node->IgnoreImplicit()->getSourceRange() : Tokens.range();
  }
  /// In quotes, for a message.
  std::string quote(const Unit &TU) const;
  /// Whether it is only the start of a longer operand, as `a` is in `a.b`.
  bool isContinued() const;
};

/// The value that initializes something, whether or not it fits.
const Expr *givenValue(const Expr *Initializer);

/// An overloaded or a rejected binary operator.
struct BinaryOperation {
  StringRef Spelling;
  const Expr *Left;
  const Expr *Right;
};

std::optional<BinaryOperation> binaryOperationOf(const Expr *Node, Unit &TU);

} // namespace clang::cudatidy
