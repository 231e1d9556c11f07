// A file as raw tokens, before preprocessing.
//
// The AST misses inactive #if branches and the statements that Clang drops
// after an error. Fixes that must account for every use look here instead.

#pragma once

#include "checks/core/Respelled.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TokenKinds.h"

namespace clang::cudatidy {

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// Tokens lie in one array, padded at both ends with empty ones, so that a few
/// neighbours can always be read as Token[-1] or Token[3].
struct RawToken {
  StringRef Text;
  SourceLocation Loc;
  tok::TokenKind Kind = tok::eof;
  /// The other half of a pair of round, square or curly brackets.
  const RawToken *Partner = nullptr;
  bool InDirective = false;
  /// The innermost bracket that is open before it.
  const RawToken *Opener = nullptr;

  bool is(StringRef Spelling) const { return Text == Spelling; }
  bool isAnyOf(std::initializer_list<StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Text);
  }
  bool opens() const { return isAnyOf({"(", "[", "{"}); }
  bool closes() const { return isAnyOf({")", "]", "}"}); }
  /// An identifier or a keyword.
  bool isWord() const { return Kind == tok::raw_identifier; }
  bool isPadding() const { return Kind == tok::eof; }
  /// Whether it comes after '.', '->' or '::', and so names no variable.
  bool isQualified() const { return this[-1].isAnyOf({".", "->", "::"}); }
  SourceLocation end() const {
    return Loc.getLocWithOffset(static_cast<int>(Text.size()));
  }
};

/// The tokens from First to Last, both included.
struct TokenSpan {
  const RawToken *First = nullptr;
  const RawToken *Last = nullptr;

  explicit operator bool() const { return First != nullptr; }
  const RawToken *begin() const { return First; }
  const RawToken *end() const { return Last ? Last + 1 : nullptr; }
  SourceRange range() const { return {First->Loc, Last->Loc}; }
  /// As the file has it, even where Clang read it in another spelling.
  StringRef text() const {
    return asSaved(
        {First->Text.data(),
         static_cast<size_t>(Last->Text.end() - First->Text.begin())});
  }
};

class Tokens {
public:
  Tokens(const SourceManager &Sources, const LangOptions &Language)
      : Sources(Sources), Language(Language) {}

  TokenSpan inFile(FileID File);
  /// The token written at Loc, or the macro whose body Loc comes from.
  const RawToken *at(SourceLocation Loc);
  /// The tokens of Range, widened to whole macro calls where need be.
  TokenSpan in(SourceRange Range);

private:
  const SourceManager &Sources;
  const LangOptions &Language;
  llvm::DenseMap<FileID, std::vector<RawToken>> Files;
};

/// The tokens of a text that is no part of a parse. They point into it.
std::vector<StringRef> spellingsIn(const std::string &Text);

} // namespace clang::cudatidy
