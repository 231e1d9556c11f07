#include "checks/core/Tokens.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

static constexpr size_t Padding = 8;

static void pairBrackets(std::vector<RawToken> &All) {
  SmallVector<RawToken *> Open;
  for (RawToken &Token : All) {
    Token.Opener = Open.empty() ? nullptr : Open.back();
    if (Token.opens()) {
      Open.push_back(&Token);
    } else if (Token.closes() && !Open.empty()) {
      Token.Partner = Open.back();
      Open.pop_back_val()->Partner = &Token;
    }
  }
}

TokenSpan Tokens::inFile(FileID File) {
  std::vector<RawToken> &All = Files[File];
  if (All.empty()) {
    All.resize(Padding);
    const llvm::MemoryBufferRef Buffer = Sources.getBufferOrFake(File);
    Lexer Raw(File, Buffer, Sources, Language);
    bool InDirective = false;
    Token Next;
    for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
         Raw.LexFromRawLexer(Next)) {
      if (Next.isAtStartOfLine())
        InDirective = Next.is(tok::hash);
      All.push_back(
          {Buffer.getBuffer().substr(Sources.getFileOffset(Next.getLocation()),
                                     Next.getLength()),
           Next.getLocation(), Next.getKind(), nullptr, InDirective});
    }
    All.resize(All.size() + Padding);
    pairBrackets(All);
  }
  return {&All[Padding], &All[All.size() - Padding - 1]};
}

const RawToken *Tokens::at(SourceLocation Loc) {
  if (Loc.isInvalid())
    return nullptr;
  Loc = Sources.getFileLoc(Loc);
  const TokenSpan All = inFile(Sources.getFileID(Loc));
  const RawToken *Found = llvm::partition_point(All, [&](const RawToken &Each) {
    return Each.end().getRawEncoding() <= Loc.getRawEncoding();
  });
  return Found == All.end() ? nullptr : Found;
}

TokenSpan Tokens::in(SourceRange Range) {
  if (Range.isInvalid())
    return {};
  CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Language);
  if (Written.isInvalid())
    Written = Lexer::getAsCharRange(Sources.getExpansionRange(Range), Sources,
                                    Language);
  if (Written.isInvalid() ||
      !Sources.isWrittenInSameFile(Written.getBegin(), Written.getEnd()))
    return {};
  const TokenSpan Span{at(Written.getBegin()),
                       at(Written.getEnd().getLocWithOffset(-1))};
  return Span.First && Span.First <= Span.Last ? Span : TokenSpan{};
}

std::vector<StringRef> spellingsIn(const std::string &Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Reader({}, Language, Text.data(), Text.data(),
               Text.data() + Text.size());
  std::vector<StringRef> Spellings;
  for (Token Next;;) {
    Reader.LexFromRawLexer(Next);
    if (Next.is(tok::eof))
      return Spellings;
    Spellings.emplace_back(Reader.getBufferLocation() - Next.getLength(),
                           Next.getLength());
  }
}

} // namespace clang::cudatidy
