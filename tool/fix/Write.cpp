#include "tool/fix/Write.h"
#include "tool/fix/Interrupts.h"
#include "llvm/ADT/ScopeExit.h"
#include <unistd.h>

namespace clang::cudatidy {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;

/// A file that changes, and the temporary files that hold its two versions.
/// With the original at hand, undoing needs no room on the disk.
struct Swap {
  std::string Path;
  const FileChange *Change;
  std::string Fixed;
  std::string Original;
};

bool holds(const std::string &Path, StringRef Text) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer && (*Buffer)->getBuffer() == Text;
}

std::string modelFor(const std::string &Path, StringRef Version) {
  return (Path + ".cuda-tidy-" + Version + "-").str();
}

/// Writes Text to a new file, Staged, that can then take the place of Path.
Error stage(const std::string &Path, StringRef Version, StringRef Text,
            std::string &Staged) {
  fs::file_status Status;
  if (const std::error_code Failure = fs::status(Path, Status))
    return llvm::errorCodeToError(Failure);
  if (!(Status.permissions() & fs::all_write) || !fs::can_write(Path))
    return llvm::createStringError("it is read-only");
  // LLVM's own unique names would also replace each '%' in Path.
  std::string Name = modelFor(Path, Version) + "XXXXXX";
  const int File = mkstemp(Name.data());
  if (File < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  Staged = Name;
  // Only root may give a file away, and only root needs to.
  std::ignore =
      fs::changeFileOwnership(File, Status.getUser(), Status.getGroup());
  llvm::raw_fd_ostream Out(File, true, true);
  Out << Text;
  std::error_code Failure = Out.error();
  Out.clear_error();
  // Some file systems find out only now that they are full.
  if (!Failure && fsync(File) != 0)
    Failure = llvm::errnoAsErrorCode();
  return llvm::errorCodeToError(
      Failure ? Failure : fs::setPermissions(File, Status.permissions()));
}

/// Does all that can fail for lack of room or rights.
Error stageAll(MutableArrayRef<Swap> Swaps) {
  for (Swap &Each : Swaps) {
    Error Failure = stage(Each.Path, "fixed", Each.Change->Current, Each.Fixed);
    if (!Failure)
      Failure =
          stage(Each.Path, "original", Each.Change->Original, Each.Original);
    if (Failure)
      return llvm::createStringError("cannot write '" + Each.Path + "': " +
                                     llvm::toString(std::move(Failure)));
  }
  for (const Swap &Each : Swaps)
    if (!holds(Each.Path, Each.Change->Original))
      return llvm::createStringError("'" + Each.Path +
                                     "' changed during the run");
  return Error::success();
}

/// Adds to Remarks whatever the user has to know.
Error restore(Swap &File, std::string &Remarks) {
  // The user's command may have swept the copy away.
  if (!holds(File.Original, File.Change->Original))
    if (Error Failure =
            stage(File.Path, "original", File.Change->Original, File.Original))
      return llvm::createStringError(llvm::toString(std::move(Failure)) +
                                     "; take it from version control");
  std::error_code Failure;
  if (fs::exists(File.Path) && !holds(File.Path, File.Change->Current) &&
      !holds(File.Path, File.Change->Original)) {
    const std::string Aside =
        modelFor(File.Path, "edited") +
        File.Original.substr(File.Original.rfind('-') + 1);
    Failure = fs::rename(File.Path, Aside);
    if (!Failure)
      Remarks += "; '" + File.Path + "' was edited meanwhile, and that " +
                 "version is kept as '" + Aside + "'";
  }
  if (!Failure)
    Failure = fs::rename(File.Original, File.Path);
  if (!Failure)
    return Error::success();
  return llvm::createStringError(Failure.message() + "; move '" +
                                 std::exchange(File.Original, {}) +
                                 "' over it");
}

Error undo(MutableArrayRef<Swap> Done, Error Cause) {
  std::string Remarks;
  bool IsWhole = true;
  for (Swap &Each : Done)
    if (Error Failure = restore(Each, Remarks)) {
      IsWhole = false;
      Remarks += "; cannot restore '" + Each.Path +
                 "': " + llvm::toString(std::move(Failure));
    }
  return llvm::createStringError(
      llvm::toString(std::move(Cause)) +
      (IsWhole ? ", so every file was restored" : "") + Remarks);
}

} // namespace

Error writeChanges(const Changes &Made, StringRef Verify) {
  const HeldInterrupts Calm;
  std::vector<Swap> Swaps;
  Swaps.reserve(Made.Files.size());
  for (const auto &[Path, File] : Made.Files)
    Swaps.push_back({Path, &File});
  const llvm::scope_exit RemoveCopies([&] {
    for (const Swap &Each : Swaps)
      for (const std::string &Copy : {Each.Fixed, Each.Original})
        std::ignore = fs::remove(Copy);
  });

  if (Error Failure = stageAll(Swaps))
    return llvm::createStringError(llvm::toString(std::move(Failure)) +
                                   "; no file was changed");
  for (const auto &[Index, Each] : llvm::enumerate(Swaps))
    if (const std::error_code Failure = fs::rename(Each.Fixed, Each.Path))
      return undo(MutableArrayRef(Swaps).take_front(Index),
                  llvm::createFileError(Each.Path, Failure));
  if (Verify.empty() || Swaps.empty())
    return Error::success();
  if (Error Failure = Calm.run(Verify))
    return undo(Swaps, std::move(Failure));
  return Error::success();
}

} // namespace clang::cudatidy
