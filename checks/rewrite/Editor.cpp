#include "checks/rewrite/Editor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Index/USRGeneration.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

namespace clang::cudatidy {

static constexpr llvm::StringLiteral InMacro =
    "this code comes from the body of a macro";

Editor::Editor(Unit &TU, std::string Title) : TU(TU) {
  Share.Title = std::move(Title);
}

bool isPostfixOperand(const Expr *Value) {
  if (Value->IgnoreImplicit() != Value->IgnoreImplicit()->IgnoreParens())
    return true;
  Value = asWritten(Value);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Value))
    return Operator->getOperator() == OO_Subscript ||
           Operator->getOperator() == OO_Call;
  return isa<DeclRefExpr, MemberExpr, CallExpr, ArraySubscriptExpr,
             IntegerLiteral, CXXThisExpr, CXXNamedCastExpr,
             CXXFunctionalCastExpr, UnaryExprOrTypeTraitExpr>(Value);
}

bool mayResize(TokenSpan Span, StringRef Name) {
  return llvm::any_of(Span, [&](const RawToken &Token) {
    const RawToken *At = &Token;
    return At->is(Name) &&
           (At[1].is("=") || At[-2].isAnyOf({"swap", "move"}) ||
            (At[1].isAnyOf({".", "->"}) &&
             At[2].isAnyOf({"resize", "reserve", "push_back", "emplace_back",
                            "pop_back", "assign", "insert", "erase", "clear",
                            "swap", "shrink_to_fit"})));
  });
}

std::string Editor::text(const Expr *Value) {
  const StringRef Text = TU.text(Value->getSourceRange());
  if (Text.empty())
    decline(Value->getBeginLoc(), InMacro.str());
  return Text.str();
}

std::string Editor::operand(const Expr *Value) {
  return isPostfixOperand(Value) ? text(Value) : "(" + text(Value) + ")";
}

std::string Editor::type(QualType Type, SourceLocation Near) {
  std::string Text = TU.spell(Type);
  for (const StringRef Unnameable : {"(", "type-parameter-", "["})
    if (StringRef(Text).contains(Unnameable))
      decline(Near, "the type '" + Text + "' has no simple name here");
  return Text;
}

void Editor::add(CharSourceRange Range, SourceLocation Near, Pieces Items,
                 StringRef Separator, std::vector<Claim::Draft> &Into) {
  if (Range.isInvalid() || !TU.isUsers(Range.getBegin())) {
    for (Claim::Piece &Item : Items)
      decline(Near,
              Range.isInvalid() ? InMacro.str() : "this is in a system header",
              std::move(Item.When));
    return;
  }
  const StringRef Code =
      TU.Sources.getBufferData(TU.Sources.getFileID(Range.getBegin()));
  for (Claim::Piece &Item : Items) {
    SmallVector<StringRef> Lines;
    for (const StringRef Line : llvm::split(Item.Text, '\n'))
      Lines.push_back(Line.rtrim('\r'));
    Item.Text = llvm::join(Lines, Code.detectEOL());
  }
  Into.push_back({TU.locate(Range), std::move(Items), Separator.str()});
}

void Editor::add(SourceLocation Begin, SourceLocation End, Pieces Items) {
  add(CharSourceRange::getCharRange(Begin, End), Begin, std::move(Items), "",
      Share.Drafts);
}

Editor &Editor::replace(SourceRange Range, std::string Text, std::string When) {
  return replace(Range, {{std::move(When), std::move(Text)}});
}

Editor &Editor::replace(SourceRange Range, Pieces Items) {
  add(TU.written(Range), Range.getBegin(), std::move(Items), ", ",
      Share.Drafts);
  return *this;
}

Editor &Editor::insertBefore(SourceRange Range, std::string Text) {
  CharSourceRange Place = TU.written(Range);
  Place.setEnd(Place.getBegin());
  add(Place, Range.getBegin(), {{"", std::move(Text)}}, "", Share.Drafts);
  return *this;
}

Editor &Editor::insertAfter(SourceRange Range, std::string Text,
                            std::string When) {
  CharSourceRange Place = TU.written(Range);
  Place.setBegin(Place.getEnd());
  add(Place, Range.getBegin(), {{std::move(When), std::move(Text)}}, "",
      Share.Drafts);
  return *this;
}

Editor &Editor::wrap(SourceRange Range, std::string Before, std::string After) {
  return insertBefore(Range, std::move(Before))
      .insertAfter(Range, std::move(After));
}

static bool isBodyOf(const Stmt *Parent, const Stmt *Child) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child == If->getThen() || Child == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Child == Do->getBody();
  if (const auto *RangeFor = dyn_cast<CXXForRangeStmt>(Parent))
    return Child == RangeFor->getBody();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return Child == For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return Child == While->getBody();
  return isa<SwitchCase, LabelStmt>(Parent);
}

Editor::Statement Editor::statementOf(const Stmt *Node) {
  for (const Stmt *Parent = TU.Code.parent(Node); Parent;
       Node = Parent, Parent = TU.Code.parent(Node)) {
    if (!Parent->getBeginLoc().isFileID())
      continue;
    const bool InBlock = isa<CompoundStmt>(Parent);
    if (!InBlock && !isBodyOf(Parent, Node)) {
      if (isa<ForStmt, WhileStmt, DoStmt>(Parent))
        return {};
      continue;
    }
    TokenSpan Span = TU.Raw.in(
        TU.Sources.getExpansionRange(Node->getSourceRange()).getAsRange());
    // A statement that does not compile may have lost its last tokens.
    while (Span && isa<Expr>(Node) && !Span.Last->is(";") &&
           !Span.Last[1].isPadding() && !Span.Last[1].isAnyOf({";", "}"}) &&
           Node->getBeginLoc().isFileID())
      Span.Last = std::max(Span.Last + 1, Span.Last[1].Partner);
    if (Span && Span.Last[1].is(";") && !Span.Last->is(";"))
      ++Span.Last;
    return {Span, Node, InBlock};
  }
  return {};
}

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
                         const Pieces &After, const std::string &When) {
  const Statement Around = statementOf(Node);
  if (!Around.Tokens || Around.Tokens.First->InDirective ||
      (!After.empty() && !isa<Expr, DeclStmt>(Around.Node) &&
       Around.Node->getBeginLoc().isFileID()))
    return decline(Node->getBeginLoc(),
                   "there is no place here for another statement", When);
  const RawToken *First = Around.Tokens.First;
  std::string Outer =
      Lexer::getIndentationForLine(First->Loc, TU.Sources).str();
  const std::string Step = indentStep(Node);
  std::string Inner = Outer;

  // A new object must not be jumped over, nor outlive the CUDA context.
  const TokenSpan Function = TU.Raw.in(TU.Code.owner(Node)->getSourceRange());
  const bool Declares = llvm::any_of(Before, [](const Claim::Piece &Line) {
    return StringRef(Line.Text).contains("vector<");
  });
  const bool Confine = Declares && llvm::any_of(Function, [](auto &Token) {
                         return Token.isAnyOf({"goto", "cudaDeviceReset"});
                       });
  if ((Confine || !Around.HasBlock) && isa<DeclStmt>(Around.Node))
    return decline(Node->getBeginLoc(),
                   "a temporary vector cannot be given a scope here", When);
  if (!Around.HasBlock) {
    Outer = Lexer::getIndentationForLine(
                TU.Code.parent(Around.Node)->getBeginLoc(), TU.Sources)
                .str();
    if (TU.Sources.getSpellingLineNumber(First[-1].Loc) ==
        TU.Sources.getSpellingLineNumber(First->Loc)) {
      Inner = Outer + Step;
      add(First[-1].end(), First->Loc, {{When, " {\n" + Inner}});
    } else {
      add(First[-1].end(), First[-1].end(), {{When, " {"}});
    }
  } else if (Confine) {
    Inner = Outer + Step;
    add(First->Loc, First->Loc, {{When, "{\n" + Inner}});
  }

  Pieces Above;
  for (const auto &[Condition, Text] : Before)
    Above.push_back(
        {Condition,
         llvm::join(llvm::split(Text, '\n'), "\n" + Inner) + "\n" + Inner});
  add(First->Loc, First->Loc, std::move(Above));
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

Editor &Editor::addLineBefore(const Stmt *Node, std::string Line) {
  return surround(Node, {{"", std::move(Line)}}, {});
}

Editor &Editor::removeCallStatement(const Expr *Site, const std::string &When) {
  const Statement Around = statementOf(Site);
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

namespace {
/// What each file includes, read once however many fixes ask.
class IncludeLists {
public:
  explicit IncludeLists(Unit &TU) : Sources(TU.Sources) {
    Style.IncludeBlocks = tooling::IncludeStyle::IBS_Preserve;
    Style.IncludeCategories = {
        {"^<thrust/", 1, 0, true}, {"^<", 2, 0, true}, {".*", 3, 0, true}};
    Style.IncludeIsMainRegex = "$";
    Style.MainIncludeChar = tooling::IncludeStyle::MICD_Quote;
  }

  const tooling::HeaderIncludes &of(FileID File) {
    return Lists
        .try_emplace(File,
                     Sources.getBufferName(Sources.getLocForStartOfFile(File)),
                     Sources.getBufferData(File), Style)
        .first->second;
  }

private:
  const SourceManager &Sources;
  tooling::IncludeStyle Style;
  std::map<FileID, tooling::HeaderIncludes> Lists;
};

/// The names that fixes have taken, so that two fixes never pick the same one.
struct TakenNames {
  explicit TakenNames(Unit &) {}
  std::map<std::pair<SourceLocation, std::string>, SourceLocation> Sites;
};
} // namespace

Editor &Editor::include(SourceLocation Near, StringRef Header,
                        std::string When) {
  const FileID File = TU.Sources.getFileID(TU.Sources.getFileLoc(Near));
  if (const auto Insertion = TU.get<IncludeLists>().of(File).insert(
          Header, true, tooling::IncludeDirective::Include)) {
    const SourceLocation Loc =
        TU.Sources.getComposedLoc(File, Insertion->getOffset());
    add(Loc, Loc, {{std::move(When), Insertion->getReplacementText().str()}});
  }
  return *this;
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

  const TokenSpan Nearby = TU.Raw.in(Scope->getSourceRange());
  for (unsigned Number = 1;; ++Number) {
    std::string Name = Joined + (Number > 1 ? std::to_string(Number) : "");
    if (isa<RecordDecl>(Scope) && Base.ends_with("_"))
      Name += '_';
    if (llvm::none_of(Nearby, [&](auto &Token) { return Token.is(Name); }) &&
        !TU.AST.Idents.get(Name).hasMacroDefinition() &&
        TU.get<TakenNames>()
                .Sites.try_emplace({Scope->getLocation(), Name}, Site)
                .first->second == Site)
      return Name;
  }
}

void Editor::claim(const NamedDecl *Declaration) {
  SmallString<128> Usr;
  index::generateUSRForDecl(Declaration, Usr);
  Share.Key = Usr.str();
  Share.Name = nameOf(Declaration).str();
  if (llvm::any_of(Declaration->redecls(), [&](const Decl *Each) {
        return !TU.Sources.isInMainFile(Each->getLocation());
      }))
    Share.Visible = Reach::Header;
  else if (isa<FunctionDecl>(Declaration) && !Declaration->isTemplated() &&
           Declaration->isExternallyVisible())
    Share.Visible = Reach::Linkage;
}

Editor &Editor::decline(SourceLocation Loc, std::string Reason,
                        std::string When) {
  Share.Vetoes.push_back(
      {std::move(When), {TU.locate(Loc), std::move(Reason)}});
  return *this;
}

Editor &Editor::groupAt(const Stmt *Node) {
  // The instances of a template stay apart, so that their edits are compared.
  const FunctionDecl *Function = TU.Code.function(Node);
  if (!Function || !Function->isTemplateInstantiation()) {
    const Location Where = TU.locate(Node->getBeginLoc());
    Share.Key = Where.Path + "@" + std::to_string(Where.Offset);
  }
  return *this;
}

Editor &Editor::guess(std::string When) {
  Share.Guesses.push_back(std::move(When));
  return *this;
}

void Editor::need(std::string Condition) {
  Share.Needs.push_back(std::move(Condition));
}

Claim Editor::finish() {
  llvm::append_range(Share.Drafts, std::exchange(Closers, {}));
  return Share;
}

} // namespace clang::cudatidy
