#include "tool/driver/system/Workers.h"
#include "tool/driver/system/Interruption.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ProgramStack.h"
#include <csignal>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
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

/// The status of a worker that has sent a reason in place of its result.
constexpr int Abandoned = 125;
/// Enough for the 2,048 levels of brackets that Clang allows.
constexpr rlim_t StackBytes = 64U << 20U;

/// In a worker, its end of the pipe and the start of its stack.
int ResultPipe = STDERR_FILENO;
uintptr_t StackStart = 0;

void onFault(int, siginfo_t *Fault, void *) {
  // Any other fault happens again on return, and then ends the process.
  if (StackStart - reinterpret_cast<uintptr_t>(Fault->si_addr) < 2 * StackBytes)
    abandonTask("the code is nested too deeply to be analysed");
}

/// Has a worker that runs out of stack or memory say so.
void explainExhaustion() {
  rlimit Stack{};
  getrlimit(RLIMIT_STACK, &Stack);
  Stack.rlim_cur = std::min(StackBytes, Stack.rlim_max);
  setrlimit(RLIMIT_STACK, &Stack);
  StackStart = llvm::getStackPointer();

  static char Spare[1 << 18];
  const stack_t Alternate{Spare, 0, sizeof Spare};
  sigaltstack(&Alternate, nullptr);
  struct sigaction Action{};
  Action.sa_sigaction = onFault;
  Action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  sigaction(SIGSEGV, &Action, nullptr);

  llvm::install_out_of_memory_new_handler();
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    abandonTask("the analysis ran out of memory");
  });
}

Expected<Worker> start(size_t Task,
                       llvm::function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  const pid_t Process = fork();
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ResultPipe = Ends[1];
    explainExhaustion();
    llvm::raw_fd_ostream(ResultPipe, false, true) << Work(Task);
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
  if (WEXITSTATUS(Status) == Abandoned)
    return llvm::createStringError(
        std::make_error_code(std::errc::operation_canceled), Ended.Output);
  if (WEXITSTATUS(Status) != 0)
    return llvm::createStringError("the analysis ended with status %d",
                                   WEXITSTATUS(Status));
  return std::move(Ended.Output);
}

void stop(Worker &Unfinished) {
  kill(Unfinished.Process, SIGKILL);
  llvm::consumeError(finish(Unfinished).takeError());
}

llvm::Error interruption() {
  return llvm::createStringError(std::errc::operation_canceled,
                                 "the run was interrupted");
}

} // namespace

void abandonTask(StringRef Why) {
  std::ignore = write(ResultPipe, Why.data(), Why.size());
  _exit(Abandoned);
}

void Workers::run(
    StringRef Activity, size_t Tasks,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, Expected<std::string>)> Done) const {
  constexpr int TickMilliseconds = 20;
  constexpr StringRef ClearLine = "\r\033[K";
  std::list<Worker> Running;
  for (size_t Next = 0; Next < Tasks || !Running.empty();) {
    if (wasInterrupted()) {
      for (Worker &Each : Running) {
        stop(Each);
        Done(Each.Task, interruption());
      }
      for (; Next < Tasks; ++Next)
        Done(Next, interruption());
      break;
    }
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
      stop(Each);
      Done(Each.Task,
           llvm::createStringError(std::errc::operation_canceled,
                                   "timed out after %g seconds; see --timeout",
                                   Timeout.count()));
      return true;
    });
  }
  if (ShowsProgress && Tasks > 0)
    llvm::errs() << ClearLine;
}

} // namespace clang::cudatidy
