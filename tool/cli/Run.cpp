#include "tool/cli/Run.h"
#include "checks/core/Rule.h"
#include "clang-tidy/GlobList.h"
#include "tool/driver/project/Filter.h"
#include "tool/driver/system/Interruption.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Export.h"
#include "tool/fix/FixLoop.h"
#include "tool/fix/Write.h"
#include "tool/output/Baseline.h"

namespace clang::cudatidy {

static std::string counted(size_t Count, StringRef One, StringRef Many) {
  return llvm::formatv("{0} {1}", Count, Count == 1 ? One : Many);
}

static StringRef describe(Route Way) {
  return Way == Route::Cached ? "cached"
         : Way == Route::ProjectHeader
             ? "parsed with a shared header, and one of the project's"
         : Way == Route::SharedHeader ? "parsed with a shared header"
                                      : "parsed alone";
}

static void printRoutes(ArrayRef<FileResult> Results, const Linter &Lint,
                        const Options &Asked) {
  const Summary Names({}, {}, Asked.Wanted.Paths);
  for (const FileResult &Result : Results) {
    llvm::errs() << Names.shown(Result.Path) << ": " << describe(Result.Way)
                 << '\n';
    for (const auto &[Name, Where] : Result.Limits)
      llvm::errs() << llvm::formatv(
          "  {0}:{1}:{2}: cut short by the limit on {3}\n",
          Names.shown(Where.Path), Where.Line, Where.Column, Name);
  }
  for (const auto &[Path, Way] : Lint.Summarised)
    llvm::errs() << Names.shown(Path) << ": summarised, " << describe(Way)
                 << '\n';
}

static void printDropped(const Summary &Run, const Fixed &State) {
  for (const DroppedFix &Each : State.Dropped)
    llvm::errs() << printable(
                        llvm::formatv("cuda-tidy: {0}:{1}:{2}: dropped the fix "
                                      "\"{3}\" [{4}], which {5}",
                                      Run.shown(Each.Where.Path),
                                      Each.Where.Line, Each.Where.Column,
                                      Each.Title, Each.Check, Each.Why)
                            .str())
                 << '\n';
}

static void printLeftOut(const Project &Checked, const Options &Asked) {
  constexpr size_t MostNames = 10;
  if (Checked.LeftOut.empty())
    return;
  const Summary Names({}, {}, Asked.Wanted.Paths);
  raw_ostream &Out = llvm::errs();
  Out << "cuda-tidy: warning: left out "
      << counted(Checked.LeftOut.size(), ".cu file", ".cu files")
      << " that the database lacks: ";
  llvm::interleaveComma(
      ArrayRef(Checked.LeftOut).take_front(MostNames), Out,
      [&](const std::string &Path) { Out << printable(Names.shown(Path)); });
  if (Checked.LeftOut.size() > MostNames)
    Out << " and " << Checked.LeftOut.size() - MostNames << " more";
  Out << "; name a file to check it, or exclude it\n";
}

static void printTotals(const Summary &Run, const Fixed &State,
                        const Options &Asked) {
  raw_ostream &Out = llvm::errs();
  if (!State.Applied.empty())
    Out << (Asked.Diffs ? "Would apply " : "Applied ")
        << counted(State.Applied.size(), "fix", "fixes") << " to "
        << counted(State.Made.Files.size(), "file", "files") << ". ";
  if (!State.Dropped.empty())
    Out << "Dropped " << counted(State.Dropped.size(), "fix", "fixes") << ". ";
  auto FilesThatAre = [&](Status Outcome) -> size_t {
    return std::ranges::count(Run.Files, Outcome, &Summary::File::Outcome);
  };
  const size_t Read = FilesThatAre(Status::Analysed);
  const size_t Failed = FilesThatAre(Status::Failed);
  Out << "Checked " << counted(Run.Files.size(), "file", "files");
  if (Read < Run.Files.size())
    Out << llvm::formatv(" ({0} read, {1} read with errors, {2} failed)", Read,
                         FilesThatAre(Status::AnalysedWithErrors), Failed);
  if (Failed > 0 && Failed == Run.Files.size() && Run.Findings.empty())
    Out << ": nothing could be analysed";
  else
    Out << ": "
        << (Run.Findings.empty()
                ? "no findings"
                : counted(Run.Findings.size(), "finding", "findings"))
        << (State.Applied.empty() || Asked.Diffs ? "" : " left");
  for (const bool Safe : {true, false})
    if (const auto Count =
            llvm::count_if(Run.Findings, [&](const Finding &Found) {
              return Found.Remedy && Found.Remedy->Safe == Safe;
            }))
      Out << ", " << Count << " fixable with --fix"
          << (Safe ? "" : " --unsafe-fixes");
  if (const auto Count =
          llvm::count_if(Run.Files, std::mem_fn(&Summary::File::IsExcused)))
    Out << "; the baseline lists " << counted(Count, "file", "files")
        << " that cannot be analysed in full";
  Out << ".\n";
}

/// All that is recorded counts as known from now on, so the report is clean.
static Expected<ExitStatus> record(Summary Run, const Options &Asked) {
  if (llvm::Error Failure = Baseline::write(Run, *Asked.WriteBaseline))
    return Failure;
  printTrouble(Run, llvm::errs());
  size_t Excused = 0;
  for (Summary::File &Each : Run.Files) {
    Each.IsExcused = Each.Outcome != Status::Analysed;
    Excused += Each.IsExcused;
  }
  if (!Asked.IsQuiet)
    llvm::errs() << "Recorded "
                 << counted(Run.Findings.size(), "finding", "findings")
                 << " in " << *Asked.WriteBaseline << ", and "
                 << counted(Excused, "file", "files")
                 << " that cannot be analysed in full.\n";
  Run.Findings.clear();
  Asked.Print(Run, llvm::outs());
  return Clean;
}

static ExitStatus report(const Fixed &State, const Options &Asked,
                         const Scope &Whole, const Baseline &Known) {
  Summary Run(State.Results, State.Remaining, Asked.Wanted.Paths, Whole.Root);
  Run.ShowsReplays = Asked.ShowsReplays;
  for (Summary::File &Each : Run.Files)
    Each.IsExcused =
        !wasInterrupted() && Known.excuses(Each.Path, Each.standing());
  if (!Asked.Diffs)
    Asked.Print(Run, llvm::outs());
  else if (wasInterrupted())
    printText(Run, llvm::errs());
  else
    printDiff(State.Made, llvm::outs());
  llvm::outs().flush();
  // GitHub would obey a workflow command in a quoted line of source.
  if (Asked.Diffs || Asked.Print != printGitHub)
    printTrouble(Run, llvm::errs());
  printDropped(Run, State);
  if (wasInterrupted())
    llvm::errs() << "cuda-tidy: the run was interrupted, and changed no file\n";
  if (!Asked.IsQuiet)
    printTotals(Run, State, Asked);
  if (!Run.isComplete() || wasInterrupted())
    return NotDone;
  return Run.Findings.empty() || Asked.ExitsZero ? Clean : FindingsRemain;
}

static ExitStatus printDumps(ArrayRef<FileResult> Results,
                             const Options &Asked) {
  for (const FileResult &Result : Results)
    llvm::outs() << Result.Dumped;
  const Summary Run(Results, {}, Asked.Wanted.Paths);
  printTrouble(Run, llvm::errs());
  return Run.isComplete() ? Clean : NotDone;
}

static bool runsAnyCheck(const Job &Task) {
  const tidy::GlobList Enabled(Task.Options.Checks.value_or(""));
  return llvm::any_of(allRules(), [&](const Rule *Record) {
    return Enabled.contains(Record->Name);
  });
}

Expected<ExitStatus> run(Project Checked, const Options &Asked) {
  if (!Asked.AllowsNoChecks && llvm::none_of(Checked.Jobs, runsAnyCheck))
    return llvm::createStringError("no check is on; see --list-checks");
  const bool UsesColor =
      Asked.UsesColor.value_or(Checked.Jobs.front().Options.UseColor.value_or(
          llvm::outs().has_colors()));
  llvm::outs().enable_colors(UsesColor);
  llvm::errs().enable_colors(UsesColor && llvm::errs().has_colors());

  Expected<Scope> Whole = narrow(Checked, Asked.Selected);
  if (!Whole)
    return Whole.takeError();
  for (Job &Task : Checked.Jobs)
    Task.Shows = Asked.Shows;
  Baseline Known;
  if (Asked.Baseline && !Asked.WriteBaseline)
    if (llvm::Error Failure =
            Baseline::read(*Asked.Baseline, Whole->Root).moveInto(Known))
      return Failure;

  auto Store =
      Cache::open(Asked.CacheFolder, Asked.KeepsCache, Asked.CacheBytes);
  if (!Store)
    return Store.takeError();
  Linter Lint(**Store, Asked.Crew, *Checked.Around,
              [&](FileResult &Result, const Job &Task, const Overlay &Texts) {
                Whole->Excluded.enforce(Result, Task);
                Known.hideKnown(Result, Texts);
              });
  Merger Merge(Checked, [&](const Finding &Found, const Job &Task) {
    return isFilteredOut(Found, Task, Asked.LineFilter);
  });

  std::optional<CaughtInterrupts> Stoppable(std::in_place);
  Fixed State;
  State.Results = Lint.check(
      llvm::to_vector(llvm::make_pointer_range(Checked.Jobs)), Asked.Parsed);
  State.Remaining = Merge.merge(State.Results);
  if (Asked.ShowsStats)
    printRoutes(State.Results, Lint, Asked);
  printLeftOut(Checked, Asked);
  if (wasInterrupted())
    return report(State, Asked, *Whole, Known);
  if (Asked.Shows != Dump::Nothing)
    return printDumps(State.Results, Asked);
  if (!Asked.ExportFixes.empty())
    if (llvm::Error Failure =
            exportFixes(State.Remaining, Asked.AllowsUnsafe, Asked.ExportFixes))
      return Failure;
  if (Asked.WriteBaseline)
    return record(Summary(State.Results, State.Remaining, Asked.Wanted.Paths,
                          Whole->Root),
                  Asked);
  if (!Asked.Fixes && !Asked.Diffs)
    return report(State, Asked, *Whole, Known);

  Expected<Fixed> After = FixLoop(Checked, Lint, Merge, Asked.AllowsUnsafe)
                              .run(State.Results, Asked.Parsed);
  if (!After)
    return After.takeError();
  Stoppable.reset();
  if (wasInterrupted())
    return report(State, Asked, *Whole, Known);
  if (Asked.Diffs)
    After->rewind(std::move(State.Results), std::move(State.Remaining));
  else if (llvm::Error Failure = writeChanges(After->Made, Asked.Verify))
    return Failure;
  return report(*After, Asked, *Whole, Known);
}

} // namespace clang::cudatidy
