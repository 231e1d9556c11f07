#include "tool/fix/FixLoop.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

/// Clang names a lambda or an unnamed type by its line and column, which any
/// edit above it changes.
static std::string withoutPositions(std::string Message) {
  static const llvm::Regex Position(":[0-9]+:[0-9]+\\)");
  while (Position.match(Message))
    Message = Position.sub(")", Message);
  return Message;
}

/// Names a fix in a way that survives edits elsewhere in its file.
static std::string identityOf(const Finding &Found) {
  std::string Identity =
      pack(Found.Check, withoutPositions(Found.Message), Found.Where.Path);
  for (const Edit &Each : Found.Remedy->Edits)
    Identity += Each.Text;
  return Identity;
}

static std::optional<std::string> newError(const FileResult &Before,
                                           const FileResult &After) {
  llvm::StringMap<int> Known;
  for (const Note &Error : Before.Errors)
    ++Known[withoutPositions(Error.Message)];
  for (const Note &Error : After.Errors)
    if (--Known[withoutPositions(Error.Message)] < 0)
      return Error.Message;
  if (After.HasExplainedErrors && !Before.HasExplainedErrors)
    return "the code no longer compiles";
  return std::nullopt;
}

static bool changesInputOf(const Finding &Found, const FileResult &Result) {
  return llvm::any_of(Found.Remedy->Edits, [&](const Edit &Each) {
    return llvm::is_contained(Result.UserFiles, Each.Path);
  });
}

std::vector<Finding> FixLoop::findingsOf(ArrayRef<FileResult> Results) {
  std::vector<Finding> Findings = Merge.merge(Results);
  std::vector<std::pair<Fix, std::string>> Faulty;
  for (const Finding &Found : Findings)
    if (Found.Remedy && Rejected.contains(identityOf(Found)))
      Faulty.emplace_back(*Found.Remedy, Rejected[identityOf(Found)]);
  for (Finding &Found : Findings)
    for (const auto &[Remedy, Error] : Faulty)
      if (Found.Remedy == Remedy)
        withdrawFix(Found, {{},
                            "no fix: it was tried, and brought the error \"" +
                                Error + "\""});
  return Findings;
}

std::vector<FileResult> FixLoop::recheck(std::vector<FileResult> Results,
                                         const std::set<std::string> &Changed,
                                         const Overlay &Texts, Depth Parsed) {
  std::vector<const Job *> Affected;
  for (const auto &[Task, Result] : llvm::zip(Checked.Jobs, Results))
    if (llvm::any_of(Result.UserFiles, [&](const std::string &Path) {
          return Changed.contains(Path);
        }))
      Affected.push_back(&Task);
  for (auto &&[Task, Result] :
       llvm::zip(Affected, Lint.check(Affected, Parsed, Texts)))
    Results[Task - Checked.Jobs.data()] = std::move(Result);
  return Results;
}

/// Applies the batch if it brings no error. Otherwise narrows it down, until a
/// part applies or one fix is to blame. The rest come up again in the next
/// pass.
llvm::Error FixLoop::applyMost(Batch Fixes, Fixed &State, Depth Parsed) {
  for (;;) {
    std::vector<Edit> Edits;
    for (const Finding *Found : Fixes)
      llvm::append_range(Edits, Found->Remedy->Edits);
    std::set<std::string> Changed;
    for (const Edit &Each : Edits)
      Changed.insert(Each.Path);
    Changes Trial = State.Made;
    if (llvm::Error Failure = Trial.apply(
            Edits, Checked.Jobs.front().Options.FormatStyle.value_or("none")))
      return Failure;
    std::vector<FileResult> Results =
        recheck(State.Results, Changed, Trial.texts(), Parsed);

    Batch Innocent = Fixes;
    std::optional<std::string> Error;
    for (const auto &[Before, After] : llvm::zip(State.Results, Results))
      if (std::optional<std::string> Brought = newError(Before, After)) {
        Error = std::move(Brought);
        llvm::erase_if(Innocent, [&](const Finding *Found) {
          return changesInputOf(*Found, Before);
        });
      }
    if (!Error) {
      State.Made = std::move(Trial);
      State.Results = std::move(Results);
      llvm::append_range(State.Applied, llvm::make_pointee_range(Fixes));
      return llvm::Error::success();
    }
    if (Fixes.size() == 1) {
      Rejected[identityOf(*Fixes.front())] = *Error;
      return llvm::Error::success();
    }
    if (Innocent.empty())
      Fixes.resize(Fixes.size() / 2);
    else
      Fixes = std::move(Innocent);
  }
}

llvm::Error FixLoop::converge(Fixed &State, Depth Parsed) {
  // Fixes that undo or feed each other would otherwise go on for ever.
  constexpr int MostPasses = 100;
  for (int Pass = 0; Pass < MostPasses; ++Pass) {
    State.Remaining = findingsOf(State.Results);
    const Batch Fixes = compatibleFixes(State.Remaining, AllowsUnsafe);
    if (Fixes.empty())
      return llvm::Error::success();
    if (llvm::Error Failure = applyMost(Fixes, State, Parsed))
      return Failure;
  }
  return llvm::createStringError(
      "the fixes did not settle in %d passes, so none was applied", MostPasses);
}

/// The edits' offsets are true only for the texts that were analysed.
static llvm::Error checkUnchanged(ArrayRef<FileResult> Results) {
  InputChecker Disk;
  for (const FileResult &Result : Results)
    for (const Input &Each : Result.Inputs)
      if (Each.Seen == Input::Kind::Read && !Disk.holds(ArrayRef(Each)))
        return llvm::createStringError(
            "'" + Each.Path + "' changed during the run, so nothing was fixed");
  return llvm::Error::success();
}

Expected<Fixed> FixLoop::run(std::vector<FileResult> Results, Depth Parsed) {
  Fixed State{{}, {}, Results};
  llvm::Error Trouble = converge(State, Parsed);
  // Stale edits may also have been rejected, or not have fitted at all.
  if (Trouble || !State.Applied.empty() || !Rejected.empty())
    if (llvm::Error Changed = checkUnchanged(Results)) {
      llvm::consumeError(std::move(Trouble));
      return Changed;
    }
  if (Trouble)
    return Trouble;
  if (State.Applied.empty() || Parsed == Depth::Everything)
    return State;

  // Some errors show only inside the library's own function bodies.
  std::set<std::string> Changed;
  for (const auto &[Path, File] : State.Made.Files)
    Changed.insert(Path);
  const std::vector<FileResult> After =
      recheck(State.Results, Changed, State.Made.texts(), Depth::Everything);
  auto AddsErrors = [&](ArrayRef<FileResult> Before) {
    return llvm::any_of(llvm::zip(Before, After), [](const auto &Pair) {
      return std::apply(newError, Pair).has_value();
    });
  };
  if (!AddsErrors(State.Results))
    return State;
  Results = recheck(std::move(Results), Changed, {}, Depth::Everything);
  if (!AddsErrors(Results))
    return State;
  return run(std::move(Results), Depth::Everything);
}

} // namespace clang::cudatidy
