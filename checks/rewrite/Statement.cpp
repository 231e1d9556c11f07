#include "checks/rewrite/Statement.h"
#include "checks/core/Conditionals.h"
#include "checks/cuda/calls/Effects.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

namespace clang::cudatidy {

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

Statement Statement::around(const Stmt *Inner, Unit &TU) {
  const Stmt *Node = Inner;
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
    // A pragma such as `unroll` is part of its statement; head() finds it.
    const Stmt *Plain = Node;
    if (const auto *Hinted = dyn_cast<AttributedStmt>(Node);
        Hinted && isa<LoopHintAttr>(Hinted->getAttrs().front()))
      Plain = Hinted->getSubStmt();
    TokenSpan Span = TU.Raw.in(
        TU.Sources.getExpansionRange(Plain->getSourceRange()).getAsRange());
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

/// Whether a pragma is about the next statement, and not one of its own.
static bool appliesToNext(TokenSpan Directive) {
  const RawToken *At = Directive.First;
  return At[1].is("pragma") &&
         !(At[2].is("omp") && At[3].isAnyOf({"barrier", "taskwait", "flush"}));
}

const RawToken *Statement::head() const {
  const RawToken *Head = Tokens.First;
  // The pragmas may lie in an #if of their own, which then goes with them.
  int Depth = 0;
  bool HasPragma = false;
  for (const RawToken *At = Head;;) {
    if (At[-1].InDirective) {
      const TokenSpan Directive = directiveAround(At - 1);
      At = Directive.First;
      Depth += At[1].is("endif") - At[1].Text.starts_with("if");
      HasPragma |= appliesToNext(Directive);
      if (Depth < 0 ||
          !(appliesToNext(Directive) || At[1].Text.starts_with("if") ||
            (Depth > 0 && At[1].isAnyOf({"endif", "else", "elif"}))))
        return Head;
    } else if (At[-1].is(")") && At[-4].is("_Pragma")) {
      At -= 4;
      HasPragma = true;
    } else if (At[-1].isWord() && !At[-1].isAnyOf({"else", "do"})) {
      // Only a macro for a pragma can stand here.
      --At;
      HasPragma = true;
    } else {
      return Head;
    }
    if (Depth == 0 && HasPragma)
      Head = At;
  }
}

SourceLocation Statement::start(const Unit &TU) const {
  const RawToken *Head = head();
  const auto [File, End] = TU.Sources.getDecomposedLoc(Head->Loc);
  const StringRef Code = TU.Sources.getBufferData(File);
  size_t Last =
      Head[-1].isPadding() ? End : TU.Sources.getFileOffset(Head[-1].end());
  Lexer Reader(TU.Sources.getLocForStartOfFile(File), TU.AST.getLangOpts(),
               Code.begin(), Code.begin() + Last, Code.end());
  Reader.SetCommentRetentionState(true);
  // A comment belongs to what follows if it starts a line and no gap follows.
  SourceLocation Start;
  for (Token Next;;) {
    Reader.LexFromRawLexer(Next);
    const size_t Offset = TU.Sources.getFileOffset(Next.getLocation());
    const size_t Breaks = Code.slice(Last, Offset).count('\n');
    if (Breaks > 1 || (Breaks == 1 && Start.isInvalid()))
      Start = Next.getLocation();
    if (Next.isNot(tok::comment))
      return Start.isValid() ? Start : Head->Loc;
    Last = Offset + Next.getLength();
  }
}

static bool mayBeSkipped(const Stmt *Child, const Stmt *Parent) {
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Parent))
    return Child != Choice->getCond();
  if (const auto *Logic = dyn_cast<BinaryOperator>(Parent))
    return Logic->isLogicalOp() && Child == Logic->getRHS();
  return !isa<DoStmt>(Parent) && isBodyOf(Parent, Child);
}

static bool comesAfterEffect(const Stmt *Child, const Stmt *Parent, Unit &TU) {
  SmallVector<const Stmt *> Order(Parent->children());
  if (const auto *Store = dyn_cast<BinaryOperator>(Parent);
      Store && Store->isAssignmentOp())
    std::ranges::reverse(Order);
  return std::any_of(Order.begin(), llvm::find(Order, Child),
                     [&](const Stmt *Each) {
                       return sideEffectOf(Each, TU) == SideEffect::Any;
                     });
}

StringRef Statement::obstacle(const Stmt *Inner, Timing Needed, bool IsBefore,
                              Unit &TU) const {
  if (!Tokens || Tokens.First->InDirective ||
      (!IsBefore && !isa<Expr, DeclStmt>(Node) && Node != Inner &&
       Node->getBeginLoc().isFileID()))
    return "there is no place here for another statement";
  const RawToken *Previous = head() - 1;
  if (!IsBefore && head() != Tokens.First)
    return "a pragma governs this statement, and would not govern the next";
  while (Previous->InDirective)
    --Previous;
  if (Previous != head() - 1 &&
      !(HasBlock && Previous->isAnyOf({";", "{", "}", ":"})))
    return "an #if decides what governs this statement";
  for (const Stmt *Child = Inner; Child != Node;
       Child = TU.Code.parent(Child)) {
    const Stmt *Parent = TU.Code.parent(Child);
    if (Needed == Timing::Exact && mayBeSkipped(Child, Parent))
      return "this runs only under a condition in the same statement or macro";
    if (IsBefore && Needed != Timing::Loose &&
        comesAfterEffect(Child, Parent, TU))
      return "the same statement first does something that may matter here";
  }
  return "";
}

} // namespace clang::cudatidy
