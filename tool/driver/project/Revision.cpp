#include "tool/driver/project/Revision.h"
#include "tool/driver/system/Git.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/SHA256.h"
#include <map>

namespace clang::cudatidy {
namespace {

namespace fs = llvm::sys::fs;

bool hashesTo(StringRef Text, StringRef Hash) {
  const std::string Blob =
      "blob " + llvm::utostr(Text.size()) + '\0' + Text.str();
  const ArrayRef<uint8_t> Bytes = llvm::arrayRefFromStringRef(Blob);
  constexpr size_t Sha1Digits = 40;
  return Hash == (Hash.size() == Sha1Digits
                      ? llvm::toHex(llvm::SHA1::hash(Bytes), true)
                      : llvm::toHex(llvm::SHA256::hash(Bytes), true));
}

bool holdsBlob(const std::string &Path, StringRef Hash) {
  if (!fs::is_regular_file(Path))
    return false;
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  // git may have changed the line ends when it checked the file out.
  return Buffer &&
         (hashesTo((*Buffer)->getBuffer(), Hash) ||
          hashesTo(
              llvm::join(llvm::split((*Buffer)->getBuffer(), "\r\n"), "\n"),
              Hash));
}

struct Comparison {
  llvm::function_ref<bool(StringRef)> Matters;
  std::set<std::string> Changed;

  /// With no commit, every file is new.
  llvm::Error add(const std::string &Top, StringRef Commit);
};

llvm::Error Comparison::add(const std::string &Top, StringRef Commit) {
  std::string Tree;
  if (!Commit.empty())
    if (llvm::Error Failure =
            git(Top, {"ls-tree", "-rz", Commit}).moveInto(Tree))
      return Failure;
  Expected<std::string> Present = git(
      Top, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  if (!Present)
    return Present.takeError();

  // Each file's old hash, which is empty if the file is new.
  std::map<StringRef, StringRef> Hashes;
  for (const StringRef Name : llvm::split(*Present, '\0'))
    Hashes.try_emplace(Name.rtrim('/'));
  for (const StringRef Entry : llvm::split(Tree, '\0')) {
    const auto [Fields, Name] = Entry.split('\t');
    Hashes[Name] = Fields.rsplit(' ').second;
  }
  Hashes.erase("");

  for (const auto &[Name, Hash] : Hashes) {
    const std::string Path = Top + "/" + Name.str();
    // The tool knows files by their real paths.
    if (fs::is_symlink_file(Path))
      continue;
    if (!fs::exists(Path + "/.git")) {
      if (Matters(Path) && (Hash.empty() || !holdsBlob(Path, Hash)))
        Changed.insert(Path);
      continue;
    }
    // A shallow submodule may lack its old commit.
    if (llvm::errorToBool(add(Path, Hash)))
      if (llvm::Error Failure = add(Path, ""))
        return Failure;
  }
  return llvm::Error::success();
}

} // namespace

Expected<std::set<std::string>>
filesChangedSince(StringRef Revision, StringRef Folder,
                  llvm::function_ref<bool(StringRef)> Matters) {
  Expected<std::string> Top = git(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  const std::optional<std::string> Commit = llvm::expectedToOptional(
      git(*Top, {"rev-parse", "--verify", "--end-of-options",
                 Revision.str() + "^{commit}"}));
  // rev-parse also takes "^main", and answers in kind.
  if (!Commit || !llvm::all_of(*Commit, llvm::isHexDigit))
    return llvm::createStringError(
        "'" + Revision + "' is not a commit in '" + *Top +
        "'; a shallow clone may need to fetch it first");
  // A shallow clone may have both commits, and not the one where they parted.
  const std::string Base =
      llvm::expectedToOptional(git(*Top, {"merge-base", *Commit, "HEAD"}))
          .value_or(*Commit);
  Comparison Files{Matters};
  if (llvm::Error Failure = Files.add(absolutePath(*Top), Base))
    return Failure;
  return std::move(Files.Changed);
}

} // namespace clang::cudatidy
