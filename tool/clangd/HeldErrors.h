// Holds compile errors back from clangd until the checks have run, so that
// those that a finding explains can be left out.

#pragma once

#include "tool/driver/parse/CompileErrors.h"

namespace clang::cudatidy {

class HeldErrors : public DiagnosticConsumer {
public:
  /// Steps between the engine and its client, until release.
  explicit HeldErrors(DiagnosticsEngine &Engine);

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

  /// Lets new diagnostics go straight to the client again.
  void stopHolding();
  /// Passes on each held error, unless it arose in one of the ranges.
  void release(ArrayRef<Location> Explained);

private:
  struct Copy {
    Copy(DiagnosticsEngine::Level Level, const Diagnostic &Info);

    DiagnosticsEngine::Level Level;
    SourceLocation Loc;
    unsigned ID;
    DiagnosticStorage Arguments;
    SmallString<128> Message;
  };

  DiagnosticsEngine &Engine;
  DiagnosticConsumer &Client;
  CompileErrors Traced;
  /// For each error of Traced, itself and its notes; empty if passed on.
  std::vector<std::vector<Copy>> Held;
  bool HoldsNotes = false;
};

} // namespace clang::cudatidy
