#include "checks/core/Tokens.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

static constexpr size_t Padding = 8;

static bool opens(const RawToken &Token) {
  return Token.isAnyOf({"(", "[", "{"});
}

static bool closes(const RawToken &Token) {
  return Token.isAnyOf({")", "]", "}"});
}

static void pairBrackets(std::vector<RawToken> &All) {
  SmallVector<RawToken *> Open;
  for (RawToken &Token : All) {
    if (opens(Token)) {
      Open.push_back(&Token);
    } else if (closes(Token) && !Open.empty()) {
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
  for (--Token; !Token->isPadding(); --Token) {
    if (opens(*Token))
      return Token->Partner ? Token : nullptr;
    if (closes(*Token) && Token->Partner)
      Token = Token->Partner;
  }
  return nullptr;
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
    } else if (opens(*Each) && Each->Partner) {
      Each = Each->Partner;
    }
  }
  return Items;
}

} // namespace clang::cudatidy
