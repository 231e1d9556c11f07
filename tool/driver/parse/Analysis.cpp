#include "tool/driver/parse/Analysis.h"
#include "checks/core/Check.h"
#include "checks/core/Dumps.h"
#include "checks/core/Limits.h"
#include "checks/core/linking/Elsewhere.h"
#include "tool/driver/parse/DeviceSide.h"
#include "tool/driver/parse/Gaps.h"
#include "tool/driver/parse/KernelInstances.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/TimeProfiler.h"

namespace clang::cudatidy {
namespace {

/// Gathers what the checks report. They also report to clang-tidy's engine,
/// which is how it learns of NOLINT comments.
class Collector : public Host, public DiagnosticConsumer {
public:
  Collector(tidy::ClangTidyContext &Tidy, FileResult &Result)
      : Tidy(Tidy), Result(Result) {}

  std::vector<Location> Explained;
  OtherUnits *Others = nullptr;
  ArrayRef<FileID> Files;

  ArrayRef<FileID> userFiles() const override { return Files; }
  OtherUnits *others() override { return Others; }
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level == DiagnosticsEngine::Note)
      return;
    SmallVector<tooling::Diagnostic, 1> Unpaired;
    IsSuppressed = Tidy.shouldSuppressDiagnostic(Level, Info, Unpaired);
    const SourceManager &Sources = Info.getSourceManager();
    for (const tooling::Diagnostic &Each : Unpaired)
      Result.Errors.push_back(
          {locate(Sources,
                  Sources.getComposedLoc(Sources.getFileID(Info.getLocation()),
                                         Each.Message.FileOffset),
                  0),
           Each.Message.Message});
  }

  bool mergesClaims() const override { return true; }
  void take(Claim Share) override { Result.Claims.push_back(std::move(Share)); }
  void take(Finding Found, ArrayRef<Location> Ranges) override {
    Found.Suppressed = IsSuppressed;
    Found.IsError = Tidy.treatAsError(Found.Check);
    llvm::append_range(Explained, Ranges);
    Result.Findings.push_back(std::move(Found));
  }

private:
  tidy::ClangTidyContext &Tidy;
  FileResult &Result;
  bool IsSuppressed = false;
};

std::string finishTimeTrace() {
  SmallString<0> Trace;
  llvm::raw_svector_ostream Out(Trace);
  llvm::timeTraceProfilerWrite(Out);
  llvm::timeTraceProfilerCleanup();
  return (Trace + "\n").str();
}

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const Job &Task, Compiler &Clang, Preloaded *Headers,
              Linking Part)
      : Result{Task.Build.File}, Task(Task), Clang(Clang), Headers(Headers),
        Part(Part) {}

  FileResult Result;
  std::vector<Location> Explained;
  Intake Read;
  bool IsTrusted = false;
  /// The files of other units that it opened, and that no finding leads into.
  llvm::StringSet<> Glanced;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Instance,
                                                 StringRef) override {
    auto Made = std::make_unique<KernelInstances>(Instance);
    Kernels = Made.get();
    return Made;
  }

  void ExecuteAction() override {
    CompilerInstance &Instance = getCompilerInstance();
    Read.start(Instance, Task.Build, Clang);
    if (Headers)
      Headers->watch(Instance.getPreprocessor());
    ASTFrontendAction::ExecuteAction();

    IsTrusted = !Headers || Headers->finish(Instance, Read);
    llvm::append_range(Read.Missing, removedFeaturesIn(Clang.Errors.shown()));
    Result.IsPlain = Task.MayBePlain && !Read.HasCuda;
    for (const FileID Each : Read.Files)
      if (const auto File =
              Instance.getSourceManager().getFileEntryRefForID(Each)) {
        Clang.Disk->distrustStamp(File->getName());
        Result.UserFiles.push_back(
            Instance.getFileManager().getCanonicalName(*File).str());
      }
    if (!IsTrusted || Clang.Errors.fatal())
      return;
    runChecks(Instance.getASTContext());
    if (Task.Build.IsDeviceSide)
      siftDeviceSide(Result.Findings, Read, Instance.getASTContext());
    if (!Instance.getFrontendOpts().SkipFunctionBodies)
      Kernels->makeAll();
  }

  void runChecks(ASTContext &AST) {
    tidy::ClangTidyContext Tidy(std::make_unique<tidy::DefaultOptionsProvider>(
        tidy::ClangTidyGlobalOptions(), Task.Options));
    const auto Sink = std::make_shared<Collector>(Tidy, Result);
    Sink->Others = Read.Missing.empty() ? Part.Others : nullptr;
    Sink->Files = Read.Files;
    auto Options = std::make_unique<DiagnosticOptions>();
    DiagnosticsEngine Engine(DiagnosticIDs::create(), *Options, Sink.get(),
                             false);
    Tidy.setDiagnosticsEngine(std::move(Options), &Engine);
    Tidy.setSourceManager(&AST.getSourceManager());
    Tidy.setCurrentFile(Task.Build.File);
    Tidy.setASTContext(&AST);
    std::vector<std::unique_ptr<Check>> Checks;
    for (const Rule *Record : allRules())
      if (Tidy.isCheckEnabled(Record->Name) &&
          (Read.Missing.empty() || Record->Input != Needs::AllHeaders))
        Checks.emplace_back(Check::create(*Record, &Tidy, Sink))->analyse(AST);
    Explained = std::move(Sink->Explained);
    Result.OffersFunctions = Part.OffersFunctions;
    if (Checks.empty())
      return;
    Unit &Learnt = Checks.front()->unit();
    if (!Read.Missing.empty())
      keepWhatIsCertain(Learnt);
    if (Task.Shows == Dump::Memory)
      Result.Dumped = dumpMemory(Learnt);
    if (Task.Shows == Dump::Kernels)
      Result.Dumped = dumpKernels(Learnt);
    if (Sink->Others || Task.Shows == Dump::Summaries)
      Result.Exports =
          exportsOf(Learnt, Part.OffersFunctions,
                    Task.Shows == Dump::Summaries ? &Result.Dumped : nullptr);
    Result.Limits = Learnt.get<Limits>().All;
    Glanced = Learnt.get<Elsewhere>().files();
    llvm::erase_if(Result.Limits, [&](const LimitReached &Each) {
      return Glanced.contains(Each.Where.Path);
    });
    for (const Finding &Found : Result.Findings)
      for (const Note &Each : Found.Notes)
        if (Glanced.erase(Each.Where.Path))
          Clang.Disk->distrustStamp(Each.Where.Path);
    for (const std::string &Path : Result.UserFiles)
      Glanced.erase(Path);
  }

  void keepWhatIsCertain(Unit &TU) {
    Result.Claims.clear();
    llvm::erase_if(Result.Findings, [&](const Finding &Each) {
      return TU.get<Gaps>().mayCause(Each, findRule(Each.Check)->Input);
    });
    for (Finding &Each : Result.Findings) {
      Each.Remedy.reset();
      Each.Group.clear();
    }
  }

  const Job &Task;
  Compiler &Clang;
  Preloaded *Headers;
  Linking Part;
  KernelInstances *Kernels = nullptr;
};

} // namespace

std::optional<FileResult> analyse(const Job &Task, const Overlay &Texts,
                                  Depth Parsed, Preloaded *Headers,
                                  Linking Part) {
  constexpr unsigned ShortestMicroseconds = 50;
  if (Task.Shows == Dump::Time)
    llvm::timeTraceProfilerInitialize(ShortestMicroseconds, "cuda-tidy");
  Compiler Clang(Task.Build, Parsed);
  CheckAction Action(Task, Clang, Headers, Part);
  if (Clang.Invocation) {
    for (const auto &[Path, Text] : Texts)
      Clang.overlay(Path, Text);
    if (Headers)
      Headers->supply(Clang);
    Clang.run(Action);
  }

  FileResult &Result = Action.Result;
  if (Task.Shows == Dump::Time)
    Result.Dumped = finishTimeTrace();
  std::vector<CompileError> Errors = Clang.Errors.take();
  if (Task.Build.IsDeviceSide)
    siftDeviceSide(Errors);
  if (!Action.Read.Missing.empty())
    Errors.clear();
  // The user's names may clash with a header that they never included, but no
  // header is to blame for a syntax error or an unknown name.
  bool MayClash = false;
  for (CompileError &Error : Errors) {
    if (Error.isExplainedBy(Action.Explained)) {
      Result.HasExplainedErrors = true;
      continue;
    }
    MayClash |= !isPlainMistake(Error.ID) && !Result.IsPlain;
    if (!llvm::is_contained(Result.Errors, Error.Shown))
      Result.Errors.push_back(std::move(Error.Shown));
  }
  if (Headers && (!Action.IsTrusted || MayClash))
    return std::nullopt;
  // The other errors most likely follow from these.
  Result.HasGaps = !Action.Read.Missing.empty();
  if (Result.HasGaps)
    Result.Errors = Action.Read.Missing;
  else if (const std::optional<Note> &Fatal = Clang.Errors.fatal())
    Result.Errors = {*Fatal};
  Result.Outcome = Clang.Errors.fatal() || !Action.IsTrusted ? Status::Failed
                   : Result.Errors.empty() ? Status::Analysed
                                           : Status::AnalysedWithErrors;

  Result.Inputs = Clang.Disk->inputs();
  // Text that only moves in another file changes nothing here.
  llvm::erase_if(Result.Inputs, [&](const Input &Each) {
    return Action.Glanced.contains(Each.Path);
  });
  Result.Way = Headers ? Route::SharedHeader : Route::Alone;
  return std::move(Result);
}

} // namespace clang::cudatidy
