// Where a declaration is named among the raw tokens, which also hold the code
// that never reached the AST.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// The tokens of a function's body. Empty if a macro wrote it.
TokenSpan bodyTokens(Unit &TU, const FunctionDecl *Function);

/// The tokens in Span that are the identifier or keyword Word, in order.
ArrayRef<const RawToken *> spelled(Unit &TU, StringRef Word, TokenSpan Span);

/// Whether a token is the name of Target, or of its like in another instance
/// of a template. A token that never reached the AST is judged by its spelling.
bool names(const Unit &TU, const RawToken &Token, const NamedDecl *Target);

/// The tokens in Span that are, or may be, the name of Target.
SmallVector<const RawToken *> mentionsIn(Unit &TU, const NamedDecl *Target,
                                         TokenSpan Span);

/// Every token in the user's files that is, or may be, the name of Target.
SmallVector<const RawToken *> allMentions(Unit &TU, const NamedDecl *Target);

} // namespace clang::cudatidy
