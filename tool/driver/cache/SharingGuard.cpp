#include "tool/driver/cache/SharingGuard.h"
#include "checks/core/Tokens.h"
#include "checks/core/UserCode.h"
#include "tool/driver/system/Files.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/HeaderSearch.h"

namespace clang::cudatidy {

SharingGuard::SharingGuard(const Sharing &Offer, Preprocessor &PP)
    : Header(*Offer.Header), Shadowed(Offer.Shadowed), PP(PP),
      Visible(Header.Files.size()) {
  for (const auto &[Position, File] : llvm::enumerate(Header.Files))
    Positions[File.Path] = Position;
  replay(Header.Forced);
}

SharingGuard::Progress SharingGuard::suspend() {
  for (const auto &[Macro, Info] : std::exchange(Hidden, {}))
    if (!Macro->hasMacroDefinition())
      PP.appendDefMacroDirective(Macro, Info);
  Progress SoFar{Included};
  for (const IdentifierInfo *Macro : Changed)
    SoFar.Changed.push_back(Macro->getName().str());
  return SoFar;
}

void SharingGuard::resume(const Progress &SoFar) {
  for (const uint32_t Position : SoFar.Included)
    reveal(Position);
  for (const std::string &Macro : SoFar.Changed)
    Changed.insert(PP.getIdentifierInfo(Macro));
}

/// The name of a macro with parameters is free for other things, as in
/// `template <int MAX>`.
static bool hasUseOf(StringRef Macro, bool HasParameters,
                     const std::string &Text) {
  const std::vector<StringRef> Words = spellingsIn(Text);
  for (size_t At = 0; At < Words.size(); ++At)
    if (Words[At] == Macro &&
        (!HasParameters || At < 2 || At + 1 == Words.size() ||
         Words[At + 1] == "(" || Words[At - 1] == "(" ||
         Words[At - 1] == "defined" || Words[At - 2] == "#"))
      return true;
  return false;
}

bool SharingGuard::mayReadDifferently(StringRef Path) const {
  if (Changed.empty() && Shadowed.empty())
    return false;
  const std::string Text = peekAt(Path);
  if (llvm::any_of(Shadowed, [&](StringRef Name) {
        return StringRef(Text).contains(Name);
      }))
    return true;
  // Lexing is slower than searching, so it only weeds out comments and parts
  // of longer names.
  return llvm::any_of(Changed, [&](const IdentifierInfo *Macro) {
    const MacroInfo *Info = PP.getMacroInfo(Macro);
    return StringRef(Text).contains(Macro->getName()) &&
           hasUseOf(Macro->getName(), Info && Info->isFunctionLike(), Text);
  });
}

void SharingGuard::reveal(unsigned Position) {
  if (Visible.test(Position))
    return;
  Visible.set(Position);
  IsSame = IsSame && !mayReadDifferently(Header.Files[Position].Path);
  replay(Header.Files[Position].Steps);
}

void SharingGuard::replay(ArrayRef<SharedHeader::Step> Steps) {
  using enum SharedHeader::Step::Kind;
  for (const auto &[Does, Subject, Value] : Steps)
    if (Does == Include)
      reveal(Subject);
    else if (Does == SetMacro)
      MacroValues[Subject] = Value;
    else
      IsSame = IsSame && MacroValues.lookup(Subject) == Value;
}

bool SharingGuard::isOverridden(const IdentifierInfo *Macro) const {
  const uint32_t Name = SharedHeader::hashOf(Macro->getName());
  const auto Here = MacroValues.find(Name);
  return Here != MacroValues.end() && !Changed.contains(Macro) &&
         std::ranges::lower_bound(Header.FinalMacros, Name, {},
                                  &SharedHeader::Step::Subject)
                 ->Body != Here->second;
}

bool SharingGuard::isVisible(SourceLocation Loc) {
  const SourceManager &Sources = PP.getSourceManager();
  if (Loc.isInvalid() || !Sources.isLoadedSourceLocation(Loc))
    return true;
  const OptionalFileEntryRef File = Sources.getFileEntryRefForID(
      Sources.getFileID(Sources.getExpansionLoc(Loc)));
  if (!File)
    return true;
  const auto Known =
      Positions.find(PP.getFileManager().getCanonicalName(*File));
  return Known == Positions.end() || Visible.test(Known->second);
}

bool SharingGuard::hasVisibleDefinition(const IdentifierInfo *Macro) {
  // Several headers may define one macro, as they do NULL.
  for (const MacroDirective *Each = PP.getLocalMacroDirectiveHistory(Macro);
       Each; Each = Each->getPrevious())
    if (isa<DefMacroDirective>(Each) && isVisible(Each->getLocation()))
      return true;
  return false;
}

void SharingGuard::hideIfUnseen(IdentifierInfo *Macro, SourceLocation Near) {
  MacroInfo *Info = PP.getMacroInfo(Macro);
  if (!Info || hasVisibleDefinition(Macro))
    return;
  const SourceManager &Sources = PP.getSourceManager();
  // Without its guard, Clang would read the header again.
  if (const OptionalFileEntryRef File = Sources.getFileEntryRefForID(
          Sources.getFileID(Info->getDefinitionLoc()));
      File && Info->isUsedForHeaderGuard())
    PP.getHeaderSearchInfo().MarkFileIncludeOnce(*File);
  PP.appendMacroDirective(Macro, new (PP.getPreprocessorAllocator())
                                     UndefMacroDirective(Near));
  Hidden.emplace_back(Macro, Info);
}

void SharingGuard::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                    SrcMgr::CharacteristicKind Kind, FileID,
                                    SourceLocation) {
  if (Reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(Kind))
    return;
  const SourceManager &Sources = PP.getSourceManager();
  // Clang's scanner of directives would leave out an #ifdef around plain code.
  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, PP.getLangOpts());
  bool AfterHash = false;
  bool InCondition = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    InCondition &= !Next.isAtStartOfLine();
    const StringRef Word =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    if (AfterHash)
      InCondition = Word.starts_with("if") || Word.starts_with("elif");
    else if (InCondition && !Word.empty() && Header.mentions(Word))
      hideIfUnseen(PP.getIdentifierInfo(Word),
                   Sources.getLocForStartOfFile(File));
    AfterHash = Next.is(tok::hash) && Next.isAtStartOfLine();
  }
}

void SharingGuard::InclusionDirective(SourceLocation, const Token &, StringRef,
                                      bool, CharSourceRange,
                                      OptionalFileEntryRef File, StringRef,
                                      StringRef, const Module *, bool,
                                      SrcMgr::CharacteristicKind) {
  if (!File)
    return;
  const auto Known =
      Positions.find(PP.getFileManager().getCanonicalName(*File));
  if (Known == Positions.end() || Visible.test(Known->second))
    return;
  Included.push_back(Known->second);
  reveal(Known->second);
  llvm::erase_if(Hidden, [&](const auto &Each) {
    const auto [Macro, Info] = Each;
    if (!hasVisibleDefinition(Macro))
      return false;
    PP.appendDefMacroDirective(Macro, Info);
    return true;
  });
}

void SharingGuard::noteChange(const Token &Name) {
  const SourceManager &Sources = PP.getSourceManager();
  if (!Sources.isInSystemHeader(Name.getLocation()) &&
      Sources.getFileID(Name.getLocation()) != PP.getPredefinesFileID() &&
      Header.mentions(Name.getIdentifierInfo()->getName()))
    Changed.insert(Name.getIdentifierInfo());
}

void SharingGuard::MacroDefined(const Token &Name, const MacroDirective *) {
  noteChange(Name);
}

void SharingGuard::MacroUndefined(const Token &Name,
                                  const MacroDefinition &Macro,
                                  const MacroDirective *) {
  const MacroInfo *Info = Macro.getMacroInfo();
  if (Info &&
      PP.getSourceManager().isLoadedSourceLocation(Info->getDefinitionLoc()))
    noteChange(Name);
  else
    Changed.erase(Name.getIdentifierInfo());
}

void SharingGuard::noteUse(const Token &Name, const MacroDefinition &Macro) {
  const IdentifierInfo *Used = Name.getIdentifierInfo();
  if (IsSame && !PP.getSourceManager().isInSystemHeader(Name.getLocation()))
    IsSame = (!Macro || hasVisibleDefinition(Used)) && !isOverridden(Used);
}

void SharingGuard::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                                SourceRange, const MacroArgs *) {
  noteUse(Name, Macro);
}

void SharingGuard::Defined(const Token &Name, const MacroDefinition &Macro,
                           SourceRange) {
  noteUse(Name, Macro);
}

void SharingGuard::Ifdef(SourceLocation, const Token &Name,
                         const MacroDefinition &Macro) {
  noteUse(Name, Macro);
}

void SharingGuard::Ifndef(SourceLocation, const Token &Name,
                          const MacroDefinition &Macro) {
  noteUse(Name, Macro);
}

/// Stops at the first name that comes from a header that is not visible.
class SharingGuard::NameWalk : public ConstDynamicRecursiveASTVisitor {
public:
  explicit NameWalk(SharingGuard &Guard) : Guard(Guard) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Node) override {
    return isVisible(Node->getFoundDecl());
  }
  bool VisitOverloadExpr(const OverloadExpr *Node) override {
    // An operator in a template lists every overload that is declared so far.
    return Node->decls().empty() || !Node->getName().isIdentifier() ||
           llvm::any_of(Node->decls(),
                        [&](const Decl *Each) { return isVisible(Each); });
  }
  bool VisitTagTypeLoc(TagTypeLoc Loc) override {
    return isVisible(Loc.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Loc) override {
    return isVisible(Loc.getDecl());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc Loc) override {
    return isVisible(Loc.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Loc) override {
    return isVisible(Loc.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

private:
  bool isVisible(const Decl *Named) {
    // Clang declares a built-in wherever it is first used.
    if (!Named || (Named->isImplicit() && isa<FunctionDecl>(Named)) ||
        !Seen.insert(Named).second)
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(Named);
        Function && Function->getPrimaryTemplate())
      Named = Function->getPrimaryTemplate();
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(Named))
      Named = Template->getTemplatedDecl();
    // A class that is only declared is of little use, so ask for all of it.
    if (const auto *Tag = dyn_cast<TagDecl>(Named); Tag && Tag->getDefinition())
      return Guard.isVisible(Tag->getDefinition()->getLocation());
    return llvm::any_of(Named->redecls(), [&](const Decl *Each) {
      return Guard.isVisible(Each->getLocation());
    });
  }

  SharingGuard &Guard;
  llvm::DenseSet<const Decl *> Seen;
};

bool SharingGuard::approves(ASTContext &AST) {
  NameWalk Names(*this);
  return IsSame && llvm::all_of(userDeclarations(AST), [&](const Decl *Each) {
           return Names.TraverseDecl(Each);
         });
}

} // namespace clang::cudatidy
