#include "checks/rewrite/CheckMacro.h"
#include "checks/cuda/calls/Effects.h"
#include "checks/cuda/calls/Status.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/rewrite/RuntimeCalls.h"
#include "clang/AST/StmtCXX.h"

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

/// The statements of the form `CHECK(cudaSomething(...));`.
struct CheckedCalls {
  using ByPlace = std::map<SourceLocation, StringRef>;

  explicit CheckedCalls(Unit &TU) {
    for (const Call &Site : TU.get<Calls>().All) {
      const TokenSpan Own = returnsStatus(Site)
                                ? TU.Raw.in(Site.Node->getSourceRange())
                                : TokenSpan();
      if (!Own || !Own.First[-1].is("(") || !Own.Last[1].is(")") ||
          !Own.Last[2].is(";") || !Own.First[-2].isWord() ||
          Own.First[-2].isAnyOf({"return", "if", "while", "assert"}) ||
          Own.First->InDirective)
        continue;
      TokenSpan Name{Own.First - 2, Own.First - 2};
      while (Name.First[-1].is("::") && Name.First[-2].isWord())
        Name.First -= 2;
      const Stmt *Whole = Site.Node;
      for (const Stmt *Up = Whole; Up; Up = TU.Code.parent(Up))
        if (TU.Sources.getExpansionLoc(Up->getBeginLoc()) == Name.First->Loc)
          Whole = Up;
      if (!startsStatement(Name.First))
        continue;
      const FileID File = TU.Sources.getFileID(Name.First->Loc);
      InFunction[{File, TU.Code.function(Site.Node)}][Name.First->Loc] =
          Name.text();
      if (!isLocal(Whole, Site.Node))
        Portable[File][Name.First->Loc] = Name.text();
    }
  }

  /// One that jumps, or uses a variable, suits only its own function.
  static bool isLocal(const Stmt *Node, const Expr *Checked) {
    if (!Node || Node == Checked)
      return false;
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt, CXXThisExpr>(
               Node) ||
           (Variable && Variable->isLocalVarDeclOrParm() &&
            Variable->getLocation().isFileID()) ||
           llvm::any_of(Node->children(), [&](const Stmt *Child) {
             return isLocal(Child, Checked);
           });
  }

  std::map<std::pair<FileID, const FunctionDecl *>, ByPlace> InFunction;
  std::map<FileID, ByPlace> Portable;
};
} // namespace

static bool isConfiguredCheckAt(Unit &TU, SourceLocation Near) {
  const StringRef Name = TU.setting("CheckMacro");
  if (Name.empty())
    return false;
  const FirstMention &First = TU.get<FirstMention>();
  return (TU.AST.Idents.get(Name).hasMacroDefinition() &&
          (First.Loc.isInvalid() || First.IsUse)) ||
         (First.Loc.isValid() &&
          TU.Sources.isBeforeInTranslationUnit(First.Loc, Near));
}

/// The check that the same function uses, or else one that suits any.
static StringRef checkUsedNear(Unit &TU, const Stmt *Near) {
  const FunctionDecl *Function = TU.Code.function(Near);
  const SourceLocation Loc = TU.Sources.getFileLoc(Near->getBeginLoc());
  auto LastBefore = [&](const CheckedCalls::ByPlace &Uses) {
    const auto Later = Uses.lower_bound(Loc);
    return Later == Uses.begin() ? StringRef() : std::prev(Later)->second;
  };
  CheckedCalls &Checked = TU.get<CheckedCalls>();
  const FileID File = TU.Sources.getFileID(Loc);
  if (const auto &Own = Checked.InFunction[{File, Function}]; !Own.empty())
    return LastBefore(Own).empty() ? Own.begin()->second : LastBefore(Own);
  // A check may throw.
  const auto *Type =
      Function ? Function->getType()->getAs<FunctionProtoType>() : nullptr;
  const bool MayThrow =
      Type && !isa<CXXDestructorDecl>(Function) && !Type->hasExceptionSpec();
  if (!MayThrow)
    return "";
  return isConfiguredCheckAt(TU, Loc) ? TU.setting("CheckMacro")
                                      : LastBefore(Checked.Portable[File]);
}

std::string runtimeStatement(Editor &Edits, const Twine &Call,
                             const Stmt *Near) {
  requireRuntime(Edits, Near);
  const StringRef Check = checkUsedNear(Edits.TU, Near);
  return Check.empty() ? (Call + ";").str() : (Check + "(" + Call + ");").str();
}

void useDefaultStream(Editor &Edits, const Stmt *Near) {
  requireRuntime(Edits, Near);
  if (usesStreams(Edits.TU.Code.function(Near), Edits.TU))
    Edits.guess();
}

std::string checkMacroAt(Editor &Edits, const Expr *Site) {
  Unit &TU = Edits.TU;
  const StringRef Name = TU.setting("CheckMacro");
  const SourceLocation Near = TU.Sources.getFileLoc(Site->getBeginLoc());
  if (Name.empty()) {
    Edits.decline(Near, "cuda-tidy.CheckMacro does not name a macro to check "
                        "with");
    return {};
  }
  if (!isConfiguredCheckAt(TU, Near))
    Edits.decline(Near, ("'" + Name + "' is not defined here").str());
  if (!runsOnlyOnHost(TU.Code.function(Site)))
    Edits.decline(Near, ("'" + Name + "' may not work in device code").str());
  // The macro may throw.
  if (isa_and_nonnull<CXXDestructorDecl>(TU.Code.function(Site)))
    Edits.guess();
  return Name.str();
}

} // namespace clang::cudatidy
