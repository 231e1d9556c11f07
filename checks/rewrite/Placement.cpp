#include "checks/rewrite/Placement.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Scopes.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

bool isInScope(const ValueDecl *Variable, const Stmt *Place, const Unit &TU) {
  const auto *Local = dyn_cast<VarDecl>(Variable);
  if (!Local)
    return isa_and_nonnull<CXXMethodDecl>(TU.Code.function(Place));
  if (!Local->isLocalVarDecl())
    return isa<ParmVarDecl>(Local)
               ? Local->getDeclContext() == TU.Code.function(Place)
               : TU.Sources.isBeforeInTranslationUnit(Local->getLocation(),
                                                      Place->getBeginLoc());
  for (const Stmt *Parent = TU.Code.parent(Place); Parent;
       Place = Parent, Parent = TU.Code.parent(Place))
    for (const Stmt *Sibling : Parent->children()) {
      if (Sibling == Place)
        break;
      if (const auto *Group = dyn_cast_or_null<DeclStmt>(Sibling);
          Group && llvm::is_contained(Group->decls(), Local))
        return true;
    }
  return false;
}

bool holdsAt(const Expr *Value, const Stmt *Place, Unit &TU) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value);
      Name && isa<VarDecl>(Name->getDecl())) {
    const auto [First, Last] = std::minmax(
        {TU.Raw.at(Value->getBeginLoc()), TU.Raw.at(Place->getBeginLoc())});
    if (!isInScope(Name->getDecl(), Place, TU) ||
        !TU.get<Scopes>().resolves(Name->getDecl(), Place->getBeginLoc()) ||
        !First || !TU.Sources.isWrittenInSameFile(First->Loc, Last->Loc))
      return false;
    const StringRef Spelled = nameOf(Name->getDecl());
    return !mayResize({First, Last}, Spelled) &&
           llvm::none_of(TokenSpan{First, Last}, [&](const RawToken &Token) {
             return Token.is(Spelled) &&
                    ((&Token)[1].isAnyOf(
                         {"++", "--", "+=", "-=", "*=", "/="}) ||
                     (&Token)[-1].isAnyOf({"++", "--", "&", ">>"}));
           });
  }
  if (isa<UnaryExprOrTypeTraitExpr>(Value) && Value->children().empty())
    return true;
  if (const std::optional<Call> Site = callOf(Value);
      Site && Site->memberUse() != MemberUse::Size)
    return false;
  return llvm::all_of(Value->children(), [&](const Stmt *Child) {
    return isa_and_nonnull<Expr>(Child) &&
           holdsAt(cast<Expr>(Child), Place, TU);
  });
}

const Stmt *outsideLoops(const Stmt *Node, SourceLocation Earlier,
                         const Unit &TU) {
  const Stmt *Outermost = Node;
  for (; Node && !TU.encloses(Node, Earlier); Node = TU.Code.parent(Node)) {
    if (!isLoop(Node))
      continue;
    // A jump into the loop would pass by whatever is put before it.
    if (llvm::any_of(TU.Code.all<GotoStmt>(), [&](const GotoStmt *Jump) {
          return TU.encloses(Node, Jump->getLabel()->getLocation()) &&
                 !TU.encloses(Node, Jump->getBeginLoc());
        }))
      break;
    if (Node->getBeginLoc().isFileID())
      Outermost = Node;
  }
  return Outermost;
}

void replaceCheckedCall(Editor &Edits, const Expr *Site, std::string Text) {
  TokenSpan Span = Edits.TU.Raw.in(Site->getSourceRange());
  if (Span && Span.First[-1].is("(") && Span.Last[1].is(")") &&
      Span.First[-2].isWord() && !Span.First[-2].isAnyOf({"if", "while"}))
    Span = {Span.First - 2, Span.Last + 1};
  if (!Span || Edits.keep(Site).empty() || !Span.Last[1].is(";") ||
      !Span.First[-1].isAnyOf({";", "{", "}", ")", "else"}))
    Edits.decline(Site->getBeginLoc(),
                  "other code depends on this call's status");
  else
    Edits.replace(Span.range(), std::move(Text));
}

void appendToBlock(Editor &Edits, const CompoundStmt *Body, StringRef Line) {
  const SourceManager &Sources = Edits.TU.Sources;
  const SourceLocation Close = Body->getRBracLoc();
  if (const RawToken *Last = Edits.TU.Raw.at(Close); !Last || !Last->is("}")) {
    Edits.decline(Body->getBeginLoc(), "the end of this block is not in sight");
    return;
  }
  const StringRef Indent =
      Close.isFileID() ? Lexer::getIndentationForLine(Close, Sources) : "";
  const bool StartsLine =
      Sources.getSpellingColumnNumber(Close) == Indent.size() + 1;
  Edits.insertBefore(
      Close, StartsLine ? (Edits.indentStep(Body) + Line + "\n" + Indent).str()
                        : (Line + " ").str());
}

std::string releaseCall(Editor &Edits, StringRef Releaser, StringRef Pointer,
                        const Expr *Allocation, const Stmt *Place) {
  Unit &TU = Edits.TU;
  const Expr *Stream = streamOfAllocation(Allocation);
  if (!Stream)
    return formatv("{0}({1})", Edits.function(Releaser), Pointer);
  if (TU.Code.owner(Allocation) != TU.Code.owner(Place) ||
      (!isa<CompoundStmt>(Place) && !holdsAt(Stream, Place, TU)))
    Edits.decline(
        Stream->getBeginLoc(),
        "the memory must be freed on this stream, which is not at hand");
  // The memory may be in use on another stream, or this one may be gone.
  const SourceLocation End = TU.Sources.getFileLoc(Place->getEndLoc());
  for (const Stmt *Node : TU.Code.statementsOf(TU.Code.function(Place))) {
    const auto *Value = dyn_cast<Expr>(Node);
    const std::optional<Call> Site = callOf(Node);
    if (!Value ||
        !TU.Sources.isBeforeInTranslationUnit(Node->getBeginLoc(), End))
      continue;
    if (Site && nameOf(Site->Callee) == "cudaStreamDestroy")
      Edits.decline(Node->getBeginLoc(), "its stream may be destroyed here");
    if (variableOf(Value) && isStreamType(Value->getType()) &&
        variableOf(Value) != variableOf(Stream))
      Edits.guess();
  }
  return formatv("cudaFreeAsync({0}, {1})", Pointer, Edits.text(Stream));
}

} // namespace clang::cudatidy
