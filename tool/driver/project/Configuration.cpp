#include "tool/driver/project/Configuration.h"
#include "checks/core/Rule.h"
#include "checks/core/Settings.h"
#include "clang-tidy/GlobList.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

namespace clang::cudatidy {

using tidy::ClangTidyOptions;

std::string defaultChecks() {
  SmallVector<StringRef> Names;
  for (const Rule *Record : allRules())
    if (Record->Default == Enabled::ByDefault)
      Names.push_back(Record->Name);
  return llvm::join(Names, ",");
}

static bool isOurs(StringRef Glob) {
  return Glob.starts_with("cuda") || Glob.starts_with("thrust");
}

bool namesOurChecks(StringRef Checks) {
  return llvm::any_of(tidy::GlobList(Checks).getItems(),
                      [](const auto &Glob) { return isOurs(Glob.Text); });
}

llvm::Error noSuchCheck(StringRef Glob, StringRef Origin) {
  const Rule *Nearest =
      std::ranges::min(allRules(), {}, [&](const Rule *Record) {
        return Record->Name.edit_distance(Glob);
      });
  return llvm::createStringError(Origin + ": no check matches '" + Glob +
                                 "'; did you mean '" + Nearest->Name + "'?");
}

static llvm::Error validateChecks(StringRef Checks, StringRef Origin) {
  const tidy::GlobList Globs(Checks);
  for (const auto &Glob : Globs.getItems())
    if (isOurs(Glob.Text) && (Glob.IsPositive || !Glob.Text.contains('*')) &&
        llvm::none_of(allRules(), [&](const Rule *Record) {
          return Glob.Regex.match(Record->Name);
        }))
      return noSuchCheck(Glob.Text, Origin);
  return llvm::Error::success();
}

static llvm::Error validate(const ClangTidyOptions &Options, StringRef Origin) {
  for (const auto &Pattern :
       {Options.HeaderFilterRegex, Options.ExcludeHeaderFilterRegex})
    if (std::string Why;
        Pattern && !Pattern->empty() && !llvm::Regex(*Pattern).isValid(Why))
      return llvm::createStringError(Origin + ": the header filter '" +
                                     *Pattern + "' is not valid: " + Why);
  if (llvm::Error Failure = validateChecks(Options.Checks.value_or(""), Origin))
    return Failure;
  return validateChecks(Options.WarningsAsErrors.value_or(""), Origin);
}

/// Not an error, since the file may be meant for another version too.
static void warnOfUnknownSettings(const ClangTidyOptions &Options,
                                  StringRef Origin) {
  constexpr unsigned MostTypos = 2;
  auto Keys = llvm::to_vector(Options.CheckOptions.keys());
  llvm::sort(Keys);
  for (const StringRef Key : Keys) {
    const StringRef Name = Key.substr(Key.rfind('.') + 1);
    const StringRef Nearest =
        std::ranges::min(SettingNames, {}, [&](StringRef Known) {
          return Known.edit_distance_insensitive(Name);
        });
    const std::string Meant = (SettingPrefix + Nearest).str();
    if (Key != Meant && (isOurs(Key.lower()) || Key == Nearest ||
                         Key.edit_distance_insensitive(Meant) <= MostTypos))
      (llvm::errs() << "cuda-tidy: warning: " << Origin
                    << ": there is no option '")
              .write_escaped(Key)
          << "'; did you mean '" << Meant << "'?\n";
  }
}

static Expected<ClangTidyOptions> parse(StringRef Text, StringRef Origin) {
  if (llvm::Error Failure = checkNesting(Text))
    return llvm::createFileError(Origin, std::move(Failure));
  // Files written for an older clang-tidy still have this key.
  const std::string Current =
      llvm::Regex("^AnalyzeTemporaryDtors:.*$", llvm::Regex::Newline)
          .sub("", asUtf8(Text));
  std::string Why = ": not a valid configuration";
  llvm::ErrorOr<ClangTidyOptions> Read = tidy::parseConfigurationWithDiags(
      llvm::MemoryBufferRef(Current, Origin),
      [&, IsFirst = true](const llvm::SMDiagnostic &Problem) mutable {
        if (std::exchange(IsFirst, false))
          Why = llvm::formatv(":{0}: {1}", Problem.getLineNo(),
                              Problem.getMessage());
      });
  if (!Read)
    return llvm::createStringError(Origin + Why);
  if (llvm::Error Failure = validate(*Read, Origin))
    return Failure;
  warnOfUnknownSettings(*Read, Origin);
  if (!namesOurChecks(Read->Checks.value_or("")))
    Read->Checks.reset();
  return *Read;
}

Expected<Configuration> Configuration::create(ClangTidyOptions Overrides) {
  if (llvm::Error Failure = validate(Overrides, "the command line"))
    return Failure;
  Configuration Made;
  Made.Overrides = std::move(Overrides);
  return Made;
}

llvm::Error Configuration::use(StringRef Text, StringRef Origin) {
  return parse(Text, Origin).moveInto(Chosen);
}

Expected<ClangTidyOptions> Configuration::forFolder(StringRef Folder) {
  if (Folder.empty())
    return ClangTidyOptions();
  if (const auto Known = Folders.find(Folder); Known != Folders.end())
    return Known->second;

  ClangTidyOptions Own;
  Own.InheritParentConfig = true;
  const std::string Path = (Folder.rtrim('/') + "/.clang-tidy").str();
  if (llvm::sys::fs::is_regular_file(Path)) {
    Expected<std::string> Text = readText(Path);
    if (!Text)
      return llvm::createFileError(Path, Text.takeError());
    if (llvm::Error Failure = parse(*Text, Path).moveInto(Own))
      return Failure;
  }
  Expected<ClangTidyOptions> Above =
      forFolder(Own.InheritParentConfig.value_or(false)
                    ? llvm::sys::path::parent_path(Folder)
                    : "");
  if (!Above)
    return Above;
  return Folders[Folder] = Above->merge(Own, 0);
}

Expected<ClangTidyOptions> Configuration::forFile(StringRef File) {
  Expected<ClangTidyOptions> Found =
      forFolder(Chosen && !Chosen->InheritParentConfig.value_or(false)
                    ? ""
                    : llvm::sys::path::parent_path(File));
  if (!Found)
    return Found;
  ClangTidyOptions Options = ClangTidyOptions::getDefaults();
  Options.Checks = defaultChecks();
  Options.HeaderFilterRegex = ".*";
  Options.FormatStyle = "file";
  Options.mergeWith(*Found, 0);
  if (Chosen)
    Options.mergeWith(*Chosen, 0);
  // `clang-tidy --dump-config` writes an empty filter where none was set.
  if (Options.HeaderFilterRegex == "")
    Options.HeaderFilterRegex = ".*";
  return Options.mergeWith(Overrides, 0);
}

std::string
Configuration::librariesAskedFor(const ClangTidyOptions &Options) const {
  return Overrides.HeaderFilterRegex || Options.HeaderFilterRegex != ".*"
             ? Options.HeaderFilterRegex.value_or("")
             : "";
}

} // namespace clang::cudatidy
