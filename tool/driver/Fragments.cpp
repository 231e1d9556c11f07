#include "tool/driver/Fragments.h"

namespace clang::cudatidy {

void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results) {
  auto IncludedBy = [&](auto IsWhole) {
    llvm::StringSet<> Files;
    for (const auto &[Task, Result] : llvm::zip_equal(Jobs, Results))
      if (!Task->Build.IsDeviceSide && IsWhole(Result))
        for (const std::string &File : Result.UserFiles)
          if (File != Result.Path)
            Files.insert(File);
    return Files;
  };
  // A file with errors speaks for its parts, unless it may be excused itself.
  const llvm::StringSet<> Parts = IncludedBy([](auto &) { return true; });
  const llvm::StringSet<> Included = IncludedBy([&](const FileResult &Result) {
    return Result.Outcome == Status::Analysed ||
           (Result.Outcome != Status::Failed && !Parts.contains(Result.Path));
  });
  for (auto &&[Task, Result] : llvm::zip_equal(Jobs, Results))
    if (Task->IsGuessed && Result.Outcome != Status::Analysed &&
        Included.contains(Result.Path))
      Result = {.Path = Result.Path, .UserFiles = Result.UserFiles};
}

} // namespace clang::cudatidy
