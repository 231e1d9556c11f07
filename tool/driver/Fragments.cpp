#include "tool/driver/Fragments.h"

namespace clang::cudatidy {

void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results) {
  llvm::StringSet<> Included;
  for (const auto &[Task, Result] : llvm::zip_equal(Jobs, Results))
    if (Result.Outcome == Status::Analysed && !Task->Build.IsDeviceSide)
      for (const std::string &File : Result.UserFiles)
        if (File != Result.Path)
          Included.insert(File);
  for (auto &&[Task, Result] : llvm::zip_equal(Jobs, Results))
    if (Task->IsGuessed && Result.Outcome != Status::Analysed &&
        Included.contains(Result.Path))
      Result = {.Path = Result.Path, .UserFiles = Result.UserFiles};
}

} // namespace clang::cudatidy
