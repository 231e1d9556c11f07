#include "tool/driver/parse/Compiler.h"
#include "tool/driver/system/Installation.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::cudatidy {

Compiler::Compiler(const Command &Build, Depth Parsed)
    : Disk(llvm::makeIntrusiveRefCnt<InputRecorder>()) {
  // The command has these already, and a shared header must do without.
  unsetenv(IncludeVariable);
  unsetenv(SystemIncludeVariable);
  std::vector<std::string> Words = Build.arguments();
  // Clang finds libc++ and its own headers from where it is installed.
  Words.front() = (clangResourceDirectory() + "/../../../bin/clang++").str();
  Words.push_back(("-resource-dir=" + clangResourceDirectory()).str());
  const auto Arguments = llvm::map_to_vector(
      Words, [](const std::string &Word) { return Word.c_str(); });

  DiagnosticOptions Plain;
  Plain.IgnoreWarnings = true;
  CreateInvocationOptions Options;
  Options.Diags =
      CompilerInstance::createDiagnostics(*Disk, Plain, &Errors, false);
  Options.VFS = Disk;
  Invocation = createInvocation(Arguments, Options);
  if (!Invocation)
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies =
      Parsed == Depth::Declarations;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Invocation->getDiagnosticOpts().TemplateBacktraceLimit = 0;
  // Guessing at misspelt names is slow, and loads all of a shared header.
  Invocation->getLangOpts().SpellChecking = false;
  Invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
}

void Compiler::overlay(StringRef Path, StringRef Text) {
  Invocation->getPreprocessorOpts().addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
}

void Compiler::run(FrontendAction &Action) {
  auto Instance = std::make_unique<CompilerInstance>(Invocation);
  Instance->setVirtualFileSystem(Disk);
  Instance->createDiagnostics(&Errors, false);
  Instance->ExecuteAction(Action);
  // The worker ends soon, and freeing an AST takes a while.
  llvm::BuryPointer(std::move(Instance));
}

bool SkipsSystemBodies::shouldSkipFunctionBody(Decl *Function) {
  return Function->getASTContext().getSourceManager().isInSystemHeader(
      Function->getLocation());
}

} // namespace clang::cudatidy
