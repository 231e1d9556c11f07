// A clang-tidy module that shows what the memory analysis knows, apart from any
// rule. It describes the argument of each cudaHostUnregister call, a function
// that the analysis records and that changes nothing.

#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::cudatidy {
namespace {

std::string spell(const std::optional<Term> &Number) {
  if (!Number)
    return "?";
  return Number->constant() ? std::to_string(*Number->constant())
                            : std::to_string(Number->commonFactor()) + "n";
}

std::string spell(Unit &TU, const Reading &Pointer) {
  static constexpr StringRef Lives[] = {"alive", "uncertain", "freed",
                                        "destroyed", "reallocated"};
  if (Pointer.space() == Space::Unknown)
    return "unknown";
  const std::vector<Note> Trace = trace(TU, Pointer);
  return formatv(
      "{0}, {1}, byte {2} of {3}, from line {4}", describe(Pointer.space()),
      Lives[llvm::to_underlying(Pointer.Now.State)], spell(Pointer.Number),
      spell(Pointer.Now.Size), Trace.empty() ? 0 : Trace.back().Where.Line);
}

class ProbeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const ApiUse &Use : TU.get<MemoryFacts>().ApiUses)
      if (Use.Site.Api->Name == "cudaHostUnregister" && !Use.Context)
        report(Use.Node, spell(TU, Use.Arguments.front()));
  }
};

const Rule Probe{"probe", Enabled::ByDefault, Fixes::None, "",
                 make<ProbeCheck>};

class ProbeModule : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    Factories.registerCheckFactory(
        Probe.Name, [](StringRef, tidy::ClangTidyContext *Context) {
          return Check::create(Probe, Context, std::make_shared<Host>());
        });
  }
};

const tidy::ClangTidyModuleRegistry::Add<ProbeModule> Registration("probe", "");

} // namespace
} // namespace clang::cudatidy
