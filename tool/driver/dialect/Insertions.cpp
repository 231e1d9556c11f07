#include "tool/driver/dialect/Insertions.h"

namespace clang::cudatidy {
namespace {

class Inserter {
public:
  explicit Inserter(Preprocessor &PP) : PP(&PP) {}

  void operator()(const Token &Next);

private:
  void insert(const Token &Before, tok::TokenKind Kind, StringRef Name = "");

  Preprocessor *PP;
  tok::TokenKind Last = tok::semi;
  /// How many brackets are open.
  int Depth = 0;
  /// The depths of the sizes of a launch, and of the operands of an `asm`.
  std::optional<int> InLaunch;
  std::optional<int> InAssembly;
};

/// The watcher sees the parser's own token, and so can take its place.
void Inserter::insert(const Token &Before, tok::TokenKind Kind,
                      StringRef Name) {
  // The parser would meet its earlier copy of the token again.
  if (PP->isBacktrackEnabled())
    return;
  PP->EnterToken(Before, true);
  auto &Added = const_cast<Token &>(Before);
  const SourceLocation Loc = Before.getLocation();
  Added.startToken();
  Added.setKind(Kind);
  Added.setLocation(Loc);
  if (!Name.empty())
    Added.setIdentifierInfo(PP->getIdentifierInfo(Name));
}

void Inserter::operator()(const Token &Next) {
  const tok::TokenKind Kind = Next.getKind();
  if (Kind == tok::l_brace && InLaunch == Depth &&
      (Last == tok::lesslessless || Last == tok::comma))
    insert(Next, tok::identifier, "dim3");
  else if (Kind == tok::string_literal && InAssembly == Depth &&
           Last == tok::r_paren)
    insert(Next, tok::comma);
  else if (Kind == tok::identifier && Depth == 0 &&
           (Last == tok::semi || Last == tok::r_brace) &&
           Next.getIdentifierInfo()->isStr("main"))
    insert(Next, tok::kw_int, "int");

  Last = Kind;
  if (Kind == tok::l_paren || Kind == tok::l_brace || Kind == tok::l_square)
    ++Depth;
  else if (Kind == tok::r_paren || Kind == tok::r_brace ||
           Kind == tok::r_square)
    --Depth;
  else if (Kind == tok::lesslessless)
    InLaunch = Depth;
  else if (Kind == tok::kw_asm)
    InAssembly = Depth + 1;
  else if (Kind == tok::semi)
    InLaunch = InAssembly = std::nullopt;
  else if (Kind == tok::greatergreatergreater)
    InLaunch.reset();
}

} // namespace

void insertWhatNvccAssumes(Preprocessor &PP) {
  PP.setTokenWatcher(Inserter(PP));
}

} // namespace clang::cudatidy
