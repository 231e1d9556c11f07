// The statement that holds a piece of code, as a place for new lines.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

struct Statement {
  /// Empty if there is none, as in the head of a loop.
  TokenSpan Tokens;
  const Stmt *Node = nullptr;
  bool HasBlock = true;

  static Statement around(const Stmt *Inner, Unit &TU);

  /// Its first token, or that of the pragmas that apply to it.
  const RawToken *head() const;
  /// The start of that, or of the comment above it.
  SourceLocation start(const Unit &TU) const;
  /// Why a line before or after it would not run when it should for Inner.
  /// Empty if it would.
  StringRef obstacle(const Stmt *Inner, Timing Needed, bool IsBefore,
                     Unit &TU) const;
};

} // namespace clang::cudatidy
