#include "checks/core/Doubts.h"
#include "checks/core/Conditionals.h"
#include "checks/core/Mentions.h"
#include "checks/core/linking/Elsewhere.h"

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
/// What many fixes ask about the same code, worked out once.
class DoubtfulCode {
public:
  explicit DoubtfulCode(Unit &TU) : TU(TU) {
    for (const TokenSpan Each : TU.get<Conditionals>().definitions())
      if (const auto [First, IsNew] =
              Macros.try_emplace(Each.First[2].Text, Each.First + 2);
          !IsNew)
        Redefined.insert({First->first(), First->second});
  }

  SourceLocation unseenCaller(const FunctionDecl *Function) {
    const auto [Entry, IsNew] = Callers.try_emplace(Function);
    if (IsNew)
      Entry->second = unseenCallerOf(TU, Function);
    return Entry->second;
  }

  /// The uses of a variable that an #if has switched off. For one that is not
  /// local, only those in File that may change it.
  ArrayRef<const RawToken *> inactiveUses(const ValueDecl *Variable,
                                          FileID File) {
    const auto [Entry, IsNew] = Uses.try_emplace({Variable, File});
    const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
    if (IsNew)
      for (const RawToken *Token : mentionsIn(
               TU, Variable,
               Function ? bodyTokens(TU, Function) : TU.Raw.inFile(File)))
        if (TU.Code.namedAt(Token->Loc).empty() &&
            (Function || Token[1].is("=") || Token[-1].is("&")) &&
            TU.get<Conditionals>().around(Token))
          Entry->second.push_back(Token);
    return Entry->second;
  }

  /// The first definition of each macro that has several.
  llvm::StringMap<const RawToken *> Redefined;

private:
  Unit &TU;
  llvm::StringMap<const RawToken *> Macros;
  llvm::DenseMap<const FunctionDecl *, SourceLocation> Callers;
  std::map<std::pair<const ValueDecl *, FileID>, std::vector<const RawToken *>>
      Uses;
};

/// Looks for an #if that could change the facts and leave the fixed code in.
class OtherConfigurations {
public:
  OtherConfigurations(Unit &TU, const RawToken *Fixed) : TU(TU), Fixed(Fixed) {}

  const RawToken *bearingOn(const RawToken *Fact) {
    if (isApart(Fact))
      return Fact;
    // A macro that is defined twice may stand for another function.
    if (const RawToken *First =
            TU.get<DoubtfulCode>().Redefined.lookup(Fact->Text);
        First && Fact != Fixed)
      return First;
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
    for (const RawToken *Token : TU.get<DoubtfulCode>().inactiveUses(
             Variable, TU.Sources.getFileID(Fixed->Loc)))
      if (isApart(Token))
        return Token;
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
    if (const SourceLocation Sign = TU.get<DoubtfulCode>().unseenCaller(Helper);
        Sign.isValid())
      return Note{TU.locate(Sign), "the fix is unsafe: " + quote(Helper) +
                                       " may have callers that were not seen"};
  for (const Note &Each : Facts.Notes)
    if (TU.get<Elsewhere>().holds(Each.Where.Path))
      return Note{Each.Where, "the fix is unsafe: it rests on another file, "
                              "which another build may replace"};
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
