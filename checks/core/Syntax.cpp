#include "checks/core/Syntax.h"

namespace clang::cudatidy {

TokenSpan statementAround(const RawToken *Token) {
  auto Bounds = [](const RawToken &Each) {
    return Each.isPadding() || Each.isAnyOf({";", "{", "}"});
  };
  TokenSpan Span{Token, Token};
  while (!Bounds(Span.First[-1]))
    --Span.First;
  while (!Bounds(Span.Last[1]))
    ++Span.Last;
  return Span;
}

const RawToken *enclosingBracket(const RawToken *Token) {
  return Token->Opener && Token->Opener->Partner ? Token->Opener : nullptr;
}

SmallVector<TokenSpan> itemsIn(const RawToken *Open) {
  SmallVector<TokenSpan> Items;
  const RawToken *Start = Open + 1;
  for (const RawToken *Each = Start; Open->Partner && Each <= Open->Partner;
       ++Each) {
    if (Each == Open->Partner || Each->is(",")) {
      if (Each > Start)
        Items.push_back({Start, Each - 1});
      Start = Each + 1;
    } else if (Each->opens() && Each->Partner) {
      Each = Each->Partner;
    }
  }
  return Items;
}

bool followsName(const RawToken *Open) {
  return (Open[-1].isWord() && !Open[-1].isAnyOf({"return", "else"})) ||
         Open[-1].isAnyOf({">", ">>>", "]"});
}

bool endsOperand(const RawToken &Token) {
  return (Token.isWord() && !Token.isAnyOf({"return", "else"})) ||
         Token.isAnyOf({")", "]"}) || Token.Kind == tok::numeric_constant;
}

/// Whether a token closes the head of a branch or a loop.
static bool endsHead(const RawToken &Token) {
  return Token.is(")") && Token.Partner &&
         Token.Partner[-1].isAnyOf({"if", "for", "while"});
}

/// Whether a `(` starts an argument list, and not a nested expression.
static bool startsArguments(const RawToken *Open) {
  return followsName(Open) || (Open[-1].is(")") && !endsHead(Open[-1]));
}

TokenSpan withParentheses(TokenSpan Span) {
  while (Span.First[-1].Partner == Span.Last + 1 && Span.First[-1].is("(") &&
         !startsArguments(Span.First - 1))
    Span = {Span.First - 1, Span.Last + 1};
  return Span;
}

bool isChanged(TokenSpan Operand) {
  return Operand.First[-1].isAnyOf({"++", "--"}) ||
         Operand.Last[1].isAnyOf({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
                                  "^=", "<<=", ">>=", "++", "--"});
}

bool startsStatement(const RawToken *Token) {
  const RawToken *Open = enclosingBracket(Token);
  return Open && Open->is("{") &&
         (Token[-1].isAnyOf({";", "{", "}", "else"}) || endsHead(Token[-1]));
}

const RawToken *endOfStatement(const RawToken *First) {
  if (First->is("{"))
    return First->Partner;
  if (First->InDirective || First->isAnyOf({"do", "try"}))
    return nullptr;
  if (First->isAnyOf({"if", "for", "while", "switch"})) {
    const RawToken *Close = First[First[1].is("constexpr") ? 2 : 1].Partner;
    const RawToken *Last = Close ? endOfStatement(Close + 1) : nullptr;
    return Last && First->is("if") && Last[1].is("else")
               ? endOfStatement(Last + 2)
               : Last;
  }
  // A brace here may be the block of a loop that a macro writes.
  const RawToken *Last = First;
  while (!Last->isAnyOf({";", "{", "}"}) && !Last->isPadding())
    Last = std::max(Last + 1, Last->Partner);
  return Last->is(";") ? Last : nullptr;
}

} // namespace clang::cudatidy
