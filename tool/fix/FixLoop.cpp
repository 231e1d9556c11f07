#include "tool/fix/FixLoop.h"
#include "tool/driver/cache/Inputs.h"
#include "tool/driver/system/Interruption.h"
#include "tool/fix/Harm.h"

namespace clang::cudatidy {

static bool changesAnyOf(const Finding &Found, ArrayRef<std::string> Files) {
  return llvm::any_of(Found.Remedy->Edits, [&](const Edit &Each) {
    return llvm::is_contained(Files, Each.Path);
  });
}

/// Takes the fix away from each finding that shares it.
static void withdraw(const Fix &Remedy, StringRef Why,
                     MutableArrayRef<Finding> Findings) {
  for (Finding &Found : Findings)
    if (Found.Remedy == Remedy)
      withdrawFix(Found, {{}, "no fix: it was tried, and " + Why.str()});
}

void Fixed::rewind(std::vector<FileResult> Originals,
                   std::vector<Finding> Findings) {
  Results = std::move(Originals);
  Remaining = std::move(Findings);
  for (DroppedFix &Each : Dropped) {
    Each.Where = Made.originOf(Each.Where);
    for (const Finding &Found : Remaining)
      if (Found.Remedy && Found.Check == Each.Check &&
          Found.Where.Path == Each.Where.Path &&
          Found.Where.Offset == Each.Where.Offset)
        withdraw(Fix(*Found.Remedy), Each.Why, Remaining);
  }
}

void FixLoop::takeStock(Fixed &State) {
  State.Remaining = Merge.merge(State.Results);
  State.Dropped.clear();
  for (const Finding &Found : State.Remaining) {
    if (!Found.Remedy || Rejected.empty())
      continue;
    const auto Why = Rejected.find(identityOf(Found, State.Made));
    if (Why == Rejected.end())
      continue;
    State.Dropped.push_back(
        {Found.Where, Found.Check, Found.Remedy->Title, Why->second});
    withdraw(Fix(*Found.Remedy), Why->second, State.Remaining);
  }
}

std::vector<std::string> FixLoop::filesOf(size_t Job,
                                          const FileResult &Result) const {
  std::vector<std::string> Files = Result.UserFiles;
  llvm::append_range(Files, Behind[Job]);
  return Files;
}

std::vector<FileResult> FixLoop::recheck(std::vector<FileResult> Results,
                                         const std::set<std::string> &Changed,
                                         const Overlay &Texts, Depth AtLeast) {
  for (const Depth Parsed : {Depth::Declarations, Depth::Everything}) {
    std::vector<const Job *> Stale;
    for (auto &&[Index, Task, Result] :
         llvm::enumerate(Checked.Jobs, Results)) {
      const std::vector<std::string> Read = filesOf(Index, Result);
      if (std::max(Depths[Index], AtLeast) != Parsed ||
          llvm::none_of(Read, [&](const std::string &Path) {
            return Changed.contains(Path);
          }))
        continue;
      auto &[Key, Known] = Latest[{Index, Parsed}];
      if (const std::string Now = keyOfTexts(Read, Texts);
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

std::optional<std::string> FixLoop::harmIn(size_t Job, const FileResult &Before,
                                           const FileResult &After,
                                           const Changes &Trial) const {
  if (const std::optional<std::string> Error = newError(Before, After))
    return "brought the error \"" + *Error + "\"";
  if (!Unwanted.empty())
    for (const Finding &Found : After.Findings)
      if (Unwanted.contains({Job, siteOf(Found, Trial)}))
        return "brought the finding \"" + Found.Message + "\" [" + Found.Check +
               "]";
  return std::nullopt;
}

/// Applies the batch if it does no harm. Otherwise narrows it down, until a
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
    if (wasInterrupted())
      return llvm::Error::success();

    Batch Innocent = Fixes;
    std::optional<std::string> Harm;
    for (const auto &[Job, Before, After] :
         llvm::enumerate(State.Results, Results))
      if (auto Brought = harmIn(Job, Before, After, Trial)) {
        Harm = std::move(Brought);
        const std::vector<std::string> Read = filesOf(Job, Before);
        llvm::erase_if(Innocent, [&](const Finding *Found) {
          return changesAnyOf(*Found, Read);
        });
      }
    if (!Harm) {
      watchForCycles(Fixes, State.Made);
      State.Made = std::move(Trial);
      State.Results = std::move(Results);
      llvm::append_range(State.Applied, llvm::make_pointee_range(Fixes));
      return llvm::Error::success();
    }
    if (Fixes.size() == 1) {
      Rejected[identityOf(*Fixes.front(), State.Made)] = *Harm;
      return llvm::Error::success();
    }
    if (Innocent.empty())
      Fixes.resize(Fixes.size() / 2);
    else
      Fixes = std::move(Innocent);
  }
}

void FixLoop::watchForCycles(const Batch &Fixes, const Changes &Made) {
  constexpr unsigned MostRepeats = 3;
  // Fixes that feed each other may differ each time. But one `return` may also
  // need many that are sound, a pass for each.
  constexpr size_t MostAtOnePlace = 64;
  for (const Finding *Found : Fixes) {
    const Location &Where = Found->Where;
    std::vector<std::string> &Here = History[pack(
        Found->Check, Where.Path, Made.originOf(Where.Path, Where.Offset))];
    Here.push_back(identityOf(*Found, Made));
    const bool Repeats = llvm::count(Here, Here.back()) == MostRepeats;
    if (Repeats || Here.size() == MostAtOnePlace) {
      Rejected[Repeats ? Here.back() : Here.front()] =
          "did not settle: the finding kept coming back";
      IsCycling = true;
    }
  }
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

Expected<bool> FixLoop::converge(Fixed &State) {
  History.clear();
  size_t MostFixes = SIZE_MAX;
  for (IsCycling = false; !IsCycling && !wasInterrupted();) {
    takeStock(State);
    Batch Fixes = compatibleFixes(State.Remaining, AllowsUnsafe);
    if (Fixes.empty())
      return true;
    if (State.Applied.empty())
      if (llvm::Error Changed = checkUnchanged(State.Results))
        return Changed;
    Fixes.resize(std::min(Fixes.size(), MostFixes));
    const size_t Known = Rejected.size();
    if (llvm::Error Failure = applyMost(Fixes, State))
      return Failure;
    // Harmful fixes come in runs, and each would be searched for in the whole.
    MostFixes = Rejected.size() > Known
                    ? 1
                    : llvm::SaturatingMultiply<size_t>(MostFixes, 4);
  }
  return false;
}

bool FixLoop::banNewFindings(const Fixed &State,
                             ArrayRef<FileResult> Originals) {
  const size_t Known = Unwanted.size();
  for (const auto &[Job, Original, After] :
       llvm::enumerate(Originals, State.Results))
    for (const Finding *Found : newFindings(Original, After, State.Made))
      Unwanted.emplace(Job, siteOf(*Found, State.Made));
  return Unwanted.size() > Known;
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
  for (const Job &Task : Checked.Jobs)
    Behind.push_back(Lint.filesBehind(Task));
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
    if (wasInterrupted() || (IsSettled && !banNewFindings(State, Results) &&
                             !deepenWhereBroken(State, Results)))
      return State;
  }
}

} // namespace clang::cudatidy
