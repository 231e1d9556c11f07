#include "tool/fix/FixLoop.h"
#include "tool/driver/cache/Inputs.h"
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
    for (const auto &[Remedy, Why] : Faulty)
      if (Found.Remedy == Remedy)
        withdrawFix(Found, {{}, "no fix: it was tried, and " + Why});
  return Findings;
}

static std::string keyOfTexts(const FileResult &Result, const Overlay &Texts) {
  std::vector<std::string> Read;
  for (const std::string &Path : Result.UserFiles)
    if (const auto Text = Texts.find(Path); Text != Texts.end())
      llvm::append_values(Read, Path, Text->second);
  return Cache::keyOf(Read);
}

std::vector<FileResult> FixLoop::recheck(std::vector<FileResult> Results,
                                         const std::set<std::string> &Changed,
                                         const Overlay &Texts, Depth AtLeast) {
  for (const Depth Parsed : {Depth::Declarations, Depth::Everything}) {
    std::vector<const Job *> Stale;
    for (auto &&[Index, Task, Result] :
         llvm::enumerate(Checked.Jobs, Results)) {
      if (std::max(Depths[Index], AtLeast) != Parsed ||
          llvm::none_of(Result.UserFiles, [&](const std::string &Path) {
            return Changed.contains(Path);
          }))
        continue;
      auto &[Key, Known] = Latest[{Index, Parsed}];
      if (const std::string Now = keyOfTexts(Result, Texts);
          std::exchange(Key, Now) == Now)
        Result = Known;
      else
        Stale.push_back(&Task);
    }
    for (auto &&[Task, Result] :
         llvm::zip(Stale, Lint.check(Stale, Parsed, Texts))) {
      const size_t Index = Task - Checked.Jobs.data();
      Results[Index] = Latest[{Index, Parsed}].second = std::move(Result);
    }
  }
  return Results;
}

/// Applies the batch if it brings no error. Otherwise narrows it down, until a
/// part applies or one fix is to blame. The rest come up again in the next
/// pass.
llvm::Error FixLoop::applyMost(Batch Fixes, Fixed &State) {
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
        recheck(State.Results, Changed, Trial.texts(), Depth::Declarations);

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
      Rejected[identityOf(*Fixes.front())] =
          "brought the error \"" + *Error + "\"";
      return llvm::Error::success();
    }
    if (Innocent.empty())
      Fixes.resize(Fixes.size() / 2);
    else
      Fixes = std::move(Innocent);
  }
}

Expected<bool> FixLoop::converge(Fixed &State) {
  // Fixes that undo or feed each other would otherwise go on for ever.
  constexpr int MostPasses = 100;
  for (int Pass = 0; Pass < MostPasses; ++Pass) {
    State.Remaining = findingsOf(State.Results);
    const Batch Fixes = compatibleFixes(State.Remaining, AllowsUnsafe);
    if (Fixes.empty())
      return true;
    if (llvm::Error Failure = applyMost(Fixes, State))
      return Failure;
  }
  // There is no telling which fix began it, so the file keeps none.
  const size_t Known = Rejected.size();
  if (!State.Applied.empty())
    for (const Finding &Found : State.Applied)
      if (Found.Where.Path == State.Applied.back().Where.Path)
        Rejected[identityOf(Found)] = "the fixes in this file did not settle";
  if (Rejected.size() == Known)
    return llvm::createStringError(
        "the fixes did not settle in %d passes, so none was applied",
        MostPasses);
  return false;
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

bool FixLoop::deepenWhereBroken(const Fixed &State,
                                std::vector<FileResult> &Originals) {
  std::set<std::string> Changed;
  for (const auto &[Path, File] : State.Made.Files)
    Changed.insert(Path);
  const std::vector<FileResult> After =
      recheck(State.Results, Changed, State.Made.texts(), Depth::Everything);
  std::vector<const Job *> Suspects;
  for (const auto &[Index, Task] : llvm::enumerate(Checked.Jobs))
    if (Depths[Index] != Depth::Everything &&
        newError(State.Results[Index], After[Index]))
      Suspects.push_back(&Task);

  bool Deepened = false;
  for (auto &&[Task, Before] :
       llvm::zip(Suspects, Lint.check(Suspects, Depth::Everything))) {
    const size_t Index = Task - Checked.Jobs.data();
    if (!newError(Before, After[Index]))
      continue;
    Originals[Index] = std::move(Before);
    Depths[Index] = Depth::Everything;
    Deepened = true;
  }
  return Deepened;
}

Expected<Fixed> FixLoop::run(std::vector<FileResult> Results, Depth Parsed) {
  Depths.assign(Results.size(), Parsed);
  for (;;) {
    Fixed State{{}, {}, Results};
    bool IsSettled = false;
    llvm::Error Trouble = converge(State).moveInto(IsSettled);
    // Stale edits may also have been rejected, or not have fitted at all.
    if (Trouble || !State.Applied.empty() || !Rejected.empty())
      if (llvm::Error Changed = checkUnchanged(Results)) {
        llvm::consumeError(std::move(Trouble));
        return Changed;
      }
    if (Trouble)
      return Trouble;
    if (IsSettled && !deepenWhereBroken(State, Results))
      return State;
  }
}

} // namespace clang::cudatidy
