#include "checks/rewrite/CheckMacro.h"
#include "checks/cuda/ExecutionSpace.h"

namespace clang::cudatidy {

namespace {
/// Where the user's code first spells the name, which is at or after its
/// definition.
struct FirstMention {
  explicit FirstMention(Unit &TU) {
    const StringRef Name = TU.setting("CheckMacro");
    for (const FileID File : TU.Code.files())
      for (const RawToken &Token : TU.Raw.inFile(File))
        if (Token.is(Name) &&
            (Loc.isInvalid() ||
             TU.Sources.isBeforeInTranslationUnit(Token.Loc, Loc))) {
          Loc = Token.Loc;
          IsUse = !Token.InDirective;
        }
  }

  SourceLocation Loc;
  bool IsUse = false;
};
} // namespace

std::string checkMacroAt(Editor &Edits, const Expr *Site) {
  Unit &TU = Edits.TU;
  const StringRef Name = TU.setting("CheckMacro");
  const SourceLocation Near = TU.Sources.getFileLoc(Site->getBeginLoc());
  if (Name.empty()) {
    Edits.decline(Near, "cuda-tidy.CheckMacro does not name a macro to check "
                        "with");
    return {};
  }
  const FirstMention &First = TU.get<FirstMention>();
  const bool IsInherited = TU.AST.Idents.get(Name).hasMacroDefinition() &&
                           (First.Loc.isInvalid() || First.IsUse);
  if (!IsInherited && (First.Loc.isInvalid() ||
                       !TU.Sources.isBeforeInTranslationUnit(First.Loc, Near)))
    Edits.decline(Near, ("'" + Name + "' is not defined here").str());
  if (!runsOnlyOnHost(TU.Code.function(Site)))
    Edits.decline(Near, ("'" + Name + "' may not work in device code").str());
  // The macro may throw.
  if (isa_and_nonnull<CXXDestructorDecl>(TU.Code.function(Site)))
    Edits.guess();
  return Name.str();
}

} // namespace clang::cudatidy
