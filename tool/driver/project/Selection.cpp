#include "tool/driver/project/Selection.h"
#include "tool/driver/project/IncludeScan.h"
#include "tool/driver/project/Revision.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

using llvm::sys::path::filename;

Expected<Shard> Shard::parse(StringRef Text) {
  const auto [Number, Count] = Text.split('/');
  Shard Read;
  if (Number.getAsInteger(10, Read.Number) ||
      Count.getAsInteger(10, Read.Count) || Read.Number < 1 ||
      Read.Number > Read.Count)
    return llvm::createStringError("--shard must be K/N with K from 1 to N, "
                                   "such as 2/4, and not '" +
                                   Text + "'");
  return Read;
}

/// Generated files and submodules have roots of their own.
static std::string mainRootOf(const Project &Checked) {
  auto JobsIn = [&](StringRef Root) {
    return llvm::count_if(Checked.Jobs, [&](const Job &Task) {
      return isWithin(Task.Build.File, Root);
    });
  };
  std::string Here = projectRootOf(absolutePath("any"));
  if (llvm::sys::fs::exists(Here + "/.git") && JobsIn(Here) > 0)
    return Here;
  return std::ranges::max(Checked.Roots, {}, JobsIn);
}

/// Asks about each job once, in order.
static void keepOnly(Project &Checked,
                     llvm::function_ref<bool(const Job &)> IsKept) {
  for (Job &Task : std::exchange(Checked.Jobs, {})) {
    if (IsKept(Task)) {
      Checked.Jobs.push_back(std::move(Task));
    } else {
      Checked.Unchecked.push_back(std::move(Task.Build));
      Checked.IsWhole = false;
    }
  }
}

/// Deals the files out in turn, since neighbours tend to cost about the same.
static void keepShard(Project &Checked, Shard Part) {
  llvm::StringMap<size_t> Turns;
  keepOnly(Checked, [&](const Job &Task) {
    const size_t Turn =
        Turns.try_emplace(Task.Build.File, Turns.size()).first->second;
    return Turn % Part.Count + 1 == Part.Number;
  });
}

/// The names, without their folders, of all that a job may read.
static llvm::StringSet<> namesIn(const Includes &Read) {
  llvm::StringSet<> Names;
  for (const std::string &Path :
       llvm::concat<const std::string>(Read.UserFiles, Read.Others))
    Names.insert(filename(Path));
  return Names;
}

/// The units that may get another answer from those that have changed.
static llvm::StringSet<>
restingOn(const Project &Checked,
          llvm::function_ref<bool(const Job &)> HasChanged) {
  using Member = Neighbours::Member;
  Neighbours &Around = *Checked.Around;
  Neighbours::Members Starts;
  for (const Job &Task : Checked.Jobs)
    if (const Member *Part =
            Task.Unit.empty() ? nullptr : Around.find(Task.Unit))
      Starts.push_back(Part);
  llvm::StringSet<> Units;
  for (const Member *Each : Neighbours::leadingTo(
           Starts,
           [&](const Member &Part) {
             Neighbours::Members Behind = Around.likelyCallees(Part);
             llvm::append_range(Behind, Around.likelySharers(Part));
             return Behind;
           },
           [&](const Member &Part) { return HasChanged(Part.Task); }))
    Units.insert(Each->Task.Unit);
  return Units;
}

static llvm::Error keepChanged(Project &Checked, StringRef Revision,
                               StringRef Root) {
  IncludeScan Scan;
  llvm::StringSet<> Names{".clang-tidy"};
  for (const Job &Task : Checked.Jobs)
    Names.insert_range(namesIn(Scan.of(Task.Build)).keys());
  Expected<std::set<std::string>> Changed =
      filesChangedSince(Revision, Root, [&](StringRef Path) {
        return isHeaderFile(Path) || isSourceFile(Path) ||
               Names.contains(filename(Path));
      });
  if (!Changed)
    return llvm::createStringError("--changed-since: " +
                                   llvm::toString(Changed.takeError()));

  // A file that is gone breaks an include, or sends it somewhere else.
  llvm::StringSet<> Removed;
  for (const std::string &Path : *Changed)
    if (!llvm::sys::fs::exists(Path))
      Removed.insert(filename(Path));
  const bool AnyHeader = llvm::any_of(*Changed, isHeaderFile);
  auto MayDiffer = [&](const std::string &Path) {
    return Changed->contains(Path) || (AnyHeader && Scan.computesInclude(Path));
  };
  // The scan does not look into -isystem folders.
  auto HoldsChange = [&](StringRef Flag) {
    Flag.consume_front("-isystem");
    if (!Flag.starts_with("/") || !isWithin(Flag, Root))
      return false;
    const auto First = Changed->lower_bound(Flag.str() + "/");
    return First != Changed->end() && isWithin(*First, Flag);
  };
  auto HasChanged = [&](const Job &Task) {
    const Includes Read = Scan.of(Task.Build);
    return llvm::any_of(Read.UserFiles, MayDiffer) ||
           llvm::any_of(
               namesIn(Read).keys(),
               [&](StringRef Name) { return Removed.contains(Name); }) ||
           llvm::any_of(Task.Build.SystemFlags, HoldsChange) ||
           llvm::any_of(foldersAbove(Task.Build.File), [&](StringRef Folder) {
             return Changed->contains(Folder.str() + "/.clang-tidy");
           });
  };
  const auto Affected = restingOn(Checked, HasChanged);
  keepOnly(Checked, [&](const Job &Task) {
    return HasChanged(Task) || Affected.contains(Task.Unit);
  });
  return llvm::Error::success();
}

Expected<Scope> narrow(Project &Checked, const Selection &Wanted) {
  Scope Whole{mainRootOf(Checked)};
  if (llvm::Error Failure =
          Exclusions::read(Wanted.Excludes, Checked.Jobs, Whole.Root)
              .moveInto(Whole.Excluded))
    return Failure;
  llvm::erase_if(Checked.LeftOut, [&](const std::string &File) {
    return Whole.Excluded.covers(File, Checked.Jobs.front());
  });
  keepOnly(Checked, [&](const Job &Task) {
    return !Whole.Excluded.covers(Task.Build.File, Task);
  });
  // This comes first so that a file stays with the shard that has it cached.
  keepShard(Checked, Wanted.Part);
  if (Wanted.ChangedSince)
    if (llvm::Error Failure =
            keepChanged(Checked, *Wanted.ChangedSince, Whole.Root))
      return Failure;
  return Whole;
}

} // namespace clang::cudatidy
