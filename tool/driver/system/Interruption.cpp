#include "tool/driver/system/Interruption.h"
#include <atomic>
#include <ctime>
#include <tuple>

namespace clang::cudatidy {

static std::atomic<time_t> InterruptedAt = 0;

static void onInterrupt(int Signal) {
  // One request may come twice: timeout(1) signals a process, then its group.
  constexpr time_t GraceSeconds = 2;
  if (InterruptedAt == 0) {
    InterruptedAt = time(nullptr);
  } else if (time(nullptr) - InterruptedAt >= GraceSeconds) {
    std::ignore = signal(Signal, SIG_DFL);
    std::ignore = raise(Signal);
  }
}

CaughtInterrupts::CaughtInterrupts() {
  struct sigaction Action{};
  Action.sa_handler = onInterrupt;
  Action.sa_flags = SA_RESTART;
  for (const int Signal : {SIGINT, SIGTERM})
    // One that is ignored, as in a background job, stays so.
    if (sigaction(Signal, nullptr, &Before[Signal]) == 0 &&
        Before[Signal].sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
}

CaughtInterrupts::~CaughtInterrupts() {
  if (!wasInterrupted())
    for (const auto &[Signal, Action] : Before)
      sigaction(Signal, &Action, nullptr);
}

bool wasInterrupted() { return InterruptedAt != 0; }

} // namespace clang::cudatidy
