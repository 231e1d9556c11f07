#include "tool/driver/project/Project.h"
#include "tool/driver/project/Commands.h"
#include "tool/driver/project/Inventory.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Paths.h"
#include <set>

namespace clang::cudatidy {
namespace {

using llvm::Error;
using tooling::CompileCommand;

class Planner : public std::enable_shared_from_this<Planner> {
public:
  Planner(const Request &Wanted, Configuration &Config)
      : Wanted(Wanted), Config(Config), Found(Wanted) {}

  Expected<Project> plan();

private:
  void noteLeftOut();
  Error add(const std::string &File);
  /// The ways in which a file is built. Visit also gets the flags of each.
  Error forEachBuild(const std::string &File,
                     llvm::function_ref<Error(Job, const BuildFlags &)> Visit);
  std::vector<std::string> sourcesAround();
  std::vector<Neighbours::Member> membersOf(const std::string &File);
  void addPlainCallers();

  const Request &Wanted;
  Configuration &Config;
  Inventory Found;
  std::optional<CommandMaker> Maker;
  IncludeScan Scan;
  /// The wanted files that do not use CUDA, as positions in Unchecked.
  std::map<size_t, Job> Plain;
  std::vector<std::string> Roots;
  Project Planned;
};

void Planner::noteLeftOut() {
  // One that another file includes is read as part of it.
  for (const Job &Task : Planned.Jobs)
    if (!Found.Unused.empty())
      for (const std::string &File : Scan.of(Task.Build).UserFiles)
        Found.Unused.erase(File);
  Planned.LeftOut.assign(Found.Unused.begin(), Found.Unused.end());
}

/// CMake and Meson keep the objects of each target in a folder of its own.
std::string targetOf(const CompileCommand &Entry) {
  const auto Flag = llvm::find(Entry.CommandLine, "-o");
  const StringRef Object =
      Entry.CommandLine.end() - Flag > 1 ? Flag[1] : Entry.Output;
  for (const StringRef Suffix : {".dir/", ".p/"})
    if (const size_t End = Object.find(Suffix); End != StringRef::npos)
      return absolutePath(Object.take_front(End), Entry.Directory);
  return "";
}

Error Planner::forEachBuild(
    const std::string &File,
    llvm::function_ref<Error(Job, const BuildFlags &)> Visit) {
  SmallVector<const CompileCommand *, 1> Entries;
  if (Found.Listed)
    llvm::append_range(
        Entries, llvm::make_pointer_range(Found.Listed->entriesFor(File)));
  if (Entries.empty())
    Entries.push_back(Found.Listed ? Found.Listed->nearestTo(File) : nullptr);
  Expected<tidy::ClangTidyOptions> Options = Config.forFile(File);
  if (!Options)
    return Options.takeError();

  const std::string Root = Found.rootToSearch(File);
  const bool IsNamed = Found.Files.contains(File);
  std::vector<std::pair<Job, BuildFlags>> Builds;
  for (const CompileCommand *Entry : Entries) {
    Expected<BuildFlags> Flags =
        flagsFor(File, Entry, Wanted.Flags.value_or(std::vector<std::string>()),
                 *Options);
    if (!Flags)
      return Flags.takeError();
    Expected<Command> Build = Maker->make(
        {File, *Flags, Root, Config.librariesAskedFor(*Options)}, Scan);
    if (!Build)
      return Build.takeError();
    const auto Same = llvm::find_if(Builds, [&](const auto &Each) {
      return Each.first.Build.arguments() == Build->arguments();
    });
    if (Same != Builds.end()) {
      // It is part of several targets, and so of none in particular.
      Same->first.Target.clear();
      continue;
    }
    Job Task{*Build, *Options, !Root.empty() && !IsNamed,
             !Build->IsCuda && !IsNamed};
    if (!Wanted.IsSingleFile)
      Task.Unit =
          Builds.empty() ? File : File + "\n" + std::to_string(Builds.size());
    if (Entry && Entry->Filename == File)
      Task.Target = targetOf(*Entry);
    Builds.emplace_back(std::move(Task), std::move(*Flags));
  }
  for (auto &[Task, Flags] : Builds)
    if (Error Failure = Visit(std::move(Task), Flags))
      return Failure;
  return Error::success();
}

Error Planner::add(const std::string &File) {
  return forEachBuild(File, [&](Job Task, const BuildFlags &Flags) -> Error {
    // A library's C++ mostly reaches CUDA only under a switch that is off.
    const bool IsLibrarys =
        Task.MayBePlain && Task.IsGuessed &&
        llvm::any_of(Found.Folders, [&](const std::string &Folder) {
          return isVendored(llvm::sys::path::parent_path(File), Folder, Folder);
        });
    const bool UsesCuda =
        !Task.MayBePlain ||
        (!IsLibrarys && (Found.isWanted(File) || Planned.IsWhole) &&
         Scan.of(Task.Build).useCuda());
    if (!UsesCuda || !Found.isWanted(File)) {
      Planned.IsWhole &= !UsesCuda;
      Planned.Unchecked.push_back(Task.Build);
      if (Found.isWanted(File) && !IsLibrarys && !Task.Unit.empty())
        Plain.emplace(Planned.Unchecked.size() - 1, std::move(Task));
      return Error::success();
    }
    Planned.Jobs.push_back(Task);
    if (!Task.Build.IsCuda || !Scan.of(Task.Build).TestsSide)
      return Error::success();
    Expected<Command> Device =
        Maker->make({File, Flags, Found.rootToSearch(File),
                     Config.librariesAskedFor(Task.Options), Pass::Device},
                    Scan);
    if (!Device)
      return Device.takeError();
    Planned.Jobs.push_back({std::move(*Device), Task.Options, Task.IsGuessed});
    return Error::success();
  });
}

std::vector<std::string> Planner::sourcesAround() {
  std::set<std::string> All = Found.candidates();
  if (!Found.Listed)
    for (const std::string &Root : Roots)
      llvm::copy_if(codeFilesIn(Root), std::inserter(All, All.end()),
                    isSourceFile);
  return {All.begin(), All.end()};
}

std::vector<Neighbours::Member> Planner::membersOf(const std::string &File) {
  std::vector<Neighbours::Member> All;
  // A file that was not asked for is no reason to stop the run.
  llvm::consumeError(forEachBuild(File, [&](Job Task, const BuildFlags &) {
    Includes Read = Scan.of(Task.Build);
    const bool UsesCuda = Task.Build.IsCuda || Read.useCuda();
    All.push_back({std::move(Task), std::move(Read.UserFiles), UsesCuda});
    return Error::success();
  }));
  return All;
}

/// A file with no CUDA header may still get device memory from one that has.
void Planner::addPlainCallers() {
  Neighbours &Around = *Planned.Around;
  llvm::SetVector<const Neighbours::Member *> Met;
  for (const Job &Task : llvm::make_second_range(Plain))
    if (const Neighbours::Member *Part = Around.find(Task.Unit))
      Met.insert(Part);
  const llvm::DenseSet<const Neighbours::Member *> Calling =
      Neighbours::leadingTo(
          Met.getArrayRef(),
          [&](const Neighbours::Member &Each) {
            return Around.likelyCallees(Each);
          },
          [](const Neighbours::Member &Each) { return Each.UsesCuda; });
  for (auto &[Position, Task] : llvm::reverse(Plain))
    if (Calling.contains(Around.find(Task.Unit))) {
      Planned.Unchecked.erase(Planned.Unchecked.begin() +
                              static_cast<ptrdiff_t>(Position));
      Planned.Jobs.push_back(std::move(Task));
    }
  std::ranges::stable_sort(Planned.Jobs, {}, [](const Job &Each) -> auto & {
    return Each.Build.File;
  });
}

Expected<Project> Planner::plan() {
  if (Error Failure = Found.take())
    return Failure;
  Maker.emplace(Wanted.CudaPath, Found.Folders);

  Planned.DatabasePath = Found.Listed ? Found.Listed->path() : "";
  Planned.IsWhole = Found.isWhole();
  for (const std::string &File : Found.candidates())
    if (Error Failure = add(File))
      return Failure;
  std::set<std::string> Tops(Found.Folders.begin(), Found.Folders.end());
  llvm::StringSet<> Looked;
  for (const Job &Each : Planned.Jobs)
    if (Looked.insert(llvm::sys::path::parent_path(Each.Build.File)).second)
      Tops.insert(projectRootOf(Each.Build.File));
  Planned.Roots = Roots = {Tops.begin(), Tops.end()};
  Planned.Around = std::make_unique<Neighbours>(
      std::bind_front(&Planner::sourcesAround, shared_from_this()),
      std::bind_front(&Planner::membersOf, shared_from_this()));
  addPlainCallers();
  if (Planned.Jobs.empty()) {
    // It holds on to this object.
    Planned.Around.reset();
    return llvm::createStringError(
        "no file that uses CUDA or Thrust is in '" +
        (Found.Folders.empty() ? Found.Listed->path() : Found.Folders.front()) +
        "'");
  }
  noteLeftOut();
  return std::move(Planned);
}

} // namespace

Expected<Project> Project::open(const Request &Wanted, Configuration &Config) {
  return std::make_shared<Planner>(Wanted, Config)->plan();
}

} // namespace clang::cudatidy
