// The part of the editor that adds and removes whole statements.

#include "checks/core/Mentions.h"
#include "checks/rewrite/Statement.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

/// The text from Loc to the end of its line.
static StringRef restOfLine(const SourceManager &Sources, SourceLocation Loc) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  return Sources.getBufferData(File).drop_front(Offset).take_until(
      [](char Each) { return Each == '\r' || Each == '\n'; });
}

/// The end of the line, if only a comment follows Last there; else Last's end.
static SourceLocation afterComment(const SourceManager &Sources,
                                   const RawToken *Last) {
  const StringRef Rest = restOfLine(Sources, Last->end());
  const bool Trails = Rest.ltrim().empty() || Rest.ltrim().starts_with("//");
  return Last->end().getLocWithOffset(Trails ? static_cast<int>(Rest.size())
                                             : 0);
}

std::string Editor::indentStep(const Stmt *Node) const {
  while (const Stmt *Parent = TU.Code.parent(Node))
    Node = Parent;
  const TokenSpan Body = TU.Raw.in(Node->getSourceRange());
  if (!Body || Body.First == Body.Last)
    return "  ";
  const StringRef Step =
      Lexer::getIndentationForLine(Body.First[1].Loc, TU.Sources)
          .substr(
              Lexer::getIndentationForLine(Body.Last->Loc, TU.Sources).size());
  return Step.empty() ? "  " : Step.str();
}

Editor &Editor::surround(const Stmt *Node, const Pieces &Before,
                         const Pieces &After, const std::string &When,
                         Timing Needed) {
  const Statement Around = Statement::around(Node, TU);
  for (const Pieces *Lines : {&Before, &After})
    if (const StringRef Why =
            Around.obstacle(Node, Needed, Lines == &Before, TU);
        !Why.empty())
      for (const Claim::Piece &Line : *Lines)
        decline(Node->getBeginLoc(), Why.str(), Line.When);
  if (!Around.Tokens || Around.Tokens.First->InDirective)
    return *this;
  const RawToken *First = Around.Tokens.First;
  const RawToken *Previous = Around.head() - 1;
  SourceLocation Start = Around.start(TU);
  std::string Outer =
      Lexer::getIndentationForLine(First->Loc, TU.Sources).str();
  const std::string Step = indentStep(Node);
  std::string Inner = Outer;

  // A new object must not be jumped over, nor outlive the CUDA context.
  const TokenSpan Function = TU.Raw.in(TU.Code.owner(Node)->getSourceRange());
  const bool Declares = llvm::any_of(Before, [](const Claim::Piece &Line) {
    return StringRef(Line.Text).contains("vector<");
  });
  const bool Confine =
      Declares && !(spelled(TU, "goto", Function).empty() &&
                    spelled(TU, "cudaDeviceReset", Function).empty());
  if ((Confine || !Around.HasBlock) && isa<DeclStmt>(Around.Node))
    return decline(Node->getBeginLoc(),
                   "a temporary vector cannot be given a scope here", When);
  if (!Around.HasBlock) {
    Outer = Lexer::getIndentationForLine(
                TU.Code.parent(Around.Node)->getBeginLoc(), TU.Sources)
                .str();
    if (Start == First->Loc &&
        TU.Sources.getSpellingLineNumber(Previous->Loc) ==
            TU.Sources.getSpellingLineNumber(First->Loc)) {
      Inner = Outer + Step;
      add(Previous->end(), First->Loc, {{When, " {\n" + Inner}});
    } else {
      add(Previous->end(), Previous->end(), {{When, " {"}});
    }
  }

  // A pragma or a comment keeps its own indentation.
  const int Column =
      static_cast<int>(TU.Sources.getSpellingColumnNumber(Start)) - 1;
  const bool HasOwnLine =
      Start != First->Loc &&
      std::cmp_equal(Lexer::getIndentationForLine(Start, TU.Sources).size(),
                     Column);
  Pieces Above;
  if (Confine && Around.HasBlock) {
    Inner = Outer + Step;
    Above.push_back({When, HasOwnLine ? Outer + "{\n" : "{\n" + Inner});
  }
  for (const auto &[Condition, Text] : Before) {
    const std::string Lines =
        llvm::join(llvm::split(Text, '\n'), "\n" + Inner) + "\n";
    Above.push_back({Condition, HasOwnLine ? Inner + Lines : Lines + Inner});
  }
  Start = Start.getLocWithOffset(HasOwnLine ? -Column : 0);
  add(Start, Start, std::move(Above));
  const SourceLocation End = afterComment(TU.Sources, Around.Tokens.Last);
  Pieces Below;
  for (const auto &[Condition, Text] : After)
    Below.push_back({Condition, ("\n" + Twine(Inner) + Text).str()});
  add(End, End, std::move(Below));
  if (Confine || !Around.HasBlock)
    add(CharSourceRange::getCharRange(End, End), End,
        {{When, "\n" + Outer + "}"}}, "", Closers);
  return *this;
}

Editor &Editor::addLineBefore(const Stmt *Node, std::string Line,
                              Timing Needed) {
  return surround(Node, {{"", std::move(Line)}}, {}, "", Needed);
}

Editor &Editor::removeCallStatement(const Expr *Site, const std::string &When) {
  const Statement Around = Statement::around(Site, TU);
  const auto *If = dyn_cast_or_null<IfStmt>(Around.Node);
  const TokenSpan Own = TU.Raw.in(Site->getSourceRange());
  // What is left must be `CHECK(...)` or `if (... != cudaSuccess) bail;`.
  const bool OnlyChecks =
      Around.Tokens && Own && Around.HasBlock && !(If && If->getElse()) &&
      (Own.First == Around.Tokens.First ||
       (Own.First == Around.Tokens.First + 2 && Own.First[-1].is("(") &&
        (Own.Last[1].isAnyOf({")", ","}) ||
         (Own.Last[1].is("!=") && Own.Last[3].is(")")))));
  if (!OnlyChecks)
    return decline(Site->getBeginLoc(),
                   "this call should go, but other code depends on it", When);

  return removeLines(Around.Tokens, When);
}

Editor &Editor::removeDeclaration(const VarDecl *Variable) {
  TokenSpan Span = TU.Raw.in(Variable->getSourceRange());
  if (!Span || !Variable->getLocation().isFileID() || !Span.Last[1].is(";"))
    return decline(Variable->getLocation(),
                   "this declaration cannot be removed");
  ++Span.Last;
  return removeLines(Span, "");
}

Editor &Editor::moveBefore(const Stmt *Moved, const Stmt *Place) {
  TokenSpan Span = TU.Raw.in(Moved->getSourceRange());
  if (Span && !Span.Last->isAnyOf({";", "}"}))
    ++Span.Last;
  if (!Span || !Moved->getBeginLoc().isFileID() || Span.First[-1].InDirective ||
      llvm::any_of(Span, [](const RawToken &Each) { return Each.InDirective; }))
    return decline(Moved->getBeginLoc(), "this statement cannot be moved");
  // Comments inside it would swallow the rest of the line.
  std::string Line;
  for (const RawToken &Each : Span) {
    if (!Line.empty() && (&Each)[-1].end() != Each.Loc)
      Line += ' ';
    Line += TokenSpan{&Each, &Each}.text();
  }
  return addLineBefore(Place, Line).removeLines(Span, "");
}

Editor &Editor::removeLines(TokenSpan Span, const std::string &When) {
  SourceLocation Begin = Span.First->Loc;
  SourceLocation End = afterComment(TU.Sources, Span.Last);
  const auto [File, Offset] = TU.Sources.getDecomposedLoc(Begin);
  const StringRef Code = TU.Sources.getBufferData(File);
  const StringRef Head = Code.take_front(Offset).rtrim(" \t");
  if (Head.ends_with("\n") && restOfLine(TU.Sources, End).empty()) {
    Begin = Begin.getLocWithOffset(static_cast<int>(Head.size() - Offset));
    End = End.getLocWithOffset(
        Code.substr(TU.Sources.getFileOffset(End)).starts_with("\r") ? 2 : 1);
  }
  add(Begin, End, {{When, ""}});
  return *this;
}

} // namespace clang::cudatidy
