#include "tool/clangd/Checks.h"
#include "checks/core/Check.h"
#include "clang-tidy/GlobList.h"
#include "tool/clangd/Commands.h"
#include "tool/clangd/DiagnosticFilter.h"
#include "tool/clangd/HeldErrors.h"
#include "tool/clangd/Preamble.h"
#include "tool/driver/cache/Latest.h"
#include "tool/driver/project/Configuration.h"

namespace clang::cudatidy {
namespace {

class EditorHost : public Host {
public:
  std::string MainFile;
  std::vector<Location> Explained;
  std::optional<LatestAnswers> Others;

  OtherUnits *others() override { return &Others.emplace(MainFile); }
  bool editsHeaders() const override { return false; }
  void take(Finding Found, ArrayRef<Location> Ranges) override {
    // clangd shows a finding only if it, or a note of it, is in the open file.
    if (Found.Where.Path == MainFile ||
        llvm::any_of(Found.Notes, [&](const Note &Each) {
          return Each.Where.Path == MainFile;
        }))
      llvm::append_range(Explained, Ranges);
  }
};

/// One parse of one file, which stays on one thread.
class Parse {
public:
  explicit Parse(tidy::ClangTidyContext &Context) : Context(Context) {}

  void enlist(const Rule &Record) {
    Checks.push_back(Check::create(Record, &Context, Owner));
  }

  /// Returns false if the parse had already begun.
  bool begin(Preprocessor &PP) {
    if (Errors)
      return false;
    const SourceManager &Sources = PP.getSourceManager();
    const SourceLocation Start =
        Sources.getLocForStartOfFile(Sources.getMainFileID());
    Owner->MainFile = locate(Sources, Start, 0).Path;
    if (const std::string Problem = setupProblem(Context.getCurrentFile());
        !Problem.empty())
      Context.diag(SetupProblemCode, Start, "%0") << Problem;
    Errors.emplace(PP.getDiagnostics());
    return true;
  }

  void setAST(ASTContext &Parsed) { AST = &Parsed; }

  void finish(Preprocessor &PP) {
    Errors->stopHolding();
    if (AST)
      analyse(PP);
    Errors->release(Owner->Explained);
  }

private:
  void analyse(Preprocessor &PP) {
    // clangd reads NOLINT comments in the open file only.
    DiagnosticFilter Hidden(PP.getDiagnostics(), [&](const Diagnostic &Info) {
      SmallVector<tooling::Diagnostic, 1> Unpaired;
      return Context.shouldSuppressDiagnostic(DiagnosticsEngine::Warning, Info,
                                              Unpaired);
    });
    // clangd's scope is the open file alone, and a fix must see every use.
    const std::vector<Decl *> Narrow = AST->getTraversalScope();
    AST->setTraversalScope({AST->getTranslationUnitDecl()});
    std::vector<Decl *> Wide = keptDeclarations(PP, *AST);
    llvm::append_range(Wide, userDeclarations(*AST));
    AST->setTraversalScope(Wide);
    for (const std::unique_ptr<Check> &Each : Checks)
      Each->analyse(*AST);
    AST->setTraversalScope(Narrow);
  }

  tidy::ClangTidyContext &Context;
  const std::shared_ptr<EditorHost> Owner = std::make_shared<EditorHost>();
  std::vector<std::unique_ptr<Check>> Checks;
  std::optional<HeldErrors> Errors;
  ASTContext *AST = nullptr;
};

/// clangd ends the main file after its matchers, with the AST still whole.
class FinishAtEnd : public PPCallbacks {
public:
  FinishAtEnd(std::weak_ptr<Parse> Begun, Preprocessor &PP)
      : Begun(std::move(Begun)), PP(PP) {}

  void EndOfMainFile() override {
    if (const std::shared_ptr<Parse> Alive = Begun.lock())
      Alive->finish(PP);
  }

private:
  std::weak_ptr<Parse> Begun;
  Preprocessor &PP;
};

/// What clangd takes for a check. The real ones run together, in their Parse.
class Enlisted : public tidy::ClangTidyCheck {
public:
  Enlisted(const Rule &Record, tidy::ClangTidyContext *Context)
      : ClangTidyCheck(Record.Name, Context) {
    thread_local std::weak_ptr<Parse> Latest;
    Shared = Latest.lock();
    if (!Shared)
      Latest = Shared = std::make_shared<Parse>(*Context);
    Shared->enlist(Record);
  }

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    if (Shared->begin(*PP))
      PP->addPPCallbacks(std::make_unique<FinishAtEnd>(Shared, *PP));
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    Shared->setAST(*Result.Context);
  }

private:
  std::shared_ptr<Parse> Shared;
};

} // namespace

void EditorModule::addCheckFactories(tidy::ClangTidyCheckFactories &Factories) {
  for (const Rule *Record : allRules())
    Factories.registerCheckFactory(
        Record->Name, [=](StringRef, tidy::ClangTidyContext *Context) {
          return std::make_unique<Enlisted>(*Record, Context);
        });
}

std::string selectChecks(StringRef File, StringRef Overrides) {
  // A broken configuration is reported as a problem with the file's command.
  const std::optional<tidy::ClangTidyOptions> Options =
      llvm::expectedToOptional(Configuration().forFile(File));
  const tidy::GlobList Chosen(
      ((Options ? *Options->Checks : defaultChecks()) + "," + Overrides).str());
  std::string Globs;
  for (const Rule *Record : allRules())
    Globs +=
        ((Chosen.contains(Record->Name) ? "," : ",-") + Record->Name).str();
  return Globs;
}

} // namespace clang::cudatidy
