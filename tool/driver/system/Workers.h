// Runs tasks in forked processes, so that a crash or a hang costs one task, and
// the memory that a task used goes with it.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"
#include <chrono>

namespace clang::cudatidy {

struct Workers {
  unsigned Count = 1;
  /// For each task. Zero means no limit.
  std::chrono::duration<double> Timeout{};
  bool ShowsProgress = false;

  /// Calls Work for each index below Tasks in a process of its own, and hands
  /// what it returns to Done in this one, in the order of finishing. After
  /// an interrupt, the unfinished tasks fail with `operation_canceled`.
  void run(StringRef Activity, size_t Tasks,
           llvm::function_ref<std::string(size_t)> Work,
           llvm::function_ref<void(size_t, Expected<std::string>)> Done) const;
};

/// Ends the task that this worker process is on, which is past some limit.
/// Done gets Why as an error with the code `operation_canceled`.
[[noreturn]] void abandonTask(StringRef Why);

} // namespace clang::cudatidy
