// Collects Clang's errors, and tells which of them a finding explains.

#pragma once

#include "checks/core/Finding.h"
#include "clang/Basic/Diagnostic.h"

namespace clang::cudatidy {

struct CompileError {
  /// Shown at the first place in the user's code that leads to it.
  Note Shown;
  /// That place, and each other one in its stack of instantiations and calls.
  std::vector<Location> Places;
  /// False for a mistake, such as a misspelt name, that no finding can cause.
  bool MayBeExplained = true;

  bool isExplainedBy(ArrayRef<Location> Ranges) const;
};

class CompileErrors : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  std::vector<CompileError> take();
  /// The error that ended the parse early, such as a missing include.
  const std::optional<Note> &fatal() const { return Fatal; }

private:
  void finishLast();

  std::vector<CompileError> Errors;
  std::optional<Note> Fatal;
  bool TakesNotes = false;
};

} // namespace clang::cudatidy
