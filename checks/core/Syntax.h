// The little of C++'s grammar that can be read off raw tokens, for code that
// Clang has dropped.

#pragma once

#include "checks/core/Tokens.h"

namespace clang::cudatidy {

/// The simple statement, or the head of the compound one, around a token.
TokenSpan statementAround(const RawToken *Token);

/// The bracket that opens the innermost pair around a token.
const RawToken *enclosingBracket(const RawToken *Token);

/// The comma-separated items between an opening bracket and its partner.
SmallVector<TokenSpan> itemsIn(const RawToken *Open);

/// Whether a `(` starts arguments or a condition, and not a nested expression.
bool followsName(const RawToken *Open);

/// Whether an operator after this token would be a binary one.
bool endsOperand(const RawToken &Token);

/// An operand with the parentheses that only group it.
TokenSpan withParentheses(TokenSpan Span);

/// Whether an operand is assigned to, incremented or decremented.
bool isChanged(TokenSpan Operand);

bool startsStatement(const RawToken *Token);

/// The last token of the statement that starts at First, or null.
const RawToken *endOfStatement(const RawToken *First);

} // namespace clang::cudatidy
