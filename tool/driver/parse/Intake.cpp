#include "tool/driver/parse/Intake.h"
#include "tool/driver/dialect/Insertions.h"
#include "tool/driver/dialect/Respelling.h"
#include "tool/driver/parse/Gaps.h"
#include "tool/driver/system/Workers.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::cudatidy {
namespace {

class IntakeLog : public PPCallbacks {
public:
  IntakeLog(const SourceManager &Sources, Intake &Read)
      : Sources(Sources), Read(Read) {}

private:
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Read.HasCuda |= isCudaHeader(Name);
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        Sources.getFileEntryRefForID(File))
      Read.Files.push_back(File);
  }

  void Endif(SourceLocation Loc, SourceLocation IfLoc) override {
    if (Sources.isInSystemHeader(IfLoc))
      return;
    const auto [File, Offset] = Sources.getDecomposedLoc(IfLoc);
    const StringRef Text = Sources.getBufferData(File);
    if (Text.slice(Offset, Text.find('\n', Offset)).contains("__CUDA_ARCH__"))
      Read.SideTests.emplace_back(IfLoc, Loc);
  }

  const SourceManager &Sources;
  Intake &Read;
};

/// Each macro may double the one before, and fill any amount of memory.
class ExpansionLimit : public PPCallbacks {
  void MacroExpands(const Token &, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (--Left == 0)
      abandonTask("its macros expand more often than the limit of 10 million");
  }

  unsigned Left = 10'000'000;
};

} // namespace

void Intake::start(CompilerInstance &Instance, const Command &Build,
                   Compiler &Clang) {
  Preprocessor &PP = Instance.getPreprocessor();
  const SourceManager &Sources = PP.getSourceManager();
  if (Build.IsCuda || Instance.getLangOpts().MicrosoftExt)
    readNvccSpellings(PP);
  if (Build.IsCuda)
    insertWhatNvccAssumes(PP);
  PP.addPPCallbacks(std::make_unique<IntakeLog>(Sources, *this));
  PP.addPPCallbacks(std::make_unique<ExpansionLimit>());
  PP.addPPCallbacks(std::make_unique<MissingHeaders>(Sources, Missing));
  Clang.Errors.waiveFor(Instance);
}

} // namespace clang::cudatidy
