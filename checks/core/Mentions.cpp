#include "checks/core/Mentions.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::cudatidy {

TokenSpan bodyTokens(Unit &TU, const FunctionDecl *Function) {
  const Stmt *Body = patternOf(Function)->getBody();
  if (!Body || TU.written(Body->getSourceRange()).isInvalid())
    return {};
  const TokenSpan Span = TU.Raw.in(Body->getSourceRange());
  return Span && Span.First->is("{") ? Span : TokenSpan{};
}

namespace {
struct WordIndex {
  explicit WordIndex(Unit &) {}
  std::map<FileID, llvm::StringMap<SmallVector<const RawToken *, 1>>> Files;
};
} // namespace

ArrayRef<const RawToken *> spelled(Unit &TU, StringRef Word, TokenSpan Span) {
  if (!Span || Span.First > Span.Last)
    return {};
  const FileID File = TU.Sources.getFileID(Span.First->Loc);
  const auto [Words, IsNew] = TU.get<WordIndex>().Files.try_emplace(File);
  if (IsNew)
    for (const RawToken &Token : TU.Raw.inFile(File))
      if (Token.isWord())
        Words->second[Token.Text].push_back(&Token);
  const ArrayRef<const RawToken *> All = Words->second[Word];
  return {llvm::lower_bound(All, Span.First),
          llvm::upper_bound(All, Span.Last)};
}

bool names(const Unit &TU, const RawToken &Token, const NamedDecl *Target) {
  if (!Token.is(nameOf(Target)))
    return false;
  const ArrayRef<const NamedDecl *> Known = TU.Code.namedAt(Token.Loc);
  if (Known.empty())
    return isa<FieldDecl>(Target) || !(&Token)[-1].isAnyOf({".", "->"});
  return llvm::any_of(Known, [&](const NamedDecl *Each) {
    return Each->getLocation() == Target->getLocation() ||
           Each->getCanonicalDecl() == Target->getCanonicalDecl();
  });
}

SmallVector<const RawToken *> mentionsIn(Unit &TU, const NamedDecl *Target,
                                         TokenSpan Span) {
  return llvm::filter_to_vector<6>(
      spelled(TU, nameOf(Target), Span),
      [&](const RawToken *Token) { return names(TU, *Token, Target); });
}

SmallVector<const RawToken *> allMentions(Unit &TU, const NamedDecl *Target) {
  SmallVector<const RawToken *> Found;
  for (const FileID File : TU.Code.files())
    for (const RawToken *Token : mentionsIn(TU, Target, TU.Raw.inFile(File)))
      if (!(Token->InDirective && Token[1].isAnyOf({".", "/", ">"})))
        Found.push_back(Token);
  return Found;
}

} // namespace clang::cudatidy
