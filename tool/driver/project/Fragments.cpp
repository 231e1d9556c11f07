#include "tool/driver/project/Fragments.h"

namespace clang::cudatidy {

using Includers = SmallVector<const FileResult *, 2>;

static bool anyReports(const Includers &Wholes, const Note &Error) {
  return llvm::any_of(Wholes, [&](const FileResult *Whole) {
    return llvm::is_contained(Whole->Errors, Error);
  });
}

static void excuse(FileResult &Part, const Includers &Wholes) {
  std::vector<Note> Real = Part.Errors;
  llvm::erase_if(Real,
                 [&](const Note &Error) { return !anyReports(Wholes, Error); });
  // It lacks nothing that the other file gives it, so its result stands.
  if (!Real.empty() && Real.size() == Part.Errors.size())
    return;
  Part = {.Path = Part.Path,
          .Outcome =
              Real.empty() ? Status::Analysed : Status::AnalysedWithErrors,
          .Errors = Real,
          .HasGaps = Part.HasGaps && !Real.empty(),
          .UserFiles = Part.UserFiles};
}

void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results) {
  auto IncludedBy = [&](auto IsWhole) {
    llvm::StringMap<Includers> Files;
    for (const auto &[Task, Result] : llvm::zip_equal(Jobs, Results))
      if (!Task->Build.IsDeviceSide && IsWhole(Result))
        for (const std::string &File : Result.UserFiles)
          if (File != Result.Path)
            Files[File].push_back(&Result);
    return Files;
  };
  // A file with errors speaks for its parts, unless it may be excused itself.
  const auto Parts = IncludedBy([](auto &) { return true; });
  const auto Included = IncludedBy([&](const FileResult &Result) {
    return Result.Outcome == Status::Analysed ||
           (Result.Outcome != Status::Failed && !Parts.contains(Result.Path));
  });
  for (auto &&[Task, Result] : llvm::zip_equal(Jobs, Results))
    if (Task->IsGuessed && Result.Outcome != Status::Analysed &&
        Included.contains(Result.Path))
      excuse(Result, Included.at(Result.Path));
}

} // namespace clang::cudatidy
