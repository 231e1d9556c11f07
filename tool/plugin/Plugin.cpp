// The checks as a module for `clang-tidy -load`.

#include "checks/core/Check.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/driver/dialect/Respelling.h"

namespace clang::cudatidy {
namespace {

class PluginHost : public Host {
public:
  void beginFile(Preprocessor &PP) override {
    if (PP.getLangOpts().CUDA && !std::exchange(IsReading, true))
      readNvccSpellings(PP);
  }
  void endFile() override { IsReading = false; }

private:
  bool IsReading = false;
};

class PluginModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    const auto Owner = std::make_shared<PluginHost>();
    for (const Rule *Record : allRules())
      Factories.registerCheckFactory(
          Record->Name, [=](StringRef, tidy::ClangTidyContext *Context) {
            return Check::create(*Record, Context, Owner);
          });
  }
};

const tidy::ClangTidyModuleRegistry::Add<PluginModule>
    Registration("cuda-tidy", "Finds host/device misuse in CUDA and Thrust.");

} // namespace
} // namespace clang::cudatidy
