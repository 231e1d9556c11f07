#include "tool/driver/cache/StepRecorder.h"
#include "checks/core/Tokens.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {
namespace {

/// Where a header comes from. The lower, the less its order matters.
enum class Provider : uint8_t {
  /// The compiler, the standard libraries and CUDA, which suit any order.
  Toolchain,
  /// The default folders, where the rest of the C library is.
  System,
  Other,
};

bool isStandardCHeader(StringRef Name) {
  return Name.consume_back(".h") &&
         llvm::is_contained({"assert", "ctype", "errno", "fenv", "inttypes",
                             "limits", "locale", "math", "setjmp", "signal",
                             "stdint", "stdio", "stdlib", "string", "time",
                             "uchar", "wchar", "wctype"},
                            Name);
}

std::vector<Provider> providersOf(const SharedHeader &Header,
                                  const Command &Build) {
  std::vector<std::string> Toolchain{absolutePath(clangResourceDirectory()),
                                     absolutePath(installedPath("include"))};
  std::vector<std::string> Others;
  for (const StringRef Folder : Build.libraryDirs())
    (holdsLibrary(Folder.str()) ? Toolchain : Others)
        .push_back(absolutePath(Folder));
  std::vector<Provider> Providers;
  for (const SharedHeader::File &File : Header.Files) {
    StringRef Path = File.Path;
    auto Holds = [&](StringRef Folder) { return isWithin(File.Path, Folder); };
    if (llvm::any_of(Toolchain, Holds) || Path.contains("/include/c++/") ||
        (Path.consume_front("/usr/include/") &&
         (isCudaHeader(Path) || isStandardCHeader(Path) ||
          Path.contains("/c++/"))))
      Providers.push_back(Provider::Toolchain);
    else
      Providers.push_back(llvm::any_of(Others, Holds) ? Provider::Other
                                                      : Provider::System);
  }
  return Providers;
}

} // namespace

StepRecorder::StepRecorder(Preprocessor &PP, SharedHeader &Header)
    : PP(PP), Header(Header) {
  // A plain name would have been replaced, had a macro come first.
  PP.setTokenWatcher([this](const Token &Next) {
    if (Next.is(tok::identifier) &&
        !Next.getIdentifierInfo()->hasMacroDefinition())
      read(Next.getIdentifierInfo());
  });
}

unsigned StepRecorder::positionOf(FileEntryRef File) {
  const auto [Known, IsNew] = Positions.try_emplace(File, Positions.size());
  if (IsNew)
    Header.Files.push_back({PP.getFileManager().getCanonicalName(File).str()});
  return Known->second;
}

void StepRecorder::InclusionDirective(SourceLocation, const Token &,
                                      StringRef Name, bool, CharSourceRange,
                                      OptionalFileEntryRef File, StringRef,
                                      StringRef, const Module *, bool,
                                      SrcMgr::CharacteristicKind) {
  if (!File)
    return;
  Header.Spellings.push_back(Name.str());
  note({Step::Kind::Include, positionOf(*File)});
}

void StepRecorder::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                    SrcMgr::CharacteristicKind, FileID,
                                    SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile)
    return Open.pop_back();
  const auto Entry = PP.getSourceManager().getFileEntryRefForID(File);
  if (!Entry)
    return Open.push_back({});
  const unsigned Position = positionOf(*Entry);
  Open.push_back(
      {Position, Entered.insert(*Entry).second ? Position : Open.back().Owner});
}

void StepRecorder::HasInclude(SourceLocation, StringRef Name, bool,
                              OptionalFileEntryRef,
                              SrcMgr::CharacteristicKind) {
  Header.Spellings.push_back(Name.str());
}

void StepRecorder::set(const Token &Name, uint32_t Value) {
  const IdentifierInfo *Macro = Name.getIdentifierInfo();
  Values[Macro] = Value;
  LastReaders.erase(Macro);
  note({Step::Kind::SetMacro, 0, Value}, Macro);
}

void StepRecorder::read(const IdentifierInfo *Name) {
  const unsigned Owner = Open.back().Owner;
  const auto [Last, IsFirst] = LastReaders.try_emplace(Name, Owner);
  if (IsFirst || std::exchange(Last->second, Owner) != Owner)
    note({Step::Kind::ReadMacro, 0, Values.lookup(Name)}, Name);
}

void StepRecorder::MacroDefined(const Token &Name,
                                const MacroDirective *Macro) {
  const MacroInfo &Info = *Macro->getMacroInfo();
  std::string Text = Info.isFunctionLike() ? "(" : "";
  for (const IdentifierInfo *Parameter : Info.params())
    Text += Parameter->getName().str() + ",";
  for (const Token &Each : Info.tokens())
    Text += " " + PP.getSpelling(Each);
  set(Name, SharedHeader::hashOf(Text) | 1U);
}

void StepRecorder::MacroUndefined(const Token &Name, const MacroDefinition &,
                                  const MacroDirective *) {
  set(Name, 0);
}

void StepRecorder::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                                SourceRange, const MacroArgs *) {
  read(Name.getIdentifierInfo());
  // In a condition, a name that is no macro counts as 0 without a word.
  if (const MacroInfo *Info = Macro.getMacroInfo();
      Info && PP.isParsingIfOrElifDirective())
    for (const Token &Each : Info->tokens())
      if (Each.is(tok::identifier))
        read(Each.getIdentifierInfo());
}

void StepRecorder::Ifdef(SourceLocation, const Token &Name,
                         const MacroDefinition &) {
  read(Name.getIdentifierInfo());
}

void StepRecorder::Ifndef(SourceLocation, const Token &Name,
                          const MacroDefinition &) {
  read(Name.getIdentifierInfo());
}

void StepRecorder::Elifdef(SourceLocation, const Token &Name,
                           const MacroDefinition &) {
  read(Name.getIdentifierInfo());
}

void StepRecorder::Elifndef(SourceLocation, const Token &Name,
                            const MacroDefinition &) {
  read(Name.getIdentifierInfo());
}

void StepRecorder::If(SourceLocation, SourceRange Condition,
                      ConditionValueKind) {
  const SourceManager &Sources = PP.getSourceManager();
  const std::string Text =
      Lexer::getSourceText(Sources.getExpansionRange(Condition), Sources,
                           PP.getLangOpts())
          .str();
  for (const StringRef Word : spellingsIn(Text))
    if (isValidAsciiIdentifier(Word))
      read(PP.getIdentifierInfo(Word));
}

void StepRecorder::Elif(SourceLocation Loc, SourceRange Condition,
                        ConditionValueKind Value, SourceLocation) {
  if (Value != CVK_NotEvaluated)
    If(Loc, Condition, Value);
}

void StepRecorder::finish(const Command &Build) {
  const std::vector<Provider> Providers = providersOf(Header, Build);
  llvm::DenseMap<const IdentifierInfo *,
                 llvm::SmallSetVector<std::pair<unsigned, unsigned>, 2>>
      Setters;
  for (const Event &Each : Events)
    if (Each.Taken.Does == Step::Kind::SetMacro && Each.In.Owner != NoFile)
      Setters[Each.Macro].insert({Each.In.File, Each.In.Owner});

  // Whether another header sets the macro, and their order may matter.
  auto IsHandedOver = [&](const Event &Each) {
    const auto Found = Setters.find(Each.Macro);
    if (Found == Setters.end() || Each.In.Owner == NoFile)
      return false;
    return llvm::any_of(Found->second, [&](const auto &Setter) {
      const auto [File, Owner] = Setter;
      // The C library's headers agree among themselves by reserved names.
      if (Each.Macro->getName().starts_with("_") &&
          Providers[File] != Provider::Other)
        return false;
      return Owner != Each.In.Owner &&
             std::max(Providers[File], Providers[Each.In.File]) !=
                 Provider::Toolchain;
    });
  };
  llvm::DenseSet<const IdentifierInfo *> Followed;
  for (const Event &Each : Events)
    if (IsHandedOver(Each))
      Followed.insert(Each.Macro);

  for (Event &Each : Events) {
    if (Each.Macro) {
      if (Each.Taken.Does == Step::Kind::SetMacro
              ? !Followed.contains(Each.Macro)
              : !IsHandedOver(Each))
        continue;
      Each.Taken.Subject = SharedHeader::hashOf(Each.Macro->getName());
    }
    (Each.In.Owner == NoFile ? Header.Forced
                             : Header.Files[Each.In.Owner].Steps)
        .push_back(Each.Taken);
  }
  for (const IdentifierInfo *Macro : Followed)
    Header.FinalMacros.push_back({Step::Kind::SetMacro,
                                  SharedHeader::hashOf(Macro->getName()),
                                  Values.lookup(Macro)});
  std::ranges::sort(Header.FinalMacros, {}, &Step::Subject);
}

} // namespace clang::cudatidy
