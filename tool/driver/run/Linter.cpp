#include "tool/driver/run/Linter.h"
#include "tool/driver/cache/GuardedHeader.h"
#include "tool/driver/cache/Latest.h"
#include "tool/driver/project/Fragments.h"
#include "tool/driver/run/Demand.h"
#include "tool/driver/system/Interruption.h"
#include <deque>

namespace clang::cudatidy {

/// Stands for all that decides a result, other than the files that it read and
/// the answers that it got.
static std::string keyOf(const Job &Task, Depth Parsed) {
  std::vector<std::string> Settings;
  for (const auto &[Name, Setting] : Task.Options.CheckOptions)
    Settings.push_back(pack(Name.str(), Setting.Value));
  llvm::sort(Settings);
  return Cache::keyOf(Task.Build.arguments(), Task.Options.Checks,
                      Task.Options.WarningsAsErrors, Settings, Parsed,
                      Task.MayBePlain, Task.Unit);
}

std::string keyOfTexts(ArrayRef<std::string> Files, const Overlay &Texts) {
  std::vector<std::string> Read;
  for (const std::string &Path : Files)
    if (const auto Text = Texts.find(Path); Text != Texts.end())
      llvm::append_values(Read, Path, Text->second);
  return Cache::keyOf(Read);
}

bool Linter::usesCache(const Job &Task, const Overlay &Texts) const {
  return Store.isKept() && Texts.empty() && Task.Shows == Dump::Nothing;
}

bool Linter::recall(Linked &Unit, Depth Parsed, const Overlay &Texts) {
  std::optional<FileResult> Kept =
      !Unit.Result && usesCache(*Unit.Task, Texts)
          ? Store.get<FileResult>(keyOf(*Unit.Task, Parsed))
          : std::nullopt;
  if (!Kept || !Store.holds(Kept->Inputs, Kept->SharedInputs))
    return false;
  Kept->Way = Route::Cached;
  Unit.Texts = keyOfTexts({}, Texts);
  Link.accept(Unit, std::move(*Kept));
  return true;
}

/// An edit seldom changes what a file calls. With those units at hand, it takes
/// one parse and not two.
void Linter::recallCallees(ArrayRef<Linked *> Pending, Depth Parsed,
                           const Overlay &Texts) {
  std::vector<Linked *> Edited;
  for (Linked *Each : Pending)
    if (Each->Part && usesCache(*Each->Task, Texts))
      if (auto Old = Store.get<FileResult>(keyOf(*Each->Task, Parsed))) {
        Link.accept(*Each, std::move(*Old));
        Edited.push_back(Each);
      }
  for (bool HasMore = !Edited.empty(); HasMore;)
    HasMore = llvm::count_if(Demand(Link, Edited).next(), [&](Linked *Each) {
                return recall(*Each, Parsed, Texts);
              }) > 0;
  for (Linked *Each : Edited)
    Link.forget(*Each);
}

void Linter::keep(Linked &Unit, FileResult Result, Depth Parsed,
                  const Overlay &Texts) {
  const Job &Task = *Unit.Task;
  if (usesCache(Task, Texts) &&
      (Result.Outcome != Status::Failed || Result.IsPlain)) {
    Store.put(keyOf(Task, Parsed), Result);
    if (!Result.Questions.empty() || !Result.Exports.empty())
      markLatest(Store, Task.Unit, keyOf(Task, Parsed));
  }
  ++Unit.Parses;
  Unit.Texts = keyOfTexts(Result.UserFiles, Texts);
  Link.accept(Unit, std::move(Result));
}

namespace {
class LinkedUnits : public OtherUnits {
public:
  LinkedUnits(Linker &Link, Linked &Asker) : Link(Link), Asker(Asker) {}

  std::optional<Answer> ask(const Question &Asked) override {
    return Link.answer(Asker, Asked, Record);
  }

  std::vector<AskedQuestion> Record;

private:
  Linker &Link;
  Linked &Asker;
};
} // namespace

/// A worker has the results that were in when it started.
std::string Linter::work(Linked &Unit, const Sharing &Share, Depth Parsed,
                         const Overlay &Texts) {
  GuardedHeader Shared(Share);
  LinkedUnits Others(Link, Unit);
  std::optional<FileResult> Result =
      analyse(*Unit.Task, Texts, Parsed, Share.Header ? &Shared : nullptr,
              {Unit.Part ? &Others : nullptr, Unit.IsCalled});
  if (Result)
    Result->Questions = std::move(Others.Record);
  return pack(Result);
}

void Linter::parse(std::vector<Linked *> Pending, Depth Parsed,
                   const Overlay &Texts) {
  std::vector<const Command *> Builds;
  Builds.reserve(Pending.size());
  for (const Linked *Each : Pending)
    Builds.push_back(&Each->Task->Build);
  std::vector<Sharing> Shares = Parsed == Depth::Declarations
                                    ? Headers.provide(Builds)
                                    : std::vector<Sharing>(Builds.size());
  if (Texts.empty())
    OwnHeaders.extend(Builds, Shares);
  // A file that cannot share its header comes round again without one.
  while (!Pending.empty()) {
    std::vector<Linked *> Again;
    Crew.run(
        "checking files", Pending.size(),
        [&](size_t Slot) {
          return work(*Pending[Slot], Shares[Slot], Parsed, Texts);
        },
        [&](size_t Slot, Expected<std::string> Bytes) {
          Linked &Unit = *Pending[Slot];
          std::optional<FileResult> Sent;
          bool MayRetry = Shares[Slot].Header != nullptr;
          std::string Why = "the analysis gave no result";
          if (Bytes)
            Sent = unpack<std::optional<FileResult>>(*Bytes).value_or(
                std::nullopt);
          else
            llvm::handleAllErrors(Bytes.takeError(),
                                  [&](const llvm::ErrorInfoBase &Failure) {
                                    MayRetry &= Failure.convertToErrorCode() !=
                                                std::errc::operation_canceled;
                                    Why = Failure.message();
                                  });
          if (Sent)
            Sent->SharedInputs = Shares[Slot].Inputs;
          if (Sent && Shares[Slot].Own)
            Sent->Way = Route::ProjectHeader;
          if (!Sent && MayRetry)
            Again.push_back(&Unit);
          else
            keep(Unit,
                 Sent ? std::move(*Sent)
                      : FileResult::failure(Unit.Task->Build.File, Why),
                 Parsed, Texts);
        });
    Pending = std::move(Again);
    Shares.assign(Pending.size(), {});
  }
}

void Linter::settle(ArrayRef<Linked *> Wanted, Depth Parsed,
                    const Overlay &Texts) {
  std::vector<Linked *> Pending;
  llvm::copy_if(Wanted, std::back_inserter(Pending),
                [&](Linked *Each) { return !recall(*Each, Parsed, Texts); });
  recallCallees(Pending, Parsed, Texts);
  const auto Connected = llvm::to_vector(llvm::make_filter_range(
      Wanted, [](const Linked *Each) { return Each->Part != nullptr; }));
  if (!Pending.empty() && Connected.size() > 1)
    llvm::copy_if(foresee(Link, Around, Connected), std::back_inserter(Pending),
                  [&](Linked *Each) {
                    return !Each->Result && !recall(*Each, Parsed, Texts);
                  });
  std::ranges::stable_sort(Pending, {}, &Linked::Rank);
  parse(std::move(Pending), Parsed, Texts);
  while (!wasInterrupted()) {
    Pending = Demand(Link, Connected).next();
    if (Pending.empty())
      return;
    // What the cache has may put the others right as well.
    if (llvm::count_if(Pending, [&](Linked *Each) {
          return recall(*Each, Parsed, Texts);
        }) == 0)
      parse(std::move(Pending), Parsed, Texts);
  }
}

std::vector<FileResult> Linter::check(ArrayRef<const Job *> Jobs, Depth Parsed,
                                      const Overlay &Texts) {
  for (Linked &Each : Link.units()) {
    Each.Parses = 0;
    if (Each.Result && Each.Texts != keyOfTexts(Each.Result->UserFiles, Texts))
      Link.forget(Each);
  }
  std::deque<Linked> Alone;
  std::vector<Linked *> Wanted;
  for (const Job *Task : Jobs) {
    const Neighbours::Member *Part =
        Task->Unit.empty() ? nullptr : Around.find(Task->Unit);
    Linked &Unit = Part ? Link.unitOf(*Part) : Alone.emplace_back();
    Unit.Task = Task;
    Unit.IsCalled |= Task->Shows == Dump::Summaries;
    Link.forget(Unit);
    Wanted.push_back(&Unit);
  }
  settle(Wanted, Parsed, Texts);

  const Demand Settled(Link, Wanted);
  for (Linked *Each : Settled.unsettled())
    Each->Result->Limits.push_back(
        {"summary-rounds", {Each->Result->Path, 0, 0, 1, 1}});
  Summarised.clear();
  std::vector<const Linked *> Reporting;
  for (const auto &[Index, Each] : llvm::enumerate(Settled.units())) {
    if (Each->Result && Index >= Wanted.size())
      Summarised.emplace_back(Each->Result->Path, Each->Result->Way);
    if (Each->Result && !Each->Result->Findings.empty())
      Reporting.push_back(Each);
  }
  std::vector<FileResult> Results;
  for (Linked *Each : Wanted) {
    FileResult &Kept = *Each->Result;
    // These two are large, and each is of use to one side only.
    std::vector<Exported> Exports = std::exchange(Kept.Exports, {});
    Results.push_back(Kept);
    Kept.Exports = std::move(Exports);
    Kept.Inputs = std::vector<Input>();
    if (!Kept.Questions.empty())
      dropEchoes(Results.back(), Reporting);
  }
  excuseFragments(Jobs, Results);
  for (auto &&[Task, Result] : llvm::zip(Jobs, Results))
    Review(Result, *Task, Texts);
  return Results;
}

std::vector<std::string> Linter::filesBehind(const Job &Task) {
  std::vector<std::string> Files;
  if (const auto *Part = Task.Unit.empty() ? nullptr : Around.find(Task.Unit)) {
    const Demand Behind(Link, &Link.unitOf(*Part));
    for (const Linked *Each : Behind.units().drop_front())
      llvm::append_range(Files, Each->Result ? Each->Result->UserFiles
                                             : Each->Part->Files);
  }
  llvm::sort(Files);
  Files.erase(llvm::unique(Files), Files.end());
  return Files;
}

} // namespace clang::cudatidy
