#include "tool/clangd/Preamble.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::cudatidy {
namespace {

/// The checks go through the kept headers after each edit, so a large library
/// that is included with -I must not be kept.
constexpr size_t MostBytesKept = size_t(256) * 1024;

/// Nothing but the preamble itself passes from its parse to the file's, so each
/// kept header is recorded there as a macro, defined at the header's start.
IdentifierInfo *markerOf(const Preprocessor &PP, unsigned Index) {
  return PP.getIdentifierInfo(("__cuda_tidy_header_" + Twine(Index)).str());
}

class HeaderMarker : public PPCallbacks {
public:
  HeaderMarker(Preprocessor &PP, llvm::DenseSet<FileID> &Kept)
      : PP(PP), Kept(Kept) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    SourceManager &Sources = PP.getSourceManager();
    const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    if (Reason != LexedFileChangeReason::EnterFile || !Entry ||
        SrcMgr::isSystem(Kind) || File == Sources.getMainFileID() ||
        Bytes + Entry->getSize() > MostBytesKept)
      return;
    Bytes += Entry->getSize();
    // Stores the text too, as the file may change while the preamble is in use.
    Sources.setFileIsTransient(*Entry);
    PP.appendDefMacroDirective(
        markerOf(PP, Kept.size()),
        PP.AllocateMacroInfo(Sources.getLocForStartOfFile(File)));
    Kept.insert(File);
  }

private:
  Preprocessor &PP;
  llvm::DenseSet<FileID> &Kept;
  size_t Bytes = 0;
};

class KeepsUserHeaders : public PreambleCallbacks {
public:
  explicit KeepsUserHeaders(PreambleCallbacks &Inner) : Inner(Inner) {}

  void BeforeExecute(CompilerInstance &Instance) override {
    Preprocessor &PP = Instance.getPreprocessor();
    if (PP.getLangOpts().CUDA)
      PP.addPPCallbacks(std::make_unique<HeaderMarker>(PP, Kept));
    Inner.BeforeExecute(Instance);
  }
  bool shouldSkipFunctionBody(Decl *Function) override {
    const SourceManager &Sources = Function->getASTContext().getSourceManager();
    return !Kept.contains(Sources.getFileID(
               Sources.getExpansionLoc(Function->getLocation()))) &&
           Inner.shouldSkipFunctionBody(Function);
  }

  void AfterExecute(CompilerInstance &Instance) override {
    Inner.AfterExecute(Instance);
  }
  void AfterPCHEmitted(ASTWriter &Writer) override {
    Inner.AfterPCHEmitted(Writer);
  }
  void HandleTopLevelDecl(DeclGroupRef Group) override {
    Inner.HandleTopLevelDecl(Group);
  }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return Inner.createPPCallbacks();
  }
  CommentHandler *getCommentHandler() override {
    return Inner.getCommentHandler();
  }

private:
  PreambleCallbacks &Inner;
  llvm::DenseSet<FileID> Kept;
};

} // namespace

std::unique_ptr<PreambleCallbacks> keepUserHeaders(PreambleCallbacks &Inner) {
  return std::make_unique<KeepsUserHeaders>(Inner);
}

std::vector<Decl *> keptDeclarations(Preprocessor &PP, ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  SmallVector<Decl *> Found;
  for (unsigned Index = 0;
       const MacroInfo *Marker = PP.getMacroInfo(markerOf(PP, Index));
       ++Index) {
    const FileID File = Sources.getFileID(Marker->getDefinitionLoc());
    AST.getExternalSource()->FindFileRegionDecls(
        File, 0, Sources.getFileIDSize(File), Found);
  }
  llvm::erase_if(Found, [](const Decl *Each) {
    return !Each->getLexicalDeclContext()->isTranslationUnit();
  });
  return {Found.begin(), Found.end()};
}

} // namespace clang::cudatidy
