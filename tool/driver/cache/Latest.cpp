#include "tool/driver/cache/Latest.h"
#include "tool/driver/parse/Answers.h"

namespace clang::cudatidy {

static std::string markOf(StringRef Unit) {
  return Cache::keyOf(std::string("latest"), Unit.str());
}

void markLatest(Cache &Store, const std::string &Unit, const std::string &Key) {
  Store.put(markOf(Unit), Key);
}

const FileResult *LatestAnswers::resultOf(StringRef Unit) {
  const auto [Entry, IsNew] = Results.try_emplace(Unit);
  std::optional<FileResult> &Result = Entry->second;
  if (IsNew && !Store)
    Store =
        llvm::expectedToOptional(Cache::open("", true, 0)).value_or(nullptr);
  if (IsNew && Store)
    if (const auto Key = Store->get<std::string>(markOf(Unit)))
      Result = Store->get<FileResult>(*Key);
  // The open file is expected to change, but another one has to be as it was.
  if (IsNew && Result && Unit != File && !Store->holds(Result->Inputs, {}))
    Result.reset();
  return Result ? &*Result : nullptr;
}

const Exported *LatestAnswers::exportOf(StringRef Unit, StringRef Key) {
  if (const FileResult *Result = resultOf(Unit))
    for (const Exported &Each : Result->Exports)
      if (Each.Key == Key)
        return &Each;
  return nullptr;
}

std::optional<Answer> LatestAnswers::ask(const Question &Asked) {
  const FileResult *Own = resultOf(File);
  if (!Own)
    return std::nullopt;
  for (const auto &[Before, Digest, From] : Own->Questions) {
    if (Digest == 0 || Before.Key != Asked.Key ||
        Before.OwnKind != Asked.OwnKind)
      continue;
    if (From.empty())
      return Answer();
    if (const Exported *Given = exportOf(From, Asked.Key))
      return answerFrom(From, *Given, [&](StringRef Unit, StringRef Key) {
        return exportOf(Unit, Key);
      });
  }
  return std::nullopt;
}

} // namespace clang::cudatidy
