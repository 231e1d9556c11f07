// The directives in the user's files, and the arms of their #ifs. The AST shows
// one configuration; these show where another could differ.

#pragma once

#include "checks/core/Unit.h"
#include <deque>

namespace clang::cudatidy {

bool startsDirective(const RawToken *Token);
/// The whole directive that a token is part of.
TokenSpan directiveAround(const RawToken *Token);

struct Arm {
  /// From its own directive up to the next of its group.
  TokenSpan Tokens;
  const Arm *Outer = nullptr;
  /// The arm before it in its group, whose test failed.
  const Arm *Earlier = nullptr;

  bool holds(const RawToken *Token) const {
    return std::less_equal()(Tokens.First, Token) &&
           std::less_equal()(Token, Tokens.Last);
  }
};

class Conditionals {
public:
  explicit Conditionals(Unit &TU) : TU(TU) {}

  /// The innermost arm around a token, or null. An include guard is none.
  const Arm *around(const RawToken *Token);
  /// Every #define in the user's files.
  ArrayRef<TokenSpan> definitions();

private:
  const std::deque<Arm> &armsIn(FileID File);

  Unit &TU;
  std::map<FileID, std::deque<Arm>> Arms;
  std::optional<std::vector<TokenSpan>> Definitions;
};

} // namespace clang::cudatidy
