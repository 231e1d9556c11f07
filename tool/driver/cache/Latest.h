// The answers that the command line last gave a file, for an editor to use. It
// parses nothing, so it never waits.

#pragma once

#include "tool/driver/cache/Cache.h"
#include "tool/driver/parse/Result.h"

namespace clang::cudatidy {

/// Notes which entry has the latest result of a unit.
void markLatest(Cache &Store, const std::string &Unit, const std::string &Key);

class LatestAnswers : public OtherUnits {
public:
  explicit LatestAnswers(std::string File) : File(std::move(File)) {}

  std::optional<Answer> ask(const Question &Asked) override;

private:
  const FileResult *resultOf(StringRef Unit);
  const Exported *exportOf(StringRef Unit, StringRef Key);

  std::string File;
  std::unique_ptr<Cache> Store;
  llvm::StringMap<std::optional<FileResult>> Results;
};

} // namespace clang::cudatidy
