#include "checks/core/Mentions.h"

namespace clang::cudatidy {

TokenSpan bodyTokens(Unit &TU, const FunctionDecl *Function) {
  const Stmt *Body = patternOf(Function)->getBody();
  if (!Body || TU.written(Body->getSourceRange()).isInvalid())
    return {};
  const TokenSpan Span = TU.Raw.in(Body->getSourceRange());
  return Span && Span.First->is("{") ? Span : TokenSpan{};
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

SmallVector<const RawToken *> allMentions(Unit &TU, const NamedDecl *Target) {
  SmallVector<const RawToken *> Found;
  for (const FileID File : TU.Code.files())
    for (const RawToken &Token : TU.Raw.inFile(File))
      if (names(TU, Token, Target) &&
          !(Token.InDirective && (&Token)[1].isAnyOf({".", "/", ">"})))
        Found.push_back(&Token);
  return Found;
}

} // namespace clang::cudatidy
