#include "tool/driver/Workers.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::cudatidy {
namespace {

using Clock = std::chrono::steady_clock;

struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  Clock::time_point Start = Clock::now();
  std::string Output;
};

Expected<Worker> start(size_t Task,
                       llvm::function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  const pid_t Process = fork();
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    llvm::raw_fd_ostream(Ends[1], false, true) << Work(Task);
    _exit(0);
  }
  const std::error_code Failure = llvm::errnoAsErrorCode();
  close(Ends[1]);
  if (Process > 0)
    return Worker{Task, Process, Ends[0]};
  close(Ends[0]);
  return llvm::errorCodeToError(Failure);
}

/// Reads what a worker has sent. Returns false once it has ended.
bool receive(Worker &From) {
  char Chunk[1 << 16];
  const ssize_t Size =
      llvm::sys::RetryAfterSignal(-1, read, From.Pipe, &Chunk[0], sizeof Chunk);
  From.Output.append(Chunk, std::max<ssize_t>(Size, 0));
  return Size > 0;
}

Expected<std::string> finish(Worker &Ended) {
  int Status = 0;
  close(Ended.Pipe);
  llvm::sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (WIFSIGNALED(Status))
    return llvm::createStringError("the analysis crashed (%s)",
                                   strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) != 0)
    return llvm::createStringError("the analysis ended with status %d",
                                   WEXITSTATUS(Status));
  return std::move(Ended.Output);
}

} // namespace

void Workers::run(
    StringRef Activity, size_t Tasks,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, Expected<std::string>)> Done) const {
  constexpr int TickMilliseconds = 20;
  constexpr StringRef ClearLine = "\r\033[K";
  std::list<Worker> Running;
  for (size_t Next = 0; Next < Tasks || !Running.empty();) {
    for (; Next < Tasks && Running.size() < Count; ++Next) {
      if (ShowsProgress)
        llvm::errs() << ClearLine << '[' << Next + 1 << '/' << Tasks << "] "
                     << Activity;
      if (Expected<Worker> Started = start(Next, Work))
        Running.push_back(std::move(*Started));
      else
        Done(Next, Started.takeError());
    }

    std::vector<pollfd> Pipes;
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), TickMilliseconds);
    auto Pipe = Pipes.begin();
    Running.remove_if([&](Worker &Each) {
      if (Pipe++->revents != 0) {
        if (receive(Each))
          return false;
        Done(Each.Task, finish(Each));
        return true;
      }
      if (Timeout.count() == 0 || Clock::now() - Each.Start < Timeout)
        return false;
      kill(Each.Process, SIGKILL);
      llvm::consumeError(finish(Each).takeError());
      Done(Each.Task,
           llvm::createStringError(std::errc::timed_out,
                                   "timed out after %g seconds; see --timeout",
                                   Timeout.count()));
      return true;
    });
  }
  if (ShowsProgress && Tasks > 0)
    llvm::errs() << ClearLine;
}

} // namespace clang::cudatidy
