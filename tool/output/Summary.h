// What a run has to say, and the formats that it can be said in.

#pragma once

#include "tool/driver/Result.h"
#include "llvm/Support/JSON.h"

namespace clang::cudatidy {

class Summary {
public:
  struct File {
    std::string Path;
    Status Outcome;
    std::vector<Note> Errors;
  };

  /// Named holds the paths as the user typed them.
  Summary(ArrayRef<FileResult> Results, std::vector<Finding> Findings,
          ArrayRef<std::string> Named);

  /// In order of path, once each.
  std::vector<File> Files;
  std::vector<Finding> Findings;

  /// A path as the user typed it, or else relative to the working directory if
  /// it lies in that.
  std::string shown(StringRef Path) const;
  /// The bytes of a file. Empty if it cannot be read.
  StringRef textOf(StringRef Path) const;
  /// The line that holds a location, without its line end or byte order mark.
  StringRef lineAt(const Location &Where) const;

private:
  std::string Working;
  llvm::StringMap<std::string> Spellings;
  mutable llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Texts;
};

void printText(const Summary &Run, raw_ostream &Out);
void printJson(const Summary &Run, raw_ostream &Out);

/// Names the files that were not understood in full, with their first errors.
void printTrouble(const Summary &Run, raw_ostream &Out);

/// Text that is valid UTF-8, whatever encoding the user's files have.
inline std::string asUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace clang::cudatidy
