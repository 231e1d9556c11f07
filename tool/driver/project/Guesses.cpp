#include "tool/driver/project/Guesses.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

namespace path = llvm::sys::path;

/// The last group of the first match in a file, if there is one.
static std::optional<std::string> firstMatch(const llvm::Regex &Pattern,
                                             const Twine &Path) {
  const std::string Text = peekAt(Path);
  SmallVector<StringRef> Groups;
  if (!Pattern.match(Text, &Groups))
    return std::nullopt;
  return Groups.back().str();
}

void guessLanguage(BuildFlags &Flags, StringRef File, StringRef Root) {
  static const llvm::Regex Kernel(
      "^[ \t]*(__global__ |[[:alnum:]_:<>]+ *<<<.*>>> *\\()",
      llvm::Regex::Newline);
  if (!Flags.IsCuda && !File.ends_with(".cu") && firstMatch(Kernel, File))
    Flags.IsCuda = true;

  // The default reads older code well enough.
  static const llvm::Regex Standard(
      "^[^#]*(_STANDARD +\"?|_std_|std[= ](c|gnu)\\+\\+)(2[03])",
      llvm::Regex::Newline);
  for (const StringRef Folder : foldersAbove(File))
    for (const StringRef Script : BuildScripts)
      if (Flags.Standard.empty() && isWithin(Folder, Root))
        if (const auto Year = firstMatch(Standard, Folder + "/" + Script))
          Flags.Standard = "c++" + *Year;
}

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

/// The standard libraries come before a project's file of the same name only
/// for <name>, and the toolkit always does.
bool HeaderSearch::isInstalled(const IncludeScan::Directive &Include,
                               const Command &Build) {
  std::vector<std::string> Folders;
  for (StringRef Flag : Build.SystemFlags)
    if (Flag.consume_front("-isystem"))
      Folders.push_back(Flag.str());
  if (!Include.IsQuoted) {
    // The C++ library's headers have neither a folder nor an extension.
    if (Include.Name.find_first_of("./") == std::string::npos)
      return true;
    llvm::append_values(Folders, clangResourceDirectory().str() + "/include",
                        "/usr/include", "/usr/include/x86_64-linux-gnu",
                        "/usr/include/aarch64-linux-gnu");
  }
  return llvm::any_of(Folders, [&](const std::string &Folder) {
    const auto [Known, IsNew] =
        Existing.try_emplace(Folder + "/" + Include.Name);
    if (IsNew)
      Known->second = llvm::sys::fs::exists(Known->first());
    return Known->second;
  });
}

bool HeaderSearch::holdsProgram(StringRef Folder) {
  static const llvm::Regex Main("^int main *\\(", llvm::Regex::Newline);
  const auto [Known, IsNew] = Programs.try_emplace(Folder);
  if (IsNew)
    Known->second =
        llvm::any_of(codeFilesIn(Folder, false), [](const std::string &File) {
          return isSourceFile(File) && firstMatch(Main, File);
        });
  return Known->second;
}

static size_t foldersInCommon(StringRef Left, StringRef Right) {
  return Left.take_front(std::ranges::mismatch(Left, Right).in1 - Left.begin())
      .count('/');
}

/// A build that compiles CUDA sets the macro that the runtime's header is
/// under.
static void switchOnRuntime(Command &Build,
                            const IncludeScan::Directive &Include) {
  const StringRef Macro = Include.Switch;
  if (Build.IsCuda && StringRef(Include.Name).starts_with("cuda_runtime") &&
      !Macro.starts_with("_") &&
      (Macro.contains("CUDA") || Macro.contains("GPU")) &&
      llvm::none_of(Build.Macros, [&](StringRef Flag) {
        return Flag.drop_front(2).split('=').first == Macro;
      }))
    Build.Macros.push_back("-D" + Include.Switch);
}

void HeaderSearch::complete(Command &Build, const std::string &Root,
                            IncludeScan &Scan) {
  Scan.of(Build, [&](const IncludeScan::Directive &Include, StringRef From) {
    switchOnRuntime(Build, Include);
    if (isInstalled(Include, Build))
      return;
    const Index &Files = indexOf(Root);
    const auto Named = Files.find(path::filename(Include.Name));
    if (Named == Files.end())
      return;
    std::vector<StringRef> Folders;
    for (StringRef Path : Named->second)
      if (Path.consume_back("/" +
                            path::remove_leading_dotslash(Include.Name).str()))
        Folders.push_back(Path);
    // A folder of stand-ins for CUDA, as for HIP, would hide the toolkit.
    llvm::erase_if(Folders, [](StringRef Folder) {
      return llvm::sys::fs::exists(Folder + "/cuda.h") ||
             llvm::sys::fs::exists(Folder + "/cuda_runtime.h");
    });
    if (Folders.empty())
      return;
    const StringRef Best = std::ranges::max(Folders, {}, [&](StringRef Folder) {
      const std::string Inside = Folder.str() + "/";
      // Another program may keep its own, altered copy of a common header.
      const bool IsForeign = Folders.size() > 1 &&
                             !isWithin(Build.File, Folder) &&
                             holdsProgram(Folder);
      return std::tuple(!IsForeign, foldersInCommon(Inside, From.str() + "/"),
                        foldersInCommon(Inside, Build.File),
                        path::filename(Folder).starts_with("inc"),
                        -static_cast<int>(Folder.count('/')), Folder);
    });
    (Include.IsQuoted ? Build.QuoteDirs : Build.IncludeDirs)
        .push_back(Best.str());
  });
}

} // namespace clang::cudatidy
