#include "tool/driver/run/Linter.h"
#include "tool/driver/cache/SharingGuard.h"
#include "tool/driver/project/Fragments.h"
#include "llvm/Support/Process.h"

namespace clang::cudatidy {

/// Stands for all that decides a result, other than the files that it read.
static std::string keyOf(const Job &Task, Depth Parsed) {
  std::vector<std::string> Settings;
  for (const auto &[Name, Setting] : Task.Options.CheckOptions)
    Settings.push_back(pack(Name.str(), Setting.Value));
  llvm::sort(Settings);
  return Cache::keyOf(Task.Build.arguments(), Task.Options.Checks,
                      Task.Options.WarningsAsErrors, Settings, Parsed,
                      Task.MayBePlain);
}

std::vector<FileResult> Linter::check(ArrayRef<const Job *> Jobs, Depth Parsed,
                                      const Overlay &Texts) {
  const bool UsesCache = Store.isKept() && Texts.empty() &&
                         llvm::all_of(Jobs, [](const Job *Task) {
                           return Task->Shows == Dump::Nothing;
                         });
  std::vector<FileResult> Results(Jobs.size());
  std::vector<size_t> Pending;
  std::vector<const Command *> Builds;
  for (const auto &[Index, Task] : llvm::enumerate(Jobs)) {
    std::optional<FileResult> Kept =
        UsesCache ? Store.get<FileResult>(keyOf(*Task, Parsed)) : std::nullopt;
    if (Kept && Store.holds(Kept->Inputs, Kept->SharedInputs)) {
      Results[Index] = std::move(*Kept);
      Results[Index].Way = Route::Cached;
    } else {
      Pending.push_back(Index);
      Builds.push_back(&Task->Build);
    }
  }

  std::vector<Sharing> Shares = Parsed == Depth::Declarations
                                    ? Headers.provide(Builds)
                                    : std::vector<Sharing>(Builds.size());
  // A file that cannot share its header comes round again without one.
  while (!Pending.empty()) {
    std::vector<size_t> Again;
    Crew.run(
        "checking files", Pending.size(),
        [&](size_t Slot) {
          GuardedHeader Shared(Shares[Slot]);
          return pack(analyse(*Jobs[Pending[Slot]], Texts, Parsed,
                              Shares[Slot].Header ? &Shared : nullptr));
        },
        [&](size_t Slot, Expected<std::string> Bytes) {
          const Job &Task = *Jobs[Pending[Slot]];
          FileResult &Result = Results[Pending[Slot]];
          std::optional<FileResult> Sent;
          bool MayRetry = Shares[Slot].Header != nullptr;
          if (Bytes)
            Sent = unpack<std::optional<FileResult>>(*Bytes).value_or(
                std::nullopt);
          else
            llvm::handleAllErrors(
                Bytes.takeError(), [&](const llvm::ErrorInfoBase &Why) {
                  MayRetry &=
                      Why.convertToErrorCode() != std::errc::operation_canceled;
                  Result = FileResult::failure(Task.Build.File, Why.message());
                });
          if (Sent) {
            Result = std::move(*Sent);
            Result.SharedInputs = Shares[Slot].Inputs;
            if (UsesCache &&
                (Result.Outcome != Status::Failed || Result.IsPlain))
              Store.put(keyOf(Task, Parsed), Result);
          } else if (MayRetry) {
            Again.push_back(Pending[Slot]);
          }
        });
    Pending = std::move(Again);
    Shares.assign(Pending.size(), {});
  }
  excuseFragments(Jobs, Results);
  if (Review)
    for (auto &&[Task, Result] : llvm::zip(Jobs, Results))
      Review(Result, *Task, Texts);
  return Results;
}

} // namespace clang::cudatidy
