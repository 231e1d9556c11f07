#include "tool/driver/parse/InputRecorder.h"
#include "checks/core/Archive.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "tool/driver/system/Workers.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;
using enum Input::Kind;

uint64_t stampAt(const std::string &Path, Input::Kind Seen) {
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0)
    return 0;
  // A program can put the time of modification back, but not that of change.
  const timespec &Time = Seen == Kept ? Status.st_mtim : Status.st_ctim;
  return llvm::xxh3_64bits(pack(Status.st_dev, Status.st_ino, Status.st_size,
                                Status.st_mtim.tv_sec, Time.tv_sec,
                                Time.tv_nsec));
}

/// An #include passes over a folder, and `#pragma once` sees through a link.
static uint64_t hashOfTarget(const std::string &Path) {
  fs::file_status Status;
  std::ignore = fs::status(Path, Status);
  return llvm::xxh3_64bits(
      pack(Status.type(), absolutePath(Path),
           is_regular_file(Status) && Status.getLinkCount() > 1));
}

static uint64_t hashOfNames(const std::string &Folder) {
  uint64_t Hash = 0;
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Hash += llvm::xxh3_64bits(Entry->path());
  return Hash;
}

uint64_t hashAt(const std::string &Path, Input::Kind Seen) {
  if (Seen == Present || Seen == Listed)
    return hashOfTarget(Path) + (Seen == Listed ? hashOfNames(Path) : 0);
  const auto Buffer = llvm::MemoryBuffer::getFile(Path, false, false);
  if (!Buffer)
    return 0;
  return (Seen == Kept ? 0 : hashOfTarget(Path)) +
         llvm::xxh3_64bits((*Buffer)->getBuffer());
}

Input inputAt(const std::string &Path, Input::Kind Seen) {
  const uint64_t Stamp = stampAt(Path, Seen);
  return {Path, Seen, hashAt(Path, Seen), Stamp};
}

class InputRecorder::RecordedFile : public vfs::File {
public:
  RecordedFile(InputRecorder &Owner, Input Opened,
               std::unique_ptr<vfs::File> Inner)
      : Owner(Owner), Opened(std::move(Opened)), Inner(std::move(Inner)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Inner->status(); }
  llvm::ErrorOr<std::string> getName() override { return Inner->getName(); }
  std::error_code close() override { return Inner->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool NeedsTerminator,
            bool IsVolatile) override {
    if (llvm::Error Failure = checkSize(std::max<int64_t>(Size, 0)))
      abandonTask("cannot read '" + Opened.Path +
                  "': " + llvm::toString(std::move(Failure)));
    auto Buffer = Inner->getBuffer(Name, Size, NeedsTerminator, IsVolatile);
    if (Buffer)
      Owner.record({Opened.Path, Read,
                    Opened.Hash + llvm::xxh3_64bits((*Buffer)->getBuffer()),
                    Opened.Stamp});
    return Buffer;
  }

private:
  InputRecorder &Owner;
  Input Opened;
  std::unique_ptr<vfs::File> Inner;
};

InputRecorder::InputRecorder()
    : ProxyFileSystem(vfs::createPhysicalFileSystem()) {}

std::string InputRecorder::absolute(const Twine &Path) const {
  SmallString<256> Whole;
  Path.toVector(Whole);
  std::ignore = makeAbsolute(Whole);
  return Whole.str().str();
}

void InputRecorder::record(Input Seen) {
  Input &Known = Record.try_emplace(Seen.Path, Seen).first->second;
  if (Seen.Seen > Known.Seen)
    Known = std::move(Seen);
}

void InputRecorder::recordAbsence(std::string Path) {
  // One absent folder stands for everything that was looked for in it.
  if (!Record.contains(Path))
    for (const std::string Start = Path;
         const StringRef Folder : foldersAbove(Start)) {
      if (fs::exists(Folder))
        break;
      Path = Folder;
    }
  record({std::move(Path), Absent});
}

llvm::ErrorOr<vfs::Status> InputRecorder::status(const Twine &Path) {
  auto Status = ProxyFileSystem::status(Path);
  if (llvm::is_contained(Ignored, Path.str()))
    return Status;
  if (Status)
    record(inputAt(absolute(Path), Present));
  else
    recordAbsence(absolute(Path));
  return Status;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
InputRecorder::openFileForRead(const Twine &Path) {
  if (llvm::is_contained(Ignored, Path.str()))
    return ProxyFileSystem::openFileForRead(Path);
  const std::string Whole = absolute(Path);
  // Taken first, it does not match a file that is replaced meanwhile.
  const uint64_t Stamp = stampAt(Whole, Read);
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  if (!Opened) {
    recordAbsence(Whole);
    return Opened;
  }
  const Input Found{Whole, Present, hashOfTarget(Whole), Stamp};
  record(Found);
  return std::make_unique<RecordedFile>(*this, Found, std::move(*Opened));
}

vfs::directory_iterator InputRecorder::dir_begin(const Twine &Folder,
                                                 std::error_code &Failure) {
  const std::string Whole = absolute(Folder);
  if (status(Whole))
    record({Whole, Listed, hashAt(Whole, Listed)});
  return ProxyFileSystem::dir_begin(Folder, Failure);
}

void InputRecorder::distrustStamp(StringRef Path) {
  if (const auto Known = Record.find(absolute(Path)); Known != Record.end())
    Known->second.Stamp = 0;
}

std::vector<Input> InputRecorder::inputs() const {
  const auto All = llvm::make_second_range(Record);
  return {All.begin(), All.end()};
}

} // namespace clang::cudatidy
