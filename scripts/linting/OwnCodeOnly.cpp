// A clang-tidy module for scripts/lint, which keeps the other checks out of
// LLVM's headers. Mapping the parents of all their nodes is most of the time.

#include "checks/core/UserCode.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::cudatidy {
namespace {

class OwnCodeOnly : public tidy::ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    Result.Context->setTraversalScope(userDeclarations(*Result.Context));
  }
};

class LintModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<OwnCodeOnly>("own-code-only");
  }
};

const tidy::ClangTidyModuleRegistry::Add<LintModule> Registration("lint", "");

} // namespace
} // namespace clang::cudatidy
