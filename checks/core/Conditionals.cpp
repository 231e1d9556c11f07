#include "checks/core/Conditionals.h"

namespace clang::cudatidy {

bool startsDirective(const RawToken *Token) {
  return Token->InDirective && Token->is("#") &&
         (!Token[-1].InDirective ||
          Token[1].isAnyOf({"if", "ifdef", "ifndef", "elif", "else", "endif",
                            "define", "undef", "include", "pragma", "error"}));
}

TokenSpan directiveAround(const RawToken *Token) {
  TokenSpan Span{Token, Token};
  while (Span.First[-1].InDirective && !startsDirective(Span.First))
    --Span.First;
  while (Span.Last[1].InDirective && !startsDirective(Span.Last + 1))
    ++Span.Last;
  return Span;
}

const std::deque<Arm> &Conditionals::armsIn(FileID File) {
  const auto [Entry, IsNew] = Arms.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  const TokenSpan All = TU.Raw.inFile(File);
  SmallVector<Arm *> Open;
  for (const RawToken *At = All.begin(); At < All.end(); ++At) {
    if (!startsDirective(At))
      continue;
    const Arm *Earlier = nullptr;
    if (At[1].isAnyOf({"elif", "else", "endif"}) && !Open.empty()) {
      Open.back()->Tokens.Last = At - 1;
      Earlier = Open.pop_back_val();
    }
    if (At[1].isAnyOf({"if", "ifdef", "ifndef", "elif", "else"}))
      Open.push_back(&Entry->second.emplace_back(
          Arm{{At, All.Last}, Open.empty() ? nullptr : Open.back(), Earlier}));
  }
  return Entry->second;
}

static bool isIncludeGuard(const Arm &Each) {
  const RawToken *At = Each.Tokens.First;
  // With nothing but the definition in it, it gives a macro its default.
  return At[1].is("ifndef") && At[4].is("define") && At[5].is(At[2].Text) &&
         Each.Tokens.Last[2].is("endif") &&
         directiveAround(At + 4).Last != Each.Tokens.Last;
}

const Arm *Conditionals::around(const RawToken *Token) {
  if (!Token || Token->isPadding())
    return nullptr;
  const std::deque<Arm> &All = armsIn(TU.Sources.getFileID(Token->Loc));
  const auto After = llvm::partition_point(
      All, [&](const Arm &Each) { return Each.Tokens.First <= Token; });
  const Arm *Found = After == All.begin() ? nullptr : &*std::prev(After);
  while (Found && (!Found->holds(Token) || isIncludeGuard(*Found)))
    Found = Found->Outer;
  return Found;
}

ArrayRef<TokenSpan> Conditionals::definitions() {
  if (Definitions)
    return *Definitions;
  // A header of macros declares nothing, so the index does not list it.
  llvm::SetVector<FileID> Files(llvm::from_range, TU.Read);
  Files.insert_range(TU.Code.files());
  for (unsigned Index = 1; Index < TU.Sources.local_sloc_entry_size(); ++Index)
    if (const SrcMgr::SLocEntry &Each = TU.Sources.getLocalSLocEntry(Index);
        Each.isFile() &&
        !SrcMgr::isSystem(Each.getFile().getFileCharacteristic()) &&
        Each.getFile().getContentCache().OrigEntry)
      Files.insert(TU.Sources.getFileID(
          SourceLocation::getFromRawEncoding(Each.getOffset())));
  Definitions.emplace();
  for (const FileID File : Files)
    for (const RawToken &Token : TU.Raw.inFile(File))
      if (startsDirective(&Token) && (&Token)[1].is("define"))
        Definitions->push_back(directiveAround(&Token));
  return *Definitions;
}

} // namespace clang::cudatidy
