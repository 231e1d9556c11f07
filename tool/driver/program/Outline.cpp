#include "tool/driver/program/Outline.h"
#include "checks/core/Tokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy {

Word wordOf(StringRef Identifier) {
  return Identifier.empty() ? 0 : llvm::xxh3_64bits(Identifier) | 1U;
}

namespace {
/// Walks the declarations of a file, and steps over the bodies of functions.
class OutlineReader {
public:
  OutlineReader(ArrayRef<StringRef> Tokens, Outline &Found)
      : Tokens(Tokens), Found(Found) {}

  void read();

private:
  StringRef at(size_t Index) const {
    return Index < Tokens.size() ? Tokens[Index] : "";
  }
  size_t partnerOf(size_t Open, StringRef Closer) const;
  size_t beforeArguments(size_t Last) const;
  size_t bodyAfter(size_t Close) const;
  void define(size_t Open);

  ArrayRef<StringRef> Tokens;
  Outline &Found;
  /// Where the current declaration starts.
  size_t Start = 0;
  /// For each open brace, whether what it holds is hidden from other files.
  SmallVector<bool> Hidden{false};
};
} // namespace

size_t OutlineReader::partnerOf(size_t Open, StringRef Closer) const {
  size_t Index = Open;
  for (int Depth = 1; Depth > 0 && ++Index < Tokens.size();)
    Depth += (Tokens[Index] == Tokens[Open]) - (Tokens[Index] == Closer);
  return Index;
}

/// Steps back over the arguments of a template, if some end at Last.
size_t OutlineReader::beforeArguments(size_t Last) const {
  size_t Index = Last;
  for (int Depth = 0; Index + 1 > Start; --Index) {
    if (Depth == 0 && !at(Index).starts_with(">"))
      return Index;
    Depth += static_cast<int>(at(Index).count('>') - at(Index).count('<'));
  }
  return Last;
}

/// The brace of the body that follows a list of parameters, or else zero.
size_t OutlineReader::bodyAfter(size_t Close) const {
  size_t Index = Close + 1;
  while (llvm::is_contained(
      {"const", "noexcept", "override", "final", "&", "&&", "try"}, at(Index)))
    ++Index;
  if (at(Index) != ":" && at(Index) != "->")
    return at(Index) == "{" ? Index : 0;
  const bool HasInitializers = at(Index) == ":";
  for (; Index < Tokens.size() && at(Index) != ";"; ++Index)
    if (at(Index) == "(")
      Index = partnerOf(Index, ")");
    else if (at(Index) == "{" && HasInitializers && at(Index - 1) != ")" &&
             at(Index - 1) != "}")
      Index = partnerOf(Index, "}");
    else if (at(Index) == "{")
      return Index;
  return 0;
}

void OutlineReader::define(size_t Open) {
  const ArrayRef<StringRef> Head = Tokens.slice(Start, Open - Start);
  if (Hidden.back() || Head.empty() || llvm::is_contained(Head, "static") ||
      llvm::is_contained(Head, "inline"))
    return;
  const StringRef *Operator = llvm::find(Head, "operator");
  const size_t Name = Operator != Head.end() ? Operator - Tokens.data()
                                             : beforeArguments(Open - 1);
  const size_t Colons = Name - (at(Name - 1) == "~" ? 2 : 1);
  const StringRef Scope =
      at(Colons) == "::" ? at(beforeArguments(Colons - 1)) : "";
  if (at(Name) == "main" && Scope.empty())
    Found.HasMain = true;
  else
    Found.Defined.push_back({wordOf(at(Name)), wordOf(Scope)});
}

void OutlineReader::read() {
  for (size_t Index = 0; Index < Tokens.size(); ++Index) {
    const StringRef Token = Tokens[Index];
    if (Token == "(") {
      const size_t Close = partnerOf(Index, ")");
      const size_t Body = bodyAfter(Close);
      if (Body != 0)
        define(Index);
      Index = Body != 0 ? partnerOf(Body, "}") : Close;
    } else if (Token == "{") {
      const bool IsOpenScope =
          at(Index - 2) == "extern" ||
          (at(Index - 1) != "namespace" &&
           llvm::is_contained(Tokens.slice(Start, Index - Start), "namespace"));
      Hidden.push_back(Hidden.back() || !IsOpenScope);
    } else if (Token == "}" && Hidden.size() > 1) {
      Hidden.pop_back();
    } else if (at(Index - 1) == "*" && isValidAsciiIdentifier(Token) &&
               llvm::is_contained({";", ",", "=", "[", "{"}, at(Index + 1))) {
      Found.Pointers.push_back(wordOf(Token));
    }
    if (llvm::is_contained({";", "{", "}"}, at(Index)))
      Start = Index + 1;
  }
}

/// Leaves out the lines that start with `#`.
static std::vector<StringRef> withoutDirectives(ArrayRef<StringRef> Tokens) {
  std::vector<StringRef> Kept;
  bool InDirective = false;
  for (const auto &[Index, Token] : llvm::enumerate(Tokens)) {
    if (InDirective) {
      const char *Last = Tokens[Index - 1].end();
      const StringRef Gap(Last, Token.begin() - Last);
      InDirective = Gap.count('\n') <= Gap.count('\\');
    }
    InDirective |= Token == "#";
    if (!InDirective)
      Kept.push_back(Token);
  }
  return Kept;
}

Outline::Outline(const std::string &Text) {
  const std::vector<StringRef> Tokens = spellingsIn(Text);
  OutlineReader(withoutDirectives(Tokens), *this).read();
  llvm::DenseSet<uint64_t> Distinct;
  for (const StringRef Token : Tokens)
    if (isAsciiIdentifierStart(Token.front()))
      Distinct.insert(wordOf(Token));
  Words.assign(Distinct.begin(), Distinct.end());
  llvm::sort(Words);
}

} // namespace clang::cudatidy
