#include "tool/driver/system/Files.h"
#include "checks/core/Tokens.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

namespace clang::cudatidy {

namespace fs = llvm::sys::fs;

llvm::Error checkSize(uint64_t Size, uint64_t Largest) {
  if (Size <= Largest)
    return llvm::Error::success();
  return llvm::createStringError("it is larger than the limit of " +
                                 Twine(Largest >> 20U) + " MB");
}

static Expected<std::string> readBytes(const Twine &Path, uint64_t Largest) {
  fs::file_status Status;
  if (const std::error_code Failure = fs::status(Path, Status))
    return llvm::errorCodeToError(Failure);
  // A pipe ends, but a device may not.
  if (Status.type() == fs::file_type::character_file)
    return llvm::createStringError("it is a device");
  if (llvm::Error Failure = checkSize(Status.getSize(), Largest))
    return Failure;
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::errorCodeToError(Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

std::string peekAt(const Twine &Path) {
  if (!fs::is_regular_file(Path))
    return "";
  return llvm::expectedToOptional(readBytes(Path, LargestText)).value_or("");
}

Expected<std::string> readText(const Twine &Path, uint64_t Largest) {
  Expected<std::string> Text = readBytes(Path, Largest);
  if (Text && llvm::hasUTF16ByteOrderMark({Text->data(), Text->size()}))
    return llvm::createStringError("it is encoded as UTF-16; save it as UTF-8");
  if (Text && Text->starts_with(ByteOrderMark))
    Text->erase(0, ByteOrderMark.size());
  return Text;
}

llvm::Error checkNesting(StringRef Text) {
  constexpr int Deepest = 64;
  int Brackets = 0;
  // YAML also nests by a run of "- " or "? ".
  int Run = 0;
  bool IsQuoted = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    const char Each = Text[At];
    if (Each == '\\')
      ++At;
    else if (Each == '"')
      IsQuoted = !IsQuoted;
    else if (!IsQuoted)
      Brackets += (Each == '[' || Each == '{') - (Each == ']' || Each == '}');
    if (Each != '-' && Each != '?' && Each != ' ')
      Run = 0;
    else if (At > 0 && Each == ' ' && Text[At - 1] != ' ')
      ++Run;
    if (Brackets > Deepest || Run > 4 * Deepest)
      return llvm::createStringError("it is nested more than %d levels deep",
                                     Deepest);
  }
  return llvm::Error::success();
}

Expected<llvm::json::Value> parseJson(StringRef Text) {
  if (llvm::Error Failure = checkNesting(Text))
    return Failure;
  return llvm::json::parse(asUtf8(Text));
}

llvm::Error writeFile(StringRef Path, const Twine &Text) {
  return llvm::writeToOutput(Path, [&](raw_ostream &Out) -> llvm::Error {
    (Out << Text).flush();
    if (Path == "/dev/null")
      return llvm::Error::success();
    auto &File = static_cast<llvm::raw_fd_ostream &>(Out);
    const std::error_code Failure = File.error();
    File.clear_error();
    return Failure ? llvm::createFileError(Path, Failure)
                   : llvm::Error::success();
  });
}

} // namespace clang::cudatidy
