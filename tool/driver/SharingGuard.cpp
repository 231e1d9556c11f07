#include "tool/driver/SharingGuard.h"
#include "checks/core/UserCode.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace clang::cudatidy {

SharingGuard::SharingGuard(const SharedHeader &Header, Preprocessor &PP)
    : Header(Header), PP(PP), Visible(Header.Files.size()) {
  for (const auto &[Position, File] : llvm::enumerate(Header.Files))
    Positions[File.Path] = Position;
  for (const unsigned Position : Header.Forced)
    reveal(Position);
}

void SharingGuard::reveal(unsigned Position) {
  if (Visible.test(Position))
    return;
  Visible.set(Position);
  for (const unsigned Included : Header.Files[Position].Includes)
    reveal(Included);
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
  IsSame &= Changed.empty();
  reveal(Known->second);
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
  const MacroInfo *Info = Macro.getMacroInfo();
  if (!Info || !IsSame ||
      PP.getSourceManager().isInSystemHeader(Name.getLocation()))
    return;
  // Several headers may define one macro, as they do NULL.
  for (const MacroDirective *Each =
           PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo());
       Each; Each = Each->getPrevious())
    if (isa<DefMacroDirective>(Each) && isVisible(Each->getLocation()))
      return;
  IsSame = false;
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
    return Node->decls().empty() ||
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
    if (!Named || !Seen.insert(Named).second)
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
