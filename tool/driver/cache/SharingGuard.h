// Watches a parse on top of a shared header for signs that the file would have
// meant something else by itself: a macro or a file of its own that could have
// changed a header, headers in an order that changes one, or a name from a
// header that it never includes.
//
// Code often asks whether a library is included by testing one of its macros.
// The guard hides those until their header is included, so such code can share.

#pragma once

#include "tool/driver/cache/SharedHeader.h"
#include "tool/driver/parse/Intake.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

class SharingGuard : public PPCallbacks {
public:
  SharingGuard(const Sharing &Offer, Preprocessor &PP);

  /// What it has seen of a header that is to be precompiled.
  struct Progress {
    std::vector<uint32_t> Included;
    std::vector<std::string> Changed;
  };

  /// Also puts back the macros that it has hidden.
  Progress suspend();
  void resume(const Progress &SoFar);
  /// Whether sharing made no difference. Call it at the end of the file.
  bool approves(ASTContext &AST);

private:
  class NameWalk;

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override;
  void InclusionDirective(SourceLocation Hash, const Token &Keyword,
                          StringRef Name, bool IsAngled,
                          CharSourceRange NameRange, OptionalFileEntryRef File,
                          StringRef SearchPath, StringRef RelativePath,
                          const Module *Suggested, bool IsImported,
                          SrcMgr::CharacteristicKind Kind) override;
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override;
  void MacroUndefined(const Token &Name, const MacroDefinition &Macro,
                      const MacroDirective *Undefine) override;
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange Range, const MacroArgs *Arguments) override;
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange Range) override;
  void Ifdef(SourceLocation Loc, const Token &Name,
             const MacroDefinition &Macro) override;
  void Ifndef(SourceLocation Loc, const Token &Name,
              const MacroDefinition &Macro) override;

  /// Whether a system header has one of the macros or names that differ here.
  bool mayReadDifferently(StringRef Path) const;
  void reveal(unsigned Position);
  void replay(ArrayRef<SharedHeader::Step> Steps);
  /// Whether a header that this file has not included changed the macro later.
  bool isOverridden(const IdentifierInfo *Macro) const;
  bool isVisible(SourceLocation Loc);
  bool hasVisibleDefinition(const IdentifierInfo *Macro);
  void hideIfUnseen(IdentifierInfo *Macro, SourceLocation Near);
  void noteChange(const Token &Name);
  void noteUse(const Token &Name, const MacroDefinition &Macro);

  const SharedHeader &Header;
  ArrayRef<std::string> Shadowed;
  Preprocessor &PP;
  llvm::StringMap<unsigned> Positions;
  /// For each of the header's files, whether this file has included it yet.
  llvm::BitVector Visible;
  /// Those that the user's files brought in, in order.
  std::vector<uint32_t> Included;
  /// What the visible files, in this file's order, leave each macro as.
  llvm::DenseMap<uint64_t, uint32_t> MacroValues;
  /// The user's macros whose names occur in the header.
  llvm::SmallPtrSet<const IdentifierInfo *, 8> Changed;
  llvm::SmallVector<std::pair<IdentifierInfo *, MacroInfo *>> Hidden;
  bool IsSame = true;
};

CUDA_TIDY_FIELDS(SharingGuard::Progress, Included, Changed)

} // namespace clang::cudatidy
