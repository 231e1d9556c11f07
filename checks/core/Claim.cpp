#include "checks/core/Claim.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace clang::cudatidy {

bool collide(const Edit &Left, const Edit &Right) {
  return Left.Path == Right.Path &&
         (Left.Offset == Right.Offset ||
          (Left.Offset < Right.Offset + Right.Length &&
           Right.Offset < Left.Offset + Left.Length));
}

static Note declined(const Note &Why) {
  return {Why.Where, "no fix: " + Why.Message};
}

std::variant<Fix, Note> resolve(llvm::ArrayRef<const Claim *> Claims) {
  const auto *const Defining = llvm::find_if(
      Claims, [](const Claim *Share) { return !Share->AwaitsDefinition; });
  if (Defining == Claims.end())
    return declined({{},
                     "the definition of '" + Claims.front()->Name +
                         "' is not among the files being checked"});
  const Claim &Leader = **Defining;
  const llvm::StringSet<> Needed(llvm::from_range, Leader.Needs);
  llvm::StringSet<> NeededByAny;
  for (const Claim *Share : Claims)
    NeededByAny.insert_range(Share->Needs);
  auto Holds = [&](llvm::StringRef When) {
    // "!x" holds unless some unit needs x, which lets one unit leave a piece
    // of code to whichever other can handle it.
    if (When.consume_front("!"))
      return !NeededByAny.contains(When);
    return When.empty() || Needed.contains(When);
  };

  Fix Result{Leader.Title};
  std::vector<std::pair<Edit, const Location *>> Edits;
  std::set<Edit> Seen;
  for (const Claim *Share : Claims) {
    if (Share->Definition && Share->Definition != Leader.Definition)
      return declined({*Share->Definition,
                       "'" + Leader.Name + "' has a second definition here"});
    for (const Claim::Veto &Veto : Share->Vetoes)
      if (Holds(Veto.When))
        return declined(Veto.Why);
    Result.Safe &= llvm::none_of(Share->Guesses, Holds);
    for (const Claim::Draft &Draft : Share->Drafts) {
      llvm::SmallVector<llvm::StringRef> Texts;
      for (const Claim::Piece &Piece : Draft.Pieces)
        if (Holds(Piece.When))
          Texts.push_back(Piece.Text);
      Edit Chosen{Draft.Where.Path, Draft.Where.Offset, Draft.Where.Length,
                  llvm::join(Texts, Draft.Separator)};
      if (!Texts.empty() && Seen.insert(Chosen).second)
        Edits.emplace_back(std::move(Chosen), &Draft.Where);
    }
  }

  // Insertions at one place keep their order, and go before a replacement.
  llvm::stable_sort(Edits, [](const auto &Left, const auto &Right) {
    return std::tie(Left.first.Path, Left.first.Offset, Left.first.Length) <
           std::tie(Right.first.Path, Right.first.Offset, Right.first.Length);
  });
  std::vector<Edit> Joined;
  for (auto &[Next, Where] : Edits) {
    Edit *Last = Joined.empty() ? nullptr : &Joined.back();
    if (!Last || !collide(*Last, Next)) {
      Joined.push_back(std::move(Next));
    } else if (Last->Length == 0) {
      Last->Length = Next.Length;
      Last->Text += Next.Text;
    } else {
      return declined({*Where, "this code would need two different edits"});
    }
  }
  Result.Edits = {std::make_shared<std::vector<Edit>>(std::move(Joined))};
  return Result;
}

} // namespace clang::cudatidy
