#include "tool/fix/Write.h"
#include "llvm/ADT/ScopeExit.h"
#include <csignal>

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;
using llvm::Error;
using Version = std::string FileChange::*;

/// Writes Text to a temporary file that can then take the place of Path.
static Expected<fs::TempFile> stage(const std::string &Path, StringRef Text) {
  fs::file_status Status;
  if (const std::error_code Failure = fs::status(Path, Status))
    return llvm::errorCodeToError(Failure);
  if (!(Status.permissions() & fs::all_write) || !fs::can_write(Path))
    return llvm::createStringError("it is read-only");
  Expected<fs::TempFile> Staged =
      fs::TempFile::create(Path + ".cuda-tidy-%%%%%%");
  if (!Staged)
    return Staged;
  // Only root may give a file away, and only root needs to.
  std::ignore =
      fs::changeFileOwnership(Staged->FD, Status.getUser(), Status.getGroup());
  llvm::raw_fd_ostream Out(Staged->FD, false, true);
  Out << Text;
  const std::error_code Failure =
      Out.has_error() ? Out.error()
                      : fs::setPermissions(Staged->FD, Status.permissions());
  Out.clear_error();
  if (!Failure)
    return Staged;
  return llvm::joinErrors(llvm::errorCodeToError(Failure), Staged->discard());
}

static bool holds(const std::string &Path, StringRef Text) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer && (*Buffer)->getBuffer() == Text;
}

/// Everything that can fail for lack of room or rights happens before the first
/// file is replaced.
static Error replaceAll(const Changes &Made, Version From, Version To) {
  std::vector<fs::TempFile> Staged;
  const llvm::scope_exit DiscardRest([&] {
    for (fs::TempFile &Each : Staged)
      llvm::consumeError(Each.discard());
  });
  for (const auto &[Path, File] : Made.Files) {
    Expected<fs::TempFile> Next = stage(Path, File.*To);
    if (!Next)
      return llvm::createStringError("cannot write '" + Path +
                                     "': " + llvm::toString(Next.takeError()));
    Staged.push_back(std::move(*Next));
    if (!holds(Path, File.*From))
      return llvm::createStringError("'" + Path + "' changed during the run");
  }

  sigset_t All;
  sigset_t Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  const llvm::scope_exit Unblock(
      [&] { sigprocmask(SIG_SETMASK, &Before, nullptr); });
  Changes Done;
  for (const auto &[Entry, Next] : llvm::zip(Made.Files, Staged)) {
    if (const std::error_code Failure = fs::rename(Next.TmpName, Entry.first))
      return llvm::joinErrors(llvm::createFileError(Entry.first, Failure),
                              replaceAll(Done, To, From));
    Done.Files.insert(Entry);
  }
  return Error::success();
}

Error writeChanges(const Changes &Made, StringRef Verify) {
  if (Error Failure =
          replaceAll(Made, &FileChange::Original, &FileChange::Current))
    return llvm::createStringError(llvm::toString(std::move(Failure)) +
                                   "; no file was changed");
  // system() outlives an interrupt, which then counts as a failure. The
  // command's output must not mix with the report.
  if (Verify.empty() || Made.Files.empty() ||
      // NOLINTNEXTLINE(bugprone-command-processor): the user typed it.
      std::system(("exec >&2\n" + Verify).str().c_str()) == 0)
    return Error::success();

  const std::string Failed = ("the command '" + Verify + "' failed").str();
  if (Error Failure =
          replaceAll(Made, &FileChange::Current, &FileChange::Original))
    return llvm::createStringError(
        Failed + ", and the fixes could not be undone: " +
        llvm::toString(std::move(Failure)) +
        "; restore these files from version control: " +
        llvm::join(llvm::make_first_range(Made.Files), ", "));
  return llvm::createStringError(Failed + ", so every file was restored");
}

} // namespace clang::cudatidy
