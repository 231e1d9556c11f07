// What a parse saw of the file system.

#pragma once

#include "checks/core/Archive.h"
#include "clang/Basic/LLVM.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace clang::cudatidy {

struct Input {
  /// Kept is a file of the cache's own, which is touched whenever it is used.
  enum class Kind : uint8_t { Absent, Present, Listed, Read, Kept };

  std::string Path;
  Kind Seen = Kind::Absent;
  /// Of what the path leads to, and of the bytes or names that were read there.
  uint64_t Hash = 0;
  /// Of the inode, size and times. While it matches, the hash is not made
  /// again. It is zero for the user's files, which may change within one tick
  /// of the clock.
  uint64_t Stamp = 0;
};

CUDA_TIDY_FIELDS(Input, Path, Seen, Hash, Stamp)

/// The real file system, with a record of each lookup, failed ones included.
class InputRecorder : public llvm::vfs::ProxyFileSystem {
public:
  InputRecorder();

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override;
  bool exists(const Twine &Path) override { return !!status(Path); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const Twine &Folder,
                                          std::error_code &Failure) override;

  /// Leaves a file out of the record.
  void ignore(StringRef Path) { Ignored.push_back(Path.str()); }
  /// Has a file compared by content even if its stamp is the same.
  void distrustStamp(StringRef Path);
  std::vector<Input> inputs() const;

private:
  class RecordedFile;

  std::string absolute(const Twine &Path) const;
  void record(Input Seen);
  void recordAbsence(std::string Path);

  std::vector<std::string> Ignored;
  std::map<std::string, Input> Record;
};

/// The stamp that a path has now, which is zero if it does not exist.
uint64_t stampAt(const std::string &Path, Input::Kind Seen);
/// The hash that it has now.
uint64_t hashAt(const std::string &Path, Input::Kind Seen);
/// Both, for a path that exists.
Input inputAt(const std::string &Path, Input::Kind Seen);

} // namespace clang::cudatidy
