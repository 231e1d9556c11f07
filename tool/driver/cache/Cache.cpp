#include "tool/driver/cache/Cache.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;

Expected<std::unique_ptr<Cache>> Cache::open(StringRef Folder, bool IsKept,
                                             uint64_t MaxBytes) {
  SmallString<256> Path(Folder);
  if (IsKept && Folder.empty()) {
    // A home folder that cannot be written to, as in many containers, only
    // costs time.
    IsKept = llvm::sys::path::cache_directory(Path);
    llvm::sys::path::append(Path, "cuda-tidy");
    IsKept = IsKept && !fs::create_directories(Path) && fs::can_write(Path);
  }
  if (const std::error_code Failure =
          IsKept ? fs::create_directories(Path + "/.")
                 : fs::createUniqueDirectory("cuda-tidy", Path))
    return llvm::createStringError("cannot create the cache folder '" + Path +
                                   "': " + Failure.message());
  auto Made = std::make_unique<Cache>();
  Made->Folder = absolutePath(Path);
  Made->IsKept = IsKept;
  Made->MaxBytes = MaxBytes;
  return Made;
}

Cache::~Cache() {
  if (!IsKept) {
    std::ignore = fs::remove_directories(Folder);
  } else if (HasGrown) {
    llvm::CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.Expiration = std::chrono::days(30);
    Policy.MaxSizeBytes = std::max<uint64_t>(MaxBytes, 1);
    llvm::pruneCache(Folder, Policy);
  }
}

std::string Cache::digest(StringRef Bytes) {
  const llvm::XXH128_hash_t Hash = llvm::xxh3_128bits(
      llvm::arrayRefFromStringRef(buildStamp() + Bytes.str()));
  return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

std::string Cache::pathOf(StringRef Key) const {
  // pruneCache removes only the files with this prefix.
  return (Folder + "/llvmcache-" + Key).str();
}

std::string Cache::unusedPath(StringRef Extension) const {
  return pathOf(keyOf(llvm::sys::Process::getProcessId(),
                      llvm::sys::Process::GetRandomNumber()) +
                Extension.str());
}

void Cache::touch(const std::string &Path) {
  // pruneCache goes by access time, which most systems update only daily.
  const timespec Times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, Path.c_str(), Times, 0);
}

std::optional<std::string> Cache::read(StringRef Key) const {
  touch(pathOf(Key));
  const auto Entry = llvm::MemoryBuffer::getFile(pathOf(Key));
  if (!Entry)
    return std::nullopt;
  const auto [Checksum, Bytes] = (*Entry)->getBuffer().split('\n');
  return Checksum == keyOf(Key.str(), llvm::xxh3_64bits(Bytes))
             ? std::optional(Bytes.str())
             : std::nullopt;
}

void Cache::write(StringRef Key, StringRef Bytes) {
  HasGrown = true;
  llvm::consumeError(writeFile(
      pathOf(Key), keyOf(Key.str(), llvm::xxh3_64bits(Bytes)) + "\n" + Bytes));
}

std::string Cache::putInputs(const std::vector<Input> &Inputs) {
  std::string Key = keyOf(Inputs);
  if (!read(Key))
    put(Key, Inputs);
  return Key;
}

bool Cache::holds(ArrayRef<Input> Inputs, ArrayRef<std::string> Lists) {
  return Disk.holds(Inputs) && llvm::all_of(Lists, [&](const std::string &Key) {
           const auto [Known, IsNew] = CheckedLists.try_emplace(Key);
           if (IsNew)
             if (const auto List = get<std::vector<Input>>(Key))
               Known->second = Disk.holds(*List);
           return Known->second;
         });
}

} // namespace clang::cudatidy
