#include "tool/driver/cache/SharedHeader.h"
#include "tool/driver/cache/StepRecorder.h"
#include "tool/driver/parse/Compiler.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/xxhash.h"
#include <set>

namespace clang::cudatidy {
namespace {

constexpr llvm::StringLiteral UnionPath = "/cuda-tidy-shared-header";
constexpr unsigned LinesPerName = 3;

/// Instantiates, once, the classes that most Thrust files would each pay for.
constexpr llvm::StringLiteral CommonVectors = R"(
namespace __cuda_tidy_shared {
template <typename T> void use(::thrust::device_vector<T> &On) {
  ::thrust::device_vector<T> Copy(On.size()), Filled(1, T());
  ::thrust::device_vector<T> Part(On.begin(), On.end()), Whole = On;
  T First = *(On.cbegin() + (On.end() - On.begin()));
  On[0] = First = On[0] + *On.begin();
  ::thrust::raw_pointer_cast(On.data());
}
template void use(::thrust::device_vector<int> &);
template void use(::thrust::device_vector<float> &);
}
)";

/// Each file that uses the header would otherwise load all its functions, to
/// report errors that were put off. There are none, or it would not be used.
class DropsDeferredChecks : public SkipsSystemBodies {
public:
  explicit DropsDeferredChecks(CompilerInstance &Instance)
      : Instance(Instance) {}

  void HandleTranslationUnit(ASTContext &) override {
    Instance.getSema().DeclsToCheckForDeferredDiags.clear();
  }

private:
  CompilerInstance &Instance;
};

class Precompile : public GeneratePCHAction {
public:
  Precompile(const Command &Build, SharedHeader &Header)
      : Build(Build), Header(Header) {}

  /// The positions, among the names, of those whose headers have errors.
  std::set<size_t> Faulty;

private:
  class Blame : public PPCallbacks {
  public:
    Blame(Precompile &Action, Preprocessor &PP) : Action(Action), PP(PP) {}

    void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                          SrcMgr::CharacteristicKind, FileID,
                          SourceLocation Loc) override {
      const SourceManager &Sources = PP.getSourceManager();
      const unsigned Errors = PP.getDiagnostics().getNumErrors();
      if (File == Sources.getMainFileID() &&
          Reason == LexedFileChangeReason::ExitFile &&
          std::exchange(ErrorsBefore, Errors) < Errors)
        Action.Faulty.insert((Sources.getSpellingLineNumber(Loc) - 1) /
                             LinesPerName);
    }

  private:
    Precompile &Action;
    Preprocessor &PP;
    unsigned ErrorsBefore = 0;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Instance,
                                                 StringRef File) override {
    Preprocessor &PP = Instance.getPreprocessor();
    auto Owned = std::make_unique<StepRecorder>(PP, Header);
    Recorder = Owned.get();
    PP.addPPCallbacks(std::move(Owned));
    PP.addPPCallbacks(std::make_unique<Blame>(*this, PP));
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<DropsDeferredChecks>(Instance));
    Both.push_back(GeneratePCHAction::CreateASTConsumer(Instance, File));
    if (!Both.back())
      return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  void EndSourceFileAction() override {
    Recorder->finish(Build);
    Header.Identifiers = SharedHeader::hashesOf(
        getCompilerInstance().getPreprocessor().getIdentifierTable());
    llvm::sort(Header.Spellings);
    Header.Spellings.erase(llvm::unique(Header.Spellings),
                           Header.Spellings.end());
  }

  const Command &Build;
  SharedHeader &Header;
  StepRecorder *Recorder = nullptr;
};

} // namespace

uint32_t SharedHeader::hashOf(StringRef Text) {
  return static_cast<uint32_t>(llvm::xxh3_64bits(Text));
}

std::vector<uint32_t> SharedHeader::hashesOf(const IdentifierTable &Names) {
  std::vector<uint32_t> Hashes;
  Hashes.reserve(Names.size());
  for (const auto &Entry : Names)
    Hashes.push_back(hashOf(Entry.getKey()));
  llvm::sort(Hashes);
  return Hashes;
}

bool SharedHeader::covers(const std::string &Name) const {
  return llvm::binary_search(Spellings, Name) ||
         llvm::is_contained(Asked, Name);
}

bool SharedHeader::mentions(StringRef Identifier) const {
  return llvm::binary_search(Identifiers, hashOf(Identifier));
}

SharedHeader SharedHeader::build(Command Build, std::vector<std::string> Names,
                                 const Cache &Store) {
  constexpr int Attempts = 3;
  Build.File = UnionPath;
  const std::string Output = Store.unusedPath(".pch");
  SharedHeader Header{Names};
  for (int Attempt = 0; Attempt < Attempts; ++Attempt) {
    Header = {Header.Asked};
    Compiler Clang(Build, Depth::Declarations);
    if (!Clang.Invocation)
      break;
    std::string Union;
    for (const std::string &Name : Names)
      Union += llvm::formatv(
          "#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", Name);
    if (Attempt == 0 && llvm::is_contained(Names, "thrust/device_vector.h"))
      Union += CommonVectors;
    Clang.overlay(UnionPath, Union);
    Clang.Invocation->getFrontendOpts().OutputFile = Output;
    Clang.Invocation->getFrontendOpts().IncludeTimestamps = false;
    Clang.Invocation->getLangOpts().PCHInstantiateTemplates = true;
    Precompile Action(Build, Header);
    Clang.run(Action);
    Header.Inputs = Clang.Disk->inputs();
    if (Clang.Errors.take().empty()) {
      Header.Precompiled = inputAt(Output, Input::Kind::Kept);
      break;
    }
    std::erase_if(Action.Faulty, [&](size_t At) { return At >= Names.size(); });
    if (Action.Faulty.empty() && Attempt > 0)
      break;
    for (const size_t Index : llvm::reverse(Action.Faulty))
      Names.erase(Names.begin() + static_cast<ptrdiff_t>(Index));
  }
  return Header;
}

} // namespace clang::cudatidy
