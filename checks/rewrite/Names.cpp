// The part of the editor that chooses names, and sees that they resolve.

#include "checks/core/Mentions.h"
#include "checks/rewrite/Editor.h"
#include "checks/rewrite/Scopes.h"

namespace clang::cudatidy {

static bool hasNamesake(const Unit &TU, StringRef Name, const Decl *Own) {
  return llvm::any_of(TU.Code.declared<NamedDecl>(Name),
                      [&](const NamedDecl *Each) {
                        return !declaresSameEntity(Each, Own) &&
                               !(isa<VarDecl>(Each) &&
                                 cast<VarDecl>(Each)->isLocalVarDeclOrParm());
                      });
}

std::string Editor::name(const ValueDecl *Variable, SourceLocation Near) {
  const StringRef Name = nameOf(Variable);
  const bool Resolves = TU.get<Scopes>().resolves(Variable, Near);
  const auto *Global = dyn_cast<VarDecl>(Variable);
  if (Global && Global->isFileVarDecl()) {
    std::string Whole;
    llvm::raw_string_ostream Out(Whole);
    PrintingPolicy Policy = TU.AST.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    Variable->printQualifiedName(Out, Policy);
    return Resolves && !hasNamesake(TU, Name, Variable) ? Whole : "::" + Whole;
  }
  if (!Resolves && isa<FieldDecl>(Variable))
    return ("this->" + Name).str();
  if (!Resolves)
    decline(Near, quote(Variable) + " is hidden or out of scope here");
  return Name.str();
}

std::string Editor::function(StringRef Name) const {
  return ((hasNamesake(TU, Name, nullptr) ? "::" : "") + Name).str();
}

namespace {
/// An unqualified word in the text of an edit.
struct WrittenWord {
  const Claim::Draft *Draft;
  const Claim::Piece *Piece;
};

/// The names that fixes have taken, so that two fixes never pick the same one.
struct TakenNames {
  using InScope = std::pair<SourceLocation, std::string>;
  struct Series {
    unsigned Tried = 0;
    std::map<SourceLocation, std::string> BySite;
  };

  explicit TakenNames(Unit &) {}
  std::map<InScope, SourceLocation> Sites;
  std::map<InScope, Series> ByStem;
};
} // namespace

void Editor::declineShadowedNames() {
  if (Quoted.empty())
    return;
  llvm::StringMap<std::multimap<SourceLocation, WrittenWord>> Words;
  for (const Claim::Draft &Draft : Share.Drafts) {
    const SourceLocation Loc =
        TU.rangeOf(Draft.Where.Path, Draft.Where.Offset, 0).getBegin();
    for (const Claim::Piece &Piece : Draft.Pieces) {
      StringRef Before;
      for (const StringRef Word : spellingsIn(Piece.Text))
        if (!llvm::is_contained({".", "->", "::"}, std::exchange(Before, Word)))
          Words[Word].emplace(Loc, WrittenWord{&Draft, &Piece});
    }
  }
  for (const auto &[Variable, Function] : Quoted) {
    if (!Function || !Function->getBody())
      continue;
    const CharSourceRange Body =
        TU.Sources.getExpansionRange(Function->getBody()->getSourceRange());
    const auto &Uses = Words[nameOf(Variable)];
    for (auto At = Uses.lower_bound(Body.getBegin());
         At != Uses.end() && At->first <= Body.getEnd(); ++At)
      if (const auto &[Loc, Use] = *At;
          !Use.Draft->Where.contains(TU.locate(Variable->getLocation())) &&
          !TU.get<Scopes>().resolves(Variable, Loc))
        decline(Loc, quote(Variable) + " is hidden or out of scope here",
                Use.Piece->When);
  }
}

std::string Editor::freshName(StringRef Base, StringRef Word, const Decl *Scope,
                              SourceLocation Site) {
  const StringRef Stem = Base.trim('_');
  std::string Joined = Stem.str();
  if (!Word.empty() && !Stem.contains('_') &&
      Stem.drop_front().lower() != Stem.drop_front())
    Joined += llvm::toUpper(Word.front()) + Word.drop_front().str();
  else if (!Word.empty())
    Joined += (Stem.empty() ? "" : "_") + Word.str();

  const char *Suffix = isa<RecordDecl>(Scope) && Base.ends_with("_") ? "_" : "";
  TakenNames &Taken = TU.get<TakenNames>();
  TakenNames::Series &Numbered =
      Taken.ByStem[{Scope->getLocation(), Joined + Suffix}];
  const TokenSpan Nearby = TU.Raw.in(Scope->getSourceRange());
  std::string &Name = Numbered.BySite[Site];
  while (Name.empty()) {
    const unsigned Number = ++Numbered.Tried;
    Name = Joined + (Number > 1 ? std::to_string(Number) : "") + Suffix;
    if (!spelled(TU, Name, Nearby).empty() ||
        TU.AST.Idents.get(Name).hasMacroDefinition() ||
        Taken.Sites.try_emplace({Scope->getLocation(), Name}, Site)
                .first->second != Site)
      Name.clear();
  }
  return Name;
}

} // namespace clang::cudatidy
