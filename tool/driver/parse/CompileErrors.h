// Collects Clang's errors, and tells which of them a finding explains.

#pragma once

#include "checks/core/Finding.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::cudatidy {

/// Whether an error, such as a misspelt name, is one that no finding can cause.
bool isPlainMistake(unsigned ID);

struct CompileError {
  /// Shown at the first place in the user's code that leads to it.
  Note Shown;
  /// That place, and each other one in its stack of instantiations and calls.
  std::vector<Location> Places;
  /// False for a plain mistake.
  bool MayBeExplained = true;
  unsigned ID = 0;

  bool isExplainedBy(ArrayRef<Location> Ranges) const;
};

class CompileErrors : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  /// From now on, leaves out the errors that nvcc would not give.
  void waiveFor(const CompilerInstance &Parser) { Instance = &Parser; }

  std::vector<Note> shown() const;
  size_t size() const { return Errors.size(); }
  std::vector<CompileError> take();
  /// The error that ended the parse early, such as too deep a nesting.
  const std::optional<Note> &fatal() const { return Fatal; }

private:
  void finishLast();

  std::vector<CompileError> Errors;
  std::optional<Note> Fatal;
  const CompilerInstance *Instance = nullptr;
  bool TakesNotes = false;
};

} // namespace clang::cudatidy
