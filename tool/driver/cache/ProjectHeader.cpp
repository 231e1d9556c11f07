#include "tool/driver/cache/ProjectHeader.h"
#include "checks/core/UserCode.h"
#include "tool/driver/cache/GuardedHeader.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Serialization/ASTReader.h"

namespace clang::cudatidy {
namespace {

constexpr llvm::StringLiteral OpenerPath = "/cuda-tidy-project-header";

/// Looks the parse over just before it is written.
class Inspector : public SkipsSystemBodies {
public:
  Inspector(CompilerInstance &Instance, GuardedHeader &Below, Intake &Read,
            ProjectHeader &Header, bool &IsFit)
      : Instance(Instance), Below(Below), Read(Read), Header(Header),
        IsFit(IsFit) {}

private:
  /// These would escape the budget of their template.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Wanted) override {
    if (Wanted->hasAttr<CUDAGlobalAttr>() &&
        !Instance.getSourceManager().isInSystemHeader(Wanted->getLocation()))
      IsFit = false;
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    const SourceManager &Sources = AST.getSourceManager();
    IsFit = IsFit && Below.finish(Instance, Read) && Read.Missing.empty();
    Header.Guarded = Below.guard().suspend();
    Header.HasCuda = Read.HasCuda;
    Header.Identifiers = SharedHeader::hashesOf(AST.Idents);
    for (const FileID Each : Read.Files) {
      const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Each);
      if (!File || Each == Sources.getMainFileID())
        continue;
      // The files that open with it still include it, which must do nothing.
      // One that was respelled would lose its text as it was saved.
      IsFit = IsFit && !Sources.isFileOverridden(*File) &&
              (Sources.getFileID(Sources.getIncludeLoc(Each)) !=
                   Sources.getMainFileID() ||
               Instance.getPreprocessor()
                   .getHeaderSearchInfo()
                   .isFileMultipleIncludeGuarded(*File));
      Header.Paths.push_back(
          Instance.getFileManager().getCanonicalName(*File).str());
      Header.Starts.push_back(
          Sources.getLocForStartOfFile(Each).getRawEncoding());
    }
    for (const SourceRange Test : Read.SideTests)
      Header.SideTests.push_back(
          {Test.getBegin().getRawEncoding(), Test.getEnd().getRawEncoding()});
    for (const Decl *Each : userDeclarations(AST))
      Header.Declarations.push_back(
          {Each->getLocation().getRawEncoding(), Each->getKind()});
  }

  CompilerInstance &Instance;
  GuardedHeader &Below;
  Intake &Read;
  ProjectHeader &Header;
  bool &IsFit;
};

class PrecompileOnTop : public GeneratePCHAction {
public:
  PrecompileOnTop(const Command &Build, Compiler &Clang, GuardedHeader &Below,
                  ProjectHeader &Header)
      : Build(Build), Clang(Clang), Below(Below), Header(Header) {}

  bool IsFit = true;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Instance,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(
        std::make_unique<Inspector>(Instance, Below, Read, Header, IsFit));
    Both.push_back(GeneratePCHAction::CreateASTConsumer(Instance, File));
    if (!Both.back())
      return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  void ExecuteAction() override {
    CompilerInstance &Instance = getCompilerInstance();
    Read.start(Instance, Build, Clang);
    Below.watch(Instance.getPreprocessor());
    GeneratePCHAction::ExecuteAction();
    // Clang writes nothing after an error, even one that is waived.
    IsFit &= !Instance.getDiagnostics().hasErrorOccurred();
    for (const FileID Each : Read.Files)
      if (const auto File =
              Instance.getSourceManager().getFileEntryRefForID(Each))
        Clang.Disk->distrustStamp(File->getName());
  }

  const Command &Build;
  Compiler &Clang;
  GuardedHeader &Below;
  ProjectHeader &Header;
  Intake Read;
};

} // namespace

ProjectHeader ProjectHeader::build(Command Build, const std::string &Path,
                                   const Sharing &Base, const Cache &Store) {
  Build.File = OpenerPath;
  ProjectHeader Header;
  Compiler Clang(Build, Depth::Declarations);
  if (!Clang.Invocation)
    return Header;
  const std::string Output = Store.unusedPath(".pch");
  GuardedHeader Below(Base);
  Below.supply(Clang);
  Clang.overlay(OpenerPath, "#include \"" + Path + "\"\n");
  Clang.Invocation->getFrontendOpts().OutputFile = Output;
  Clang.Invocation->getFrontendOpts().IncludeTimestamps = false;
  PrecompileOnTop Action(Build, Clang, Below, Header);
  Clang.run(Action);
  Header.Inputs = Clang.Disk->inputs();
  if (Action.IsFit && Clang.Errors.take().empty())
    Header.Precompiled = inputAt(Output, Input::Kind::Kept);
  return Header;
}

bool ProjectHeader::restore(CompilerInstance &Instance, Intake &Read) const {
  ASTReader &Reader = *Instance.getASTReader();
  const SourceManager &Sources = Instance.getSourceManager();
  auto Here = [&](Place Built) {
    return Reader.TranslateSourceLocation(
        Reader.getModuleManager().getPrimaryModule(),
        SourceLocation::getFromRawEncoding(Built));
  };
  Read.HasCuda |= HasCuda;
  for (const auto &[Begin, End] : SideTests)
    Read.SideTests.emplace_back(Here(Begin), Here(End));

  // To list the unit's declarations would load those of every system header.
  std::vector<FileID> Files;
  llvm::DenseMap<std::pair<SourceLocation, uint32_t>, Decl *> Loaded;
  for (const Place Start : Starts) {
    const FileID File = Files.emplace_back(Sources.getFileID(Here(Start)));
    SmallVector<Decl *> InFile;
    Reader.FindFileRegionDecls(File, 0, Sources.getFileIDSize(File), InFile);
    for (Decl *Each : InFile)
      Loaded.try_emplace({Each->getLocation(), Each->getKind()}, Each);
  }
  Read.Files.insert(Read.Files.begin() + 1, Files.begin(), Files.end());
  std::vector<Decl *> Scope;
  Scope.reserve(Declarations.size());
  for (const auto &[Where, Kind] : Declarations)
    Scope.push_back(Loaded.lookup({Here(Where), Kind}));
  if (llvm::is_contained(Scope, nullptr))
    return false;
  llvm::append_range(Scope, userDeclarations(Instance.getASTContext()));
  Instance.getASTContext().setTraversalScope(Scope);
  return true;
}

} // namespace clang::cudatidy
