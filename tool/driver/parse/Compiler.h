// Clang, set up to read one command's file in this process.

#pragma once

#include "tool/driver/command/Command.h"
#include "tool/driver/parse/CompileErrors.h"
#include "tool/driver/parse/InputRecorder.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang::cudatidy {

class Compiler {
public:
  Compiler(const Command &Build, Depth Parsed);

  /// Null if the command is not valid, in which case Errors says why.
  std::shared_ptr<CompilerInvocation> Invocation;
  IntrusiveRefCntPtr<InputRecorder> Disk;
  CompileErrors Errors;

  /// Has a file read as Text, whatever is on disk.
  void overlay(StringRef Path, StringRef Text);
  void run(FrontendAction &Action);
};

/// Leaves out the bodies that Depth::Declarations does without.
class SkipsSystemBodies : public ASTConsumer {
public:
  bool shouldSkipFunctionBody(Decl *Function) override;
};

} // namespace clang::cudatidy
