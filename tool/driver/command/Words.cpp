#include "tool/driver/command/Words.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace clang::cudatidy {

std::vector<std::string> wordsOf(StringRef Text) {
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<std::vector<std::string>> readResponseFile(const std::string &Path,
                                                    unsigned Depth) {
  constexpr unsigned Deepest = 15;
  Expected<std::string> Text =
      Depth < Deepest ? readText(Path)
                      : llvm::createStringError("it includes itself");
  if (!Text)
    return llvm::createStringError("cannot read the response file '" + Path +
                                   "': " + llvm::toString(Text.takeError()));
  return wordsOf(*Text);
}

Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Words, StringRef Directory,
                    unsigned Depth) {
  std::vector<std::string> Expanded;
  for (StringRef Word : Words) {
    if (!Word.consume_front("@")) {
      Expanded.push_back(Word.str());
      continue;
    }
    auto Inner = readResponseFile(absolutePath(Word, Directory), Depth);
    if (Inner)
      Inner = expandResponseFiles(*Inner, Directory, Depth + 1);
    if (!Inner)
      return Inner;
    llvm::append_range(Expanded, *Inner);
  }
  return Expanded;
}

} // namespace clang::cudatidy
