#include "checks/rewrite/Editor.h"
#include "checks/core/linking/Elsewhere.h"
#include "checks/cuda/calls/Effects.h"
#include "clang/Index/USRGeneration.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

namespace clang::cudatidy {

static constexpr llvm::StringLiteral InMacro =
    "this code comes from the body of a macro";
static constexpr llvm::StringLiteral InOtherUnit =
    "this code is part of another file";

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
    return At->is(Name) && (At[1].is("=") || At[-2].isAnyOf({"swap", "move"}) ||
                            (At[1].isAnyOf({".", "->"}) &&
                             changesStorage(memberUseOf(At[2].Text))));
  });
}

std::string Editor::keep(const Expr *Value) {
  const StringRef Text = TU.text(Value->getSourceRange());
  if (Text.empty())
    decline(Value->getBeginLoc(), InMacro.str());
  else if (TU.get<Elsewhere>().standIn(Value))
    decline(Value->getBeginLoc(), InOtherUnit.str());
  return Text.str();
}

std::string Editor::text(const Expr *Value) {
  if (sideEffectOf(Value, TU) != SideEffect::None)
    decline(Value->getBeginLoc(),
            TU.quote(Value) +
                " may have a side effect, so it cannot be repeated or moved");
  for (const RawToken &Token : TU.Raw.in(Value->getSourceRange()))
    for (const NamedDecl *Each : TU.Code.namedAt(Token.Loc).take_front())
      if (isa<VarDecl, FieldDecl>(Each) && !Token.isQualified() &&
          Token.is(nameOf(Each)))
        Quoted.insert({cast<ValueDecl>(Each), TU.Code.function(Value)});
  return keep(Value);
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
  if (TU.get<Elsewhere>().holds(Range.getBegin())) {
    decline(Near, InOtherUnit.str());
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

Editor &Editor::swap(const Expr *Left, const Expr *Right) {
  return replace(Left->getSourceRange(), keep(Right))
      .replace(Right->getSourceRange(), keep(Left));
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
  declineShadowedNames();
  llvm::append_range(Share.Drafts, std::exchange(Closers, {}));
  return Share;
}

} // namespace clang::cudatidy
