// The places where this program steps into clangd.
//
// clangd is packaged without its headers, so the linker's --wrap redirects a
// few of its calls here. Each of them passes only public Clang and LLVM types,
// and no layout of clangd's is assumed. The build wraps every mangled name in
// this file, and does not link if clangd lacks one.

#include "checks/core/Rule.h"
#include "tool/clangd/Checks.h"
#include "tool/clangd/Commands.h"
#include "tool/clangd/DiagnosticFilter.h"
#include "tool/clangd/Preamble.h"
#include "tool/driver/dialect/Respelling.h"
#include "tool/driver/dialect/Seam.h"
#include "tool/driver/dialect/Waivers.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/FunctionExtras.h"

namespace clang::clangd {
llvm::unique_function<void(tidy::ClangTidyOptions &, StringRef) const>
provideClangdConfig();
} // namespace clang::clangd

namespace clang::cudatidy {

using tooling::CompilationDatabase;
using tooling::CompileCommand;

// Every command passes through here before the edits of a .clangd file.
SEAM(
    _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE,
    void, mangleCommand,
    (const void *Mangler, CompileCommand &Entry, StringRef File)) {
  if (!Entry.CommandLine.empty())
    translateForEditor(Entry, File);
  mangleCommandAsUsual(Mangler, Entry, File);
}

// Called each time that a compile_commands.json is read.
SEAM(
    _ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE,
    std::unique_ptr<CompilationDatabase>, inferCommands,
    (std::unique_ptr<CompilationDatabase> Listed)) {
  return lendCudaCommands(inferCommandsAsUsual(std::move(Listed)));
}

// A header takes the finished command of an open file that includes it. Clang
// would make C++ of a .hpp file.
SEAM(
    _ZN5clang7tooling22transferCompileCommandENS0_14CompileCommandEN4llvm9StringRefE,
    CompileCommand, transferCommand, (CompileCommand Entry, StringRef File)) {
  if (!isTranslatedCuda(Entry))
    return transferCommandAsUsual(std::move(Entry), File);
  Entry.Heuristic = "inferred from " + Entry.Filename;
  Entry.Filename = Entry.CommandLine.back() = File.str();
  return Entry;
}

// clangd would look for Clang's own headers beside this program.
SEAM(_ZN5clang16GetResourcesPathB5cxx11EPKcPv, std::string, resourcesPath,
     (const char *, void *)) {
  return clangResourceDirectory().str();
}

SEAM(
    _ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12MemoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsEngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperationsEEbNS4_9StringRefERNS_17PreambleCallbacksE,
    llvm::ErrorOr<PrecompiledPreamble>, buildPreamble,
    (const CompilerInvocation &Invocation, const llvm::MemoryBuffer *Text,
     PreambleBounds Bounds, IntrusiveRefCntPtr<DiagnosticsEngine> Engine,
     IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
     std::shared_ptr<PCHContainerOperations> Containers, bool InMemory,
     StringRef Folder, PreambleCallbacks &Callbacks)) {
  return buildPreambleAsUsual(Invocation, Text, Bounds, std::move(Engine),
                              std::move(Disk), std::move(Containers), InMemory,
                              Folder, *keepUserHeaders(Callbacks));
}

// Starts every parse: for a preamble, diagnostics, completion or the index.
SEAM(_ZN5clang14FrontendAction7ExecuteEv, llvm::Error, execute,
     (FrontendAction * Action)) {
  CompilerInstance &Instance = Action->getCompilerInstance();
  if (!Instance.getLangOpts().CUDA)
    return executeAsUsual(Action);
  // Clang has no language for CUDA headers.
  Instance.getLangOpts().IsHeaderFile = isHeaderFile(Action->getCurrentFile());
  readNvccSpellings(Instance.getPreprocessor());
  DiagnosticFilter AsNvcc(
      Instance.getDiagnostics(), [&](const Diagnostic &Info) {
        return Instance.hasSema() && isWaived(Info, Instance.getSema());
      });
  return executeAsUsual(Action);
}

// clangd runs only the checks that it knows to be fast.
SEAM(_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE, std::optional<bool>,
     isFastCheck, (StringRef Name)) {
  return findRule(Name) ? true : isFastCheckAsUsual(Name);
}

SEAM(
    _ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_,
    tidy::ClangTidyOptions, tidyOptions,
    (llvm::function_ref<void(tidy::ClangTidyOptions &, StringRef)> Provider,
     StringRef File)) {
  tidy::ClangTidyOptions Options = tidyOptionsAsUsual(Provider, File);
  // --clang-tidy=false leaves no provider.
  if (!Provider)
    return Options;
  tidy::ClangTidyOptions FromClangd;
  clangd::provideClangdConfig()(FromClangd, File);
  Options.Checks = Options.Checks.value_or("") +
                   selectChecks(File, FromClangd.Checks.value_or(""));
  return Options;
}

// clangd would link each finding to clang-tidy's site.
SEAM(_ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE,
     llvm::json::Value, diagnosticsAsJson, (const void *Parameters)) {
  llvm::json::Value Json = diagnosticsAsJsonAsUsual(Parameters);
  for (llvm::json::Value &Each : *Json.getAsObject()->getArray("diagnostics")) {
    llvm::json::Object &Shown = *Each.getAsObject();
    const std::string Code = Shown.getString("code").value_or("").str();
    if (findRule(Code))
      Shown["codeDescription"] =
          llvm::json::Object{{"href", uriOf(pageOf(Code))}};
    else if (Code == SetupProblemCode)
      Shown.erase("codeDescription");
    else
      continue;
    Shown["source"] = "cuda-tidy";
  }
  return Json;
}

} // namespace clang::cudatidy
