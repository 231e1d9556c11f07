#include "tool/driver/project/Exclusions.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

static constexpr llvm::StringLiteral OptionName = "cuda-tidy.Exclude";

static SmallVector<StringRef> configuredGlobs(const Job &Task) {
  SmallVector<StringRef> Globs;
  const auto Setting = Task.Options.CheckOptions.find(OptionName);
  if (Setting != Task.Options.CheckOptions.end())
    llvm::SplitString(Setting->second.Value, Globs, ";\n");
  for (StringRef &Glob : Globs)
    Glob = Glob.trim();
  llvm::erase(Globs, "");
  return Globs;
}

llvm::Error Exclusions::compile(StringRef Glob, const Twine &Origin) {
  if (Patterns.contains(Glob))
    return llvm::Error::success();
  const std::string Path =
      Glob.starts_with("../")
          ? absolutePath(Glob)
          : llvm::sys::path::remove_leading_dotslash(Glob).rtrim('/').str();
  // As in .gitignore, "a/**/b" also stands for "a/b".
  auto Text = std::make_unique<std::string>(
      llvm::join(llvm::split(Path, "/**/"), "/{,*/}"));
  constexpr size_t MostAlternatives = 1024;
  Expected<llvm::GlobPattern> Matcher =
      llvm::GlobPattern::create(*Text, MostAlternatives);
  if (!Matcher)
    return llvm::createStringError(Origin + ": '" + Glob + "' is not valid: " +
                                   llvm::toString(Matcher.takeError()));
  Patterns.try_emplace(Glob.str(), Pattern{std::move(Text), *Matcher});
  return llvm::Error::success();
}

Expected<Exclusions> Exclusions::read(ArrayRef<std::string> Globs,
                                      ArrayRef<Job> Jobs, std::string Root) {
  Exclusions Read;
  Read.Root = std::move(Root);
  Read.Everywhere = Globs;
  for (const StringRef Glob : Globs)
    if (llvm::Error Failure = Read.compile(Glob, "--exclude"))
      return Failure;
  for (const Job &Task : Jobs)
    for (const StringRef Glob : configuredGlobs(Task))
      if (llvm::Error Failure = Read.compile(Glob, OptionName))
        return Failure;
  return Read;
}

bool Exclusions::matches(StringRef Glob, StringRef Path) const {
  const auto &[Text, Matcher] = Patterns.find(Glob)->second;
  const size_t Top =
      isWithin(Path, Root) ? StringRef(Root).rtrim('/').size() : 0;
  // The file, then each folder that it is in.
  for (; Path.size() > Top; Path = Path.take_front(Path.rfind('/'))) {
    if (Matcher.match(Path.drop_front(Top)) ||
        (Text->starts_with("/") && Matcher.match(Path)))
      return true;
    for (StringRef Tail = Path.drop_front(Top + 1); !Tail.empty();
         Tail = Tail.split('/').second)
      if (Matcher.match(Tail))
        return true;
  }
  return false;
}

bool Exclusions::covers(StringRef Path, const Job &Task) const {
  auto Matches = [&](StringRef Glob) { return matches(Glob, Path); };
  return Path.starts_with("/") &&
         (llvm::any_of(Everywhere, Matches) ||
          llvm::any_of(configuredGlobs(Task), Matches));
}

void Exclusions::enforce(FileResult &Result, const Job &Task) const {
  constexpr llvm::StringLiteral Why = "it would change a file that is excluded";
  for (Finding &Found : Result.Findings) {
    if (covers(Found.Where.Path, Task)) {
      Found.Suppressed = true;
    } else if (Found.Remedy &&
               llvm::any_of(Found.Remedy->Edits.paths(), [&](StringRef Path) {
                 return covers(Path, Task);
               })) {
      Found.Remedy.reset();
      Found.Notes.push_back({Found.Where, ("no fix: " + Why).str()});
    }
  }
  for (Claim &Share : Result.Claims)
    for (const Claim::Draft &Draft : Share.Drafts)
      if (covers(Draft.Where.Path, Task))
        for (const Claim::Piece &Piece : Draft.Pieces)
          Share.Vetoes.push_back({Piece.When, {Draft.Where, Why.str()}});
}

} // namespace clang::cudatidy
