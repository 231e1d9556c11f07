// Drops some of a parse's diagnostics, with their notes, for as long as it
// lives.

#pragma once

#include "clang/Basic/Diagnostic.h"

namespace clang::cudatidy {

class DiagnosticFilter : public DiagnosticConsumer {
public:
  using Test = std::function<bool(const Diagnostic &)>;

  DiagnosticFilter(DiagnosticsEngine &Engine, Test Drops)
      : Engine(Engine), Drops(std::move(Drops)), Client(Engine.getClient()),
        OwnedClient(Engine.takeClient()) {
    Engine.setClient(this, false);
  }
  ~DiagnosticFilter() override {
    Engine.setClient(Client, OwnedClient.release() != nullptr);
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      IsDropping = Drops(Info);
    if (!IsDropping)
      Client->HandleDiagnostic(Level, Info);
  }

private:
  DiagnosticsEngine &Engine;
  Test Drops;
  DiagnosticConsumer *Client;
  std::unique_ptr<DiagnosticConsumer> OwnedClient;
  bool IsDropping = false;
};

} // namespace clang::cudatidy
