#include "tool/fix/Interrupts.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::cudatidy {

HeldInterrupts::HeldInterrupts() {
  sigemptyset(&Held);
  sigaddset(&Held, SIGCHLD);
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    // One that is ignored, as under nohup, stays so.
    if (struct sigaction Action{}; sigaction(Signal, nullptr, &Action) == 0 &&
                                   Action.sa_handler != SIG_IGN)
      sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &Before);
}

HeldInterrupts::~HeldInterrupts() {
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

llvm::Error HeldInterrupts::run(StringRef Command) const {
  const std::string Text = Command.str();
  auto Failed = [&](const Twine &How) {
    return llvm::createStringError("the command '" + Text + "' " + How);
  };
  const pid_t Shell = fork();
  if (Shell < 0)
    return Failed("could not start (" + llvm::sys::StrError() + ")");
  // A group of its own can be stopped as one, but must not read the terminal.
  // Both processes ask for it, since either may run first.
  setpgid(Shell, Shell);
  if (Shell == 0) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    execl("/bin/sh", "sh", "-c", Text.c_str(), nullptr);
    _exit(EXIT_FAILURE);
  }

  bool IsInterrupted = false;
  int Status = EXIT_FAILURE;
  while (waitpid(Shell, &Status, WNOHANG) == 0)
    if (const int Signal = sigwaitinfo(&Held, nullptr);
        Signal > 0 && Signal != SIGCHLD)
      kill(-Shell, std::exchange(IsInterrupted, true) ? SIGKILL : SIGTERM);
  if (IsInterrupted)
    return Failed("was interrupted");
  return Status == 0 ? llvm::Error::success() : Failed("failed");
}

} // namespace clang::cudatidy
