// Notes, while a shared header is built, what each of its files includes and
// which macros it sets and reads. A file that includes the same headers in
// another order can then replay those steps, to see whether any would differ.

#pragma once

#include "tool/driver/cache/SharedHeader.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::cudatidy {

class StepRecorder : public PPCallbacks {
public:
  StepRecorder(Preprocessor &PP, SharedHeader &Header);

  /// Puts the steps that matter into the header, which Build has just made.
  void finish(const Command &Build);

private:
  using Step = SharedHeader::Step;
  /// Stands for the command, which is in no file.
  static constexpr unsigned NoFile = ~0U;

  struct OpenFile {
    unsigned File = NoFile;
    /// The file that answers for it. One that is read again may do other things
    /// this time, and only the file that had it read gets those.
    unsigned Owner = NoFile;
  };

  struct Event {
    OpenFile In;
    Step Taken;
    /// Null for an include.
    const IdentifierInfo *Macro = nullptr;
  };

  void InclusionDirective(SourceLocation Hash, const Token &Keyword,
                          StringRef Name, bool IsAngled,
                          CharSourceRange NameRange, OptionalFileEntryRef File,
                          StringRef SearchPath, StringRef RelativePath,
                          const Module *Suggested, bool IsImported,
                          SrcMgr::CharacteristicKind Kind) override;
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override;
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override;
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override;
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override;
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override;
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override;
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override;
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &) override;
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &) override;
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override;
  void Elif(SourceLocation Loc, SourceRange Condition, ConditionValueKind Value,
            SourceLocation) override;

  unsigned positionOf(FileEntryRef File);
  void note(Step Taken, const IdentifierInfo *Macro = nullptr) {
    Events.push_back({Open.back(), Taken, Macro});
  }
  void set(const Token &Name, uint32_t Value);
  void read(const IdentifierInfo *Name);

  Preprocessor &PP;
  SharedHeader &Header;
  llvm::DenseMap<FileEntryRef, unsigned> Positions;
  llvm::DenseSet<FileEntryRef> Entered;
  SmallVector<OpenFile> Open{{NoFile, NoFile}};
  std::vector<Event> Events;
  llvm::DenseMap<const IdentifierInfo *, uint32_t> Values;
  /// The file that read each name last, since the name was set.
  llvm::DenseMap<const IdentifierInfo *, unsigned> LastReaders;
};

} // namespace clang::cudatidy
