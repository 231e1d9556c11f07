#include "tool/cli/Manual.h"
#include "tool/cli/Run.h"
#include "tool/driver/command/ExportCommands.h"
#include <csignal>

using namespace clang;
using namespace clang::cudatidy;

static Expected<ExitStatus> statusOf(llvm::Error Failure) {
  if (Failure)
    return Failure;
  return Clean;
}

static Expected<ExitStatus> dispatch(ArrayRef<const char *> Arguments) {
  Expected<Options> Asked = Options::parse(Arguments);
  if (!Asked)
    return Asked.takeError();
  if (Asked->ShowsVersion) {
    printVersions(Asked->Wanted.CudaPath, llvm::outs());
    return Clean;
  }
  if (Asked->Explain)
    return statusOf(explain(*Asked->Explain, llvm::outs()));
  if (Asked->ListsChecks || Asked->DumpsConfig || Asked->VerifiesConfig)
    return statusOf(describeConfiguration(*Asked, llvm::outs()));

  Expected<Project> Checked = Project::open(Asked->Wanted, Asked->Config);
  if (!Checked)
    return Checked.takeError();
  if (Asked->ExportCommands.empty())
    return run(std::move(*Checked), *Asked);
  std::vector<Command> Builds;
  for (const Job &Task : Checked->Jobs)
    Builds.push_back(Task.Build);
  // An editor needs the other files too.
  llvm::append_range(Builds, Checked->Unchecked);
  return statusOf(
      exportCommands(Builds, Asked->ExportCommands, Checked->DatabasePath));
}

int main(int Count, const char **Arguments) {
  // A write past a file size limit should fail, and not end the program.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  Expected<ExitStatus> Status = dispatch(ArrayRef(Arguments, Count));
  llvm::outs().flush();
  if (Status && !llvm::outs().has_error())
    return *Status;
  const std::string Why =
      Status ? "cannot write the report: " + llvm::outs().error().message()
             : llvm::toString(Status.takeError());
  llvm::outs().clear_error();
  if (!Why.empty())
    llvm::errs() << "cuda-tidy: error: " << Why << '\n';
  return NotDone;
}
