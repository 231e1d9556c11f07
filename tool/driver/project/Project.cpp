#include "tool/driver/project/Project.h"
#include "tool/driver/command/Database.h"
#include "tool/driver/project/Guesses.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/project/Unlisted.h"
#include "tool/driver/system/Paths.h"
#include <set>

namespace clang::cudatidy {
namespace {

using llvm::Error;
using tooling::CompileCommand;

class Planner {
public:
  Planner(const Request &Wanted, Configuration &Config)
      : Wanted(Wanted), Config(Config), Clang(Wanted.CudaPath) {}

  Expected<Project> plan();

private:
  Error readPaths();
  Error openDatabase();
  std::set<std::string> candidates();
  void noteLeftOut();
  bool isWanted(const std::string &File) const;
  Error add(const std::string &File);
  std::string rootToSearch(const std::string &File) const;
  Expected<Command> commandFor(StringRef File, BuildFlags Flags,
                               const std::string &Root, Pass Read);

  const Request &Wanted;
  Configuration &Config;
  Translator Clang;
  IncludeScan Scan;
  HeaderSearch Headers;
  std::optional<Database> Listed;
  std::set<std::string> Files;
  std::vector<std::string> Folders;
  /// The .cu files that the build seems to have turned off.
  std::set<std::string> Unused;
  Project Planned;
};

Error Planner::readPaths() {
  for (const std::string &Path : Wanted.Paths) {
    llvm::sys::fs::file_status Status;
    if (const std::error_code Failure = llvm::sys::fs::status(Path, Status))
      return llvm::createFileError(Path, Failure);
    if (is_directory(Status))
      Folders.push_back(absolutePath(Path));
    else if (is_regular_file(Status))
      Files.insert(absolutePath(Path));
    else
      return llvm::createStringError("'" + Path + "' is not a regular file");
  }
  return Error::success();
}

Error Planner::openDatabase() {
  if (Wanted.Flags)
    return Error::success();
  const std::optional<std::string> Path =
      !Wanted.BuildPath.empty() ? Wanted.BuildPath
      : !Files.empty()
          ? Database::findFor(*Files.begin())
          : Database::findFor(
                (Folders.empty() ? absolutePath(".") : Folders[0]) + "/any");
  return Path ? Database::load(*Path).moveInto(Listed) : Error::success();
}

std::set<std::string> Planner::candidates() {
  std::set<std::string> All = Files;
  if (!Listed) {
    for (const std::string &Folder : Folders)
      llvm::copy_if(codeFilesIn(Folder), std::inserter(All, All.end()),
                    isSourceFile);
    return All;
  }
  for (const CompileCommand &Entry : Listed->entries())
    if (isSourceFile(Entry.Filename) ||
        llvm::is_contained(Entry.CommandLine, "cu"))
      All.insert(Entry.Filename);
  for (const std::string &Folder :
       Wanted.Paths.empty() ? std::vector<std::string>{""} : Folders) {
    const Unlisted Found = Unlisted::find(*Listed, Folder);
    All.insert(Found.Built.begin(), Found.Built.end());
    Unused.insert(Found.Unused.begin(), Found.Unused.end());
  }
  return All;
}

void Planner::noteLeftOut() {
  // One that another file includes is read as part of it.
  for (const Job &Task : Planned.Jobs)
    if (!Unused.empty())
      for (const std::string &File : Scan.of(Task.Build).UserFiles)
        Unused.erase(File);
  Planned.LeftOut.assign(Unused.begin(), Unused.end());
}

bool Planner::isWanted(const std::string &File) const {
  return Wanted.Paths.empty() || Files.contains(File) ||
         llvm::any_of(Folders,
                      [&](StringRef Folder) { return isWithin(File, Folder); });
}

/// Where to look for what a file's flags leave out. Empty if they are known to
/// be whole: those of a database, or those given for a file that is named.
std::string Planner::rootToSearch(const std::string &File) const {
  if ((Listed && !Listed->entriesFor(File).empty()) ||
      (Wanted.Flags && Files.contains(File)))
    return "";
  std::string Root = projectRootOf(File);
  for (const std::string &Folder : Folders)
    if (isWithin(Root, Folder))
      Root = Folder;
  return Root;
}

Expected<Command> Planner::commandFor(StringRef File, BuildFlags Flags,
                                      const std::string &Root, Pass Read) {
  if (!Root.empty())
    guessLanguage(Flags, File, Root);
  Expected<Command> Build = Clang.translate(File, Flags, Read);
  if (Build && !Root.empty())
    Headers.complete(*Build, Root, Scan);
  return Build;
}

Error Planner::add(const std::string &File) {
  SmallVector<const CompileCommand *, 1> Entries;
  if (Listed)
    llvm::append_range(Entries,
                       llvm::make_pointer_range(Listed->entriesFor(File)));
  if (Entries.empty())
    Entries.push_back(Listed ? Listed->nearestTo(File) : nullptr);
  Expected<tidy::ClangTidyOptions> Options = Config.forFile(File);
  if (!Options)
    return Options.takeError();

  const std::string Root = rootToSearch(File);
  std::set<std::vector<std::string>> Seen;
  for (const CompileCommand *Entry : Entries) {
    Expected<BuildFlags> Flags =
        flagsFor(File, Entry, Wanted.Flags.value_or(std::vector<std::string>()),
                 *Options);
    if (!Flags)
      return Flags.takeError();
    Expected<Command> Build = commandFor(File, *Flags, Root, Pass::Host);
    if (!Build)
      return Build.takeError();
    if (!Seen.insert(Build->arguments()).second)
      continue;
    const bool UsesCuda =
        Build->IsCuda || Files.contains(File) ||
        ((isWanted(File) || Planned.IsWhole) && Scan.of(*Build).useCuda());
    if (!UsesCuda || !isWanted(File)) {
      Planned.IsWhole &= !UsesCuda;
      Planned.Unchecked.push_back(std::move(*Build));
      continue;
    }
    const bool IsGuessed = !Root.empty() && !Files.contains(File);
    Planned.Jobs.push_back(
        {*Build, *Options, IsGuessed, !Build->IsCuda && !Files.contains(File)});
    if (!Build->IsCuda || !Scan.of(*Build).TestsSide)
      continue;
    Expected<Command> Device = commandFor(File, *Flags, Root, Pass::Device);
    if (!Device)
      return Device.takeError();
    Planned.Jobs.push_back({std::move(*Device), *Options, IsGuessed});
  }
  return Error::success();
}

Expected<Project> Planner::plan() {
  if (Error Failure = readPaths())
    return Failure;
  if (Error Failure = openDatabase())
    return Failure;
  if (!Listed && Wanted.Paths.empty())
    Folders.push_back(absolutePath("."));

  Planned.DatabasePath = Listed ? Listed->path() : "";
  Planned.IsWhole =
      Listed ? llvm::all_of(Files,
                            [&](StringRef File) {
                              return !Listed->entriesFor(File).empty();
                            })
             : llvm::any_of(Folders, [](const std::string &Folder) {
                 return projectRootOf(Folder + "/any") == Folder;
               });
  for (const std::string &File : candidates())
    if (Error Failure = add(File))
      return Failure;
  if (Planned.Jobs.empty())
    return llvm::createStringError(
        "no file that uses CUDA or Thrust is in '" +
        (Folders.empty() ? Listed->path() : Folders.front()) + "'");
  noteLeftOut();

  std::set<std::string> Roots(Folders.begin(), Folders.end());
  llvm::StringSet<> Looked;
  for (const Job &Each : Planned.Jobs)
    if (Looked.insert(llvm::sys::path::parent_path(Each.Build.File)).second)
      Roots.insert(projectRootOf(Each.Build.File));
  Planned.Roots.assign(Roots.begin(), Roots.end());
  return std::move(Planned);
}

} // namespace

Expected<BuildFlags> flagsFor(StringRef File, const CompileCommand *Entry,
                              ArrayRef<std::string> Given,
                              const tidy::ClangTidyOptions &Options) {
  const std::vector<std::string> None;
  BuildFlags Flags{Entry ? Entry->Directory : absolutePath(".")};
  Error Failure = Flags.readNvcc(Options.ExtraArgsBefore.value_or(None));
  if (!Failure)
    Failure =
        Entry ? Flags.readCommand(Entry->CommandLine) : Flags.readNvcc(Given);
  if (Entry && Entry->Filename != File)
    Flags.IsCuda.reset();
  if (!Failure)
    Failure = Flags.readNvcc(Options.ExtraArgs.value_or(None));
  if (Failure)
    return llvm::createFileError(File, std::move(Failure));
  return Flags;
}

Expected<Project> Project::open(const Request &Wanted, Configuration &Config) {
  return Planner(Wanted, Config).plan();
}

} // namespace clang::cudatidy
