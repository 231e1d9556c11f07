#include "tool/driver/parse/InputRecorder.h"
#include "tool/driver/system/Archive.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "tool/driver/system/Workers.h"
#include "llvm/Support/xxhash.h"

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;
using enum Input::Kind;

static uint64_t stampOf(const auto &Status) {
  return llvm::xxh3_64bits(
      pack(Status.getSize(),
           Status.getLastModificationTime().time_since_epoch().count()));
}

uint64_t stampAt(const Twine &Path) {
  fs::file_status Status;
  return fs::status(Path, Status) ? 0 : stampOf(Status);
}

uint64_t hashOfNames(const Twine &Folder) {
  uint64_t Hash = 0;
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Hash += llvm::xxh3_64bits(Entry->path());
  return Hash;
}

Input readInput(StringRef Path) {
  const uint64_t Stamp = stampAt(Path);
  const auto Buffer = llvm::MemoryBuffer::getFile(Path, false, false);
  if (!Buffer)
    return {Path.str()};
  return {Path.str(), Read, llvm::xxh3_64bits((*Buffer)->getBuffer()), Stamp};
}

class InputRecorder::RecordedFile : public vfs::File {
public:
  RecordedFile(InputRecorder &Owner, std::string Path,
               std::unique_ptr<vfs::File> Inner)
      : Owner(Owner), Path(std::move(Path)), Inner(std::move(Inner)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Inner->status(); }
  llvm::ErrorOr<std::string> getName() override { return Inner->getName(); }
  std::error_code close() override { return Inner->close(); }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool NeedsTerminator,
            bool IsVolatile) override {
    if (llvm::Error Failure = checkSize(std::max<int64_t>(Size, 0)))
      abandonTask("cannot read '" + Path +
                  "': " + llvm::toString(std::move(Failure)));
    auto Buffer = Inner->getBuffer(Name, Size, NeedsTerminator, IsVolatile);
    if (const auto Status = Inner->status(); Buffer && Status)
      Owner.record({Path, Read, llvm::xxh3_64bits((*Buffer)->getBuffer()),
                    stampOf(*Status)});
    return Buffer;
  }

private:
  InputRecorder &Owner;
  std::string Path;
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

void InputRecorder::recordLookup(const Twine &Path, bool Exists) {
  std::string Whole = absolute(Path);
  // One absent folder stands for everything that was looked for in it.
  if (!Exists && !Record.contains(Whole))
    for (const std::string Start = Whole;
         const StringRef Folder : foldersAbove(Start)) {
      if (fs::exists(Folder))
        break;
      Whole = Folder;
    }
  record({std::move(Whole), Exists ? Present : Absent});
}

llvm::ErrorOr<vfs::Status> InputRecorder::status(const Twine &Path) {
  auto Status = ProxyFileSystem::status(Path);
  if (Path.str() != Ignored)
    recordLookup(Path, !!Status);
  return Status;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>>
InputRecorder::openFileForRead(const Twine &Path) {
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  if (Path.str() == Ignored)
    return Opened;
  recordLookup(Path, !!Opened);
  if (!Opened)
    return Opened;
  return std::make_unique<RecordedFile>(*this, absolute(Path),
                                        std::move(*Opened));
}

vfs::directory_iterator InputRecorder::dir_begin(const Twine &Folder,
                                                 std::error_code &Failure) {
  const std::string Whole = absolute(Folder);
  if (status(Whole))
    record({Whole, Listed, hashOfNames(Whole)});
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
