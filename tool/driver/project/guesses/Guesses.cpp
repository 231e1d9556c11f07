#include "tool/driver/project/guesses/Guesses.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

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

bool isBuiltByVisualStudio(StringRef File, StringRef Root) {
  for (const StringRef Folder : foldersAbove(File)) {
    if (!isWithin(Folder, Root))
      break;
    bool HasProject = false;
    for (const std::string &Name : namesInFolder(Folder)) {
      if (llvm::is_contained(BuildScripts, Name))
        return false;
      HasProject |= Name.ends_with(".vcxproj") || Name.ends_with(".sln");
    }
    if (HasProject)
      return true;
  }
  return false;
}

/// A build that compiles CUDA sets the macro that the runtime's header is
/// under.
static void switchOnRuntime(Command &Build,
                            const IncludeScan::Directive &Include) {
  const StringRef Macro = Include.Switch;
  if (Build.IsCuda && StringRef(Include.Name).starts_with("cuda_runtime") &&
      !Macro.starts_with("_") &&
      (Macro.contains("CUDA") || Macro.contains("GPU")) && !Build.sets(Macro))
    Build.Macros.push_back("-D" + Include.Switch);
}

void guessFromInclude(Command &Build, const IncludeScan::Directive &Include) {
  switchOnRuntime(Build, Include);
  const StringRef Name = Include.Name;
  if (!Include.IsForOneSystem && Include.Switch.empty() &&
      (Name.contains('\\') ||
       llvm::is_contained<StringRef>({"windows.h", "conio.h", "tchar.h"},
                                     Name.lower())))
    Build.readAsOnWindows();
}

} // namespace clang::cudatidy
