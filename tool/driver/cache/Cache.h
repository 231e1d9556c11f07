// A folder of entries that any number of runs may share.
//
// An entry is written atomically and carries a checksum, so a damaged or
// half-written one reads as absent. Failing to write one is no error.

#pragma once

#include "checks/core/Archive.h"
#include "tool/driver/cache/Inputs.h"

namespace clang::cudatidy {

class Cache {
public:
  /// Uses the user's cache folder if Folder is empty. Without IsKept, it uses a
  /// temporary one instead, which goes with this object.
  static Expected<std::unique_ptr<Cache>> open(StringRef Folder, bool IsKept,
                                               uint64_t MaxBytes);
  /// Drops the entries used longest ago, down to the size bound.
  ~Cache();

  bool isKept() const { return IsKept; }

  /// A key that stands for these values and this build of the tool.
  static std::string keyOf(const auto &...Values) {
    return digest(pack(Values...));
  }
  template <typename Value> std::optional<Value> get(StringRef Key) const {
    const std::optional<std::string> Bytes = read(Key);
    return Bytes ? unpack<Value>(*Bytes) : std::nullopt;
  }
  void put(StringRef Key, const auto &Value) { write(Key, pack(Value)); }

  std::string pathOf(StringRef Key) const;
  /// For a file that must not replace one which another run is reading.
  std::string unusedPath(StringRef Extension) const;
  /// Marks the entry at Path as just used.
  static void touch(const std::string &Path);

  /// Stores a list of inputs that many results depend on, and returns its key.
  std::string putInputs(const std::vector<Input> &Inputs);
  /// Whether the inputs, and the lists under these keys, are as they were.
  bool holds(ArrayRef<Input> Inputs, ArrayRef<std::string> Lists);

private:
  static std::string digest(StringRef Bytes);
  std::optional<std::string> read(StringRef Key) const;
  void write(StringRef Key, StringRef Bytes);

  std::string Folder;
  bool IsKept = false;
  bool HasGrown = false;
  uint64_t MaxBytes = 0;
  InputChecker Disk;
  llvm::StringMap<bool> CheckedLists;
};

} // namespace clang::cudatidy
