// Holds back the signals that would end the program half way through a change.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"
#include <csignal>

namespace clang::cudatidy {

/// A signal that comes while this lives takes effect when it dies.
class HeldInterrupts {
public:
  HeldInterrupts();
  ~HeldInterrupts();
  HeldInterrupts(const HeldInterrupts &) = delete;
  HeldInterrupts &operator=(const HeldInterrupts &) = delete;

  /// Runs a shell command, with its output on standard error. An interrupt
  /// stops the command and its children, and counts as its failure.
  llvm::Error run(StringRef Command) const;

private:
  sigset_t Held{};
  sigset_t Before{};
};

} // namespace clang::cudatidy
