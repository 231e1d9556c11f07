#include "tool/driver/project/guesses/HeaderSearch.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/project/guesses/Guesses.h"
#include "tool/driver/project/guesses/Libraries.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

namespace path = llvm::sys::path;

const HeaderSearch::Index &HeaderSearch::indexOf(const std::string &Root) {
  // A lone file's root may be a whole home folder.
  constexpr size_t MostFiles = 200'000;
  const auto [Known, IsNew] = Indexes.try_emplace(Root);
  size_t Count = 0;
  // Ignored folders count too, since a build generates headers there.
  if (IsNew)
    walk(Root, {}, [&, &Files = Known->second](const std::string &Path) {
      Files[path::filename(Path)].push_back(Path);
      return ++Count < MostFiles;
    });
  return Known->second;
}

static bool isOfCLibrary(StringRef Name) {
  return llvm::is_contained({"assert.h", "ctype.h", "errno.h", "float.h",
                             "limits.h", "math.h", "stddef.h", "stdint.h",
                             "stdio.h", "stdlib.h", "string.h", "time.h",
                             "unistd.h", "sys/time.h", "omp.h"},
                            Name);
}

/// The toolkit and the C library come before a project's file of the same name.
/// The system's other headers do so only for <name>.
bool HeaderSearch::isInstalled(StringRef Name, bool IsQuoted,
                               const Command &Build) {
  const std::string Compilers = clangResourceDirectory().str() + "/include";
  std::vector<StringRef> Folders = Build.libraryDirs();
  if (!IsQuoted || isOfCLibrary(Name))
    llvm::append_values(Folders, Compilers, "/usr/include",
                        "/usr/include/x86_64-linux-gnu",
                        "/usr/include/aarch64-linux-gnu");
  return llvm::any_of(Folders, [&](StringRef Folder) {
    const auto [Known, IsNew] =
        Existing.try_emplace((Folder + "/" + Name).str());
    if (IsNew)
      Known->second = llvm::sys::fs::exists(Known->first());
    return Known->second;
  });
}

/// The C++ library's headers have neither a folder nor an extension.
static bool mayBeOfCxxLibrary(StringRef Name) {
  return llvm::all_of(
      Name, [](char Each) { return llvm::isLower(Each) || Each == '_'; });
}

bool HeaderSearch::wouldShadow(StringRef Folder, const Command &Build) {
  const auto [Known, IsNew] = Shadowing.try_emplace(Folder);
  size_t Left = 2000;
  if (IsNew)
    walk(Folder, {}, [&, &Does = Known->second](const std::string &Path) {
      const std::string Name = relativeTo(Path, Folder);
      Does = mayBeOfCxxLibrary(Name) ||
             (isHeaderFile(Name) && isInstalled(Name, false, Build));
      return !Does && --Left > 0;
    });
  return Known->second;
}

bool HeaderSearch::holdsProgram(StringRef Folder) {
  static const llvm::Regex Main("^(int|void) main *\\(", llvm::Regex::Newline);
  const auto [Known, IsNew] = Programs.try_emplace(Folder);
  if (IsNew)
    Known->second =
        llvm::any_of(codeFilesIn(Folder, false), [](const std::string &File) {
          return isSourceFile(File) && Main.match(peekAt(File));
        });
  return Known->second;
}

/// The folder that `src`, `include` and their like are parts of.
static StringRef homeOf(StringRef Folder) {
  while (llvm::is_contained<StringRef>(
      {"src", "source", "include", "inc", "lib", "common", "util", "utils"},
      path::filename(Folder).lower()))
    Folder = path::parent_path(Folder);
  return Folder;
}

/// Whether a folder is that of one program, and a file belongs to another.
bool HeaderSearch::isForeign(StringRef Folder, StringRef File) {
  const StringRef Theirs = homeOf(Folder);
  const StringRef Ours = homeOf(path::parent_path(File));
  auto IsProgram = [&](StringRef Home) {
    return holdsProgram(Home) || holdsProgram(Home.str() + "/src");
  };
  if (isWithin(File, Theirs) || isWithin(Theirs, Ours) || !IsProgram(Theirs) ||
      !IsProgram(Ours))
    return false;
  return llvm::none_of(BuildScripts, [&](StringRef Script) {
    return StringRef(peekAt(Ours + "/" + Script))
        .contains("/" + path::filename(Theirs).str());
  });
}

static size_t foldersInCommon(StringRef Left, StringRef Right) {
  return Left.take_front(std::ranges::mismatch(Left, Right).in1 - Left.begin())
      .count('/');
}

std::string HeaderSearch::bestFolder(const IncludeScan::Lookup &Wanted,
                                     const Command &Build,
                                     const std::string &Root) {
  const std::string Name =
      path::convert_to_slash(Wanted.Include.Name, path::Style::windows);
  const Index &Files = indexOf(Root);
  const auto Named = Files.find(path::filename(Name));
  if (Named == Files.end())
    return "";
  std::vector<StringRef> Folders;
  for (StringRef Path : Named->second)
    if (Path.consume_back("/" + path::remove_leading_dotslash(Name).str()))
      Folders.push_back(Path);
  llvm::erase_if(Folders, [&](StringRef Folder) {
    // A folder of stand-ins for CUDA, as for HIP, would hide the toolkit.
    return llvm::sys::fs::exists(Folder + "/cuda.h") ||
           llvm::sys::fs::exists(Folder + "/cuda_runtime.h") ||
           (!isWithin(Wanted.From, homeOf(Folder)) &&
            !isVendored(Folder, Root, Build.File) &&
            isForeign(Folder, Build.File));
  });
  if (Folders.empty())
    return "";
  auto Nearness = [&](StringRef Folder) {
    const std::string Inside = Folder.str() + "/";
    // A program may keep its own, altered copy of a common header.
    const bool IsCopy = Folders.size() > 1 && !isWithin(Build.File, Folder) &&
                        holdsProgram(Folder);
    return std::tuple(!IsCopy, foldersInCommon(Inside, Wanted.From.str() + "/"),
                      foldersInCommon(Inside, Build.File),
                      path::filename(Folder).starts_with("inc"),
                      -static_cast<int>(Folder.count('/')), Folder);
  };
  return std::ranges::max(Folders, {}, Nearness).str();
}

void HeaderSearch::complete(Command &Build, const std::string &Root,
                            IncludeScan &Scan) {
  if (isBuiltByVisualStudio(Build.File, Root))
    Build.readAsOnWindows();
  llvm::StringSet<> Guessed;
  Scan.of(Build, [&](const IncludeScan::Lookup &Wanted) {
    const auto &[Include, From, Supplier] = Wanted;
    guessFromInclude(Build, Include);
    if (Supplier.empty()
            ? (!Include.IsQuoted && mayBeOfCxxLibrary(Include.Name)) ||
                  isInstalled(Include.Name, Include.IsQuoted, Build)
            : Supplier == From || !Guessed.contains(Supplier))
      return;
    const std::string Best = bestFolder(Wanted, Build, Root);
    if (Best.empty() || Best == Supplier)
      return;
    Guessed.insert(Best);
    const bool NeedsAngles =
        !Include.IsQuoted || isVendored(Best, Root, Build.File);
    const bool IsLate = NeedsAngles && wouldShadow(Best, Build);
    std::vector<std::string> &Folders = !IsLate && NeedsAngles
                                            ? Build.IncludeDirs
                                        : Include.IsQuoted ? Build.QuoteDirs
                                                           : Build.LateDirs;
    if (&Folders == &Build.LateDirs)
      Build.LateNames.push_back(Include.Name);
    // It goes before the folder that was guessed for another header, and has a
    // namesake of this one.
    if (!llvm::is_contained(Folders, Best))
      Folders.insert(llvm::find(Folders, Supplier), Best);
  });
}

} // namespace clang::cudatidy
