#include "checks/core/Doubts.h"
#include "checks/core/Conditionals.h"
#include "checks/core/Mentions.h"

namespace clang::cudatidy {

/// A place that shows that a function may have callers out of sight.
static SourceLocation unseenCallerOf(Unit &TU, const FunctionDecl *Function) {
  const FunctionDecl *Written = patternOf(Function);
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if ((Function->isExternallyVisible() && !Written->isInlined() &&
       !Written->isTemplated()) ||
      (Method && Method->isVirtual()) ||
      llvm::any_of(Written->redecls(), [&](const Decl *Each) {
        return !TU.Sources.isInMainFile(Each->getLocation());
      }))
    return Function->getLocation();
  for (const Expr *Use : TU.Code.references(Function))
    if (const auto *Site =
            dyn_cast_or_null<CallExpr>(TU.Code.writtenParent(Use));
        !Site || Site->getCallee()->IgnoreParenImpCasts() != Use)
      return Use->getBeginLoc();
  if (!nameOf(Function).empty())
    for (const RawToken *Name : allMentions(TU, Function))
      if (TU.Code.namedAt(Name->Loc).empty() &&
          TU.get<Conditionals>().around(Name))
        return Name->Loc;
  return {};
}

namespace {
/// Looks for an #if that could change the facts and leave the fixed code in.
class OtherConfigurations {
public:
  OtherConfigurations(Unit &TU, const RawToken *Fixed) : TU(TU), Fixed(Fixed) {}

  const RawToken *bearingOn(const RawToken *Fact) {
    if (isApart(Fact))
      return Fact;
    // A macro that is defined twice may stand for another function.
    SmallVector<const RawToken *, 2> Meanings;
    for (const TokenSpan Each : TU.get<Conditionals>().definitions())
      if (Fact != Fixed && Each.First[2].is(Fact->Text))
        Meanings.push_back(Each.First + 2);
    if (Meanings.size() > 1)
      return Meanings.front();
    for (const RawToken &Token : statementAround(Fact))
      for (const NamedDecl *Each : TU.Code.namedAt(Token.Loc).take_front())
        if (isa<VarDecl, FieldDecl>(Each) && TU.isUsers(Each->getLocation()) &&
            Seen.insert(Each).second)
          if (const RawToken *Found = otherMeaningOf(cast<ValueDecl>(Each)))
            return Found;
    return nullptr;
  }

private:
  bool isApart(const RawToken *Token) const {
    const Arm *Around = TU.get<Conditionals>().around(Token);
    // A whole header under `#ifdef USE_CUDA` has no other version.
    return Around && !Around->holds(Fixed) &&
           (TU.Sources.isWrittenInSameFile(Token->Loc, Fixed->Loc) ||
            Around->Earlier || !Around->Tokens.Last[2].is("endif"));
  }

  const RawToken *otherMeaningOf(const ValueDecl *Variable) const {
    const RawToken *Declared = TU.Raw.at(Variable->getLocation());
    if (!Declared || Variable->getType()->isArithmeticType() ||
        Variable->getType()->isEnumeralType())
      return nullptr;
    if (isApart(Declared))
      return Declared;
    const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
    for (const RawToken &Token :
         Function ? bodyTokens(TU, Function)
                  : TU.Raw.inFile(TU.Sources.getFileID(Fixed->Loc)))
      if (names(TU, Token, Variable) && TU.Code.namedAt(Token.Loc).empty() &&
          (Function || (&Token)[1].is("=") || (&Token)[-1].is("&")) &&
          isApart(&Token))
        return &Token;
    return nullptr;
  }

  Unit &TU;
  const RawToken *Fixed;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
};
} // namespace

std::optional<Note> doubtAbout(Unit &TU, SourceLocation Loc,
                               const Evidence &Facts) {
  for (const FunctionDecl *Helper : Facts.Helpers)
    if (const SourceLocation Sign = unseenCallerOf(TU, Helper); Sign.isValid())
      return Note{TU.locate(Sign), "the fix is unsafe: " + quote(Helper) +
                                       " may have callers that were not seen"};
  const RawToken *Fixed = TU.Raw.at(Loc);
  if (!Fixed)
    return std::nullopt;
  SmallVector<const RawToken *> Places{Fixed};
  for (const Note &Each : Facts.Notes)
    Places.push_back(TU.Raw.at(
        TU.rangeOf(Each.Where.Path, Each.Where.Offset, 0).getBegin()));
  OtherConfigurations Search(TU, Fixed);
  for (const RawToken *Place : Places)
    if (const RawToken *Found = Place ? Search.bearingOn(Place) : nullptr)
      return Note{TU.locate(Found->Loc),
                  "the fix is unsafe: this code depends on an #if, and "
                  "another configuration may need no fix, or another"};
  return std::nullopt;
}

} // namespace clang::cudatidy
