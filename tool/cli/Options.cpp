#include "tool/cli/Options.h"
#include "tool/cli/ErrorCapture.h"
#include "tool/driver/project/Filter.h"
#include "tool/driver/system/Files.h"
#include "clang/Format/Format.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

namespace clang::cudatidy {
namespace {

namespace cl = llvm::cl;

// LLVM has options of these names.
[[maybe_unused]] const bool AreNamesFree = [] {
  for (const StringRef Name : {"stats", "version"})
    cl::getRegisteredOptions().lookup(Name)->removeArgument();
  return true;
}();

cl::OptionCategory Sources("What to check");
cl::OptionCategory Fixing("Fixes");
cl::OptionCategory Reports("Reports");
cl::OptionCategory Speed("Workers and the cache");

struct Flag : cl::opt<bool> {
  Flag(StringRef Name, cl::OptionCategory &Group, StringRef Help)
      : opt(Name, cl::cat(Group), cl::desc(Help)) {}
};

template <typename Type = std::string> struct Value : cl::opt<Type> {
  Value(StringRef Name, StringRef Kind, cl::OptionCategory &Group,
        StringRef Help, const auto &...More)
      : cl::opt<Type>(Name, cl::value_desc(Kind), cl::cat(Group),
                      cl::desc(Help), More...) {}

  std::optional<Type> given() const {
    return this->getNumOccurrences() ? std::optional<Type>(this->getValue())
                                     : std::nullopt;
  }
};

struct Values : cl::list<std::string> {
  Values(StringRef Name, StringRef Kind, cl::OptionCategory &Group,
         StringRef Help)
      : list(Name, cl::value_desc(Kind), cl::cat(Group), cl::desc(Help)) {}
};

cl::list<std::string> Paths(cl::Positional, cl::cat(Sources),
                            cl::desc("[files or folders] [-- compiler flags]"));
Value BuildPath("p", "folder", Sources,
                "The folder with compile_commands.json");
Value BuildLog("build-log", "file", Sources,
               "Take the commands from a saved log of a build");
Values Excludes("exclude", "glob", Sources,
                "Leave out the files and folders that match");
Value
    ChangedSince("changed-since", "revision", Sources,
                 "Check only what the changes since this git revision affect");
Value ShardText("shard", "K/N", Sources,
                "Check only the Kth of N parts of the files");
Values Checks("checks", "globs", Sources,
              "Checks to add to the default set, or with '-' to remove");
Value ConfigText("config", "yaml", Sources,
                 "A configuration, in place of .clang-tidy files");
Value ConfigFile("config-file", "file", Sources, "The same, read from a file");
Values ExtraArgs("extra-arg", "flag", Sources,
                 "Add a flag after each command's");
Values ExtraArgsBefore("extra-arg-before", "flag", Sources,
                       "Add a flag before each command's");
Values RemovedArgs("removed-arg", "flag", Sources,
                   "Remove a flag from each command");
Flag AllowNoChecks("allow-no-checks", Sources,
                   "Succeed if no check is on, in place of an error");
Value CudaPath("cuda-path", "folder", Sources, "The CUDA toolkit to use");
Value ExportCommands(
    "export-compile-commands", "folder", Sources,
    "Write a database for stock clang-tidy and clangd, and exit");

Flag ApplyFixes("fix", Fixing, "Apply the safe fixes");
Flag UnsafeFixes("unsafe-fixes", Fixing,
                 "Also allow fixes that guess, or that unseen code may notice");
Flag FixNotes("fix-notes", Fixing, "The same as --fix --unsafe-fixes");
Flag FixErrors("fix-errors", Fixing, "The same as --fix");
Flag Diff("diff", Fixing, "Print the fixes as a patch, and change no file");
Value Verify("verify", "command", Fixing,
             "Run this after fixing, and restore every file if it fails");
Value ExportFixes("export-fixes", "file", Fixing,
                  "Write the fixes for clang-apply-replacements");
Value FormatStyle("format-style", "style", Fixing,
                  "The layout of fixed lines: file (default), none, llvm, ...");

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab };
constexpr decltype(Options::Print) Printers[] = {
    printText, printJson, printSarif, printGitHub, printGitLab};
Value<Format> OutputFormat(
    "output-format", "format", Reports, "How to print findings",
    cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
               clEnumValN(Format::Json, "json", "For programs"),
               clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(Format::GitHub, "github",
                          "GitHub Actions annotations"),
               clEnumValN(Format::GitLab, "gitlab", "GitLab Code Quality")));
Value BaselineFile("baseline", "file", Reports,
                   "Report only what this file does not record");
Value NewBaselineFile("write-baseline", "file", Reports,
                      "Record all present findings in this file");
Value HeaderFilter("header-filter", "regex", Reports,
                   "Report only in the headers that match");
Value ExcludeHeaderFilter("exclude-header-filter", "regex", Reports,
                          "Do not report in the headers that match");
Value LineFilter("line-filter", "json", Reports,
                 R"(Report only here: [{"name":"a.cu","lines":[[1,9]]}])");
Value WarningsAsErrors("warnings-as-errors", "globs", Reports,
                       "Show the findings of these checks as errors");
Flag Replays("replays", Reports,
             "Add to JSON what the harness needs to reproduce a finding");
Flag ExitZero("exit-zero", Reports, "Do not fail the run for findings");
Flag Quiet("quiet", Reports, "Print no progress and no summary");
Flag UseColor("use-color", Reports, "Use colours (default: on a terminal)");
Flag ListChecks("list-checks", Reports,
                "List the checks that are on, and exit");
Flag DumpConfig("dump-config", Reports, "Print the configuration, and exit");
Flag VerifyConfig("verify-config", Reports,
                  "Check the configuration, and exit");
Value<Dump>
    Dumped("dump", "stage", Reports, "Print this in place of findings",
           cl::values(clEnumValN(Dump::Memory, "memory",
                                 "What the code does with memory"),
                      clEnumValN(Dump::Kernels, "kernels",
                                 "The model of each kernel, and its launches"),
                      clEnumValN(Dump::Summaries, "summaries",
                                 "What each file tells the others"),
                      clEnumValN(Dump::Time, "time",
                                 "Where the time goes, as a Chrome trace")));
Value Explain("explain", "check", Reports, "Print a check's page, and exit");

Value<unsigned> Jobs("j", "count", Speed,
                     "Files to check at once (default: one for each core)",
                     cl::Prefix);
Value<double> Timeout("timeout", "seconds", Speed,
                      "Give up on a file after this long (default: 300)",
                      cl::init(300));
Value CacheFolder("cache-dir", "folder", Speed,
                  "Where to keep the cache (default: ~/.cache/cuda-tidy)");
Value<unsigned> CacheSize("cache-size", "MB", Speed,
                          "The most that the cache keeps (default: 1024)",
                          cl::init(1024));
Flag NoCache("no-cache", Speed, "Read and keep nothing between runs");
Flag FullParse("full-parse", Speed,
               "Parse every file alone, with all library function bodies");
Flag SingleFile("single-file", Speed,
                "Check each file with no knowledge of the others");
Flag Stats("stats", Speed,
           "Say how each file was analysed, and where that fell short");

Flag Version("version", Reports,
             "Print the release, and the Clang and CUDA toolkit in use");

/// LLVM's message, as one line without the program's name.
std::string firstComplaint(StringRef Text) {
  const auto [First, Rest] = Text.split('\n');
  std::string Line = First.split(": ").second.split("  Try:").first.str();
  if (const size_t Hint = Rest.find("Did you mean"); Hint != StringRef::npos)
    Line += " " + Rest.substr(Hint).split('\n').first.str();
  return Line;
}

llvm::Error refuseLeftOut(ArrayRef<const char *> Arguments) {
  for (const StringRef Word : Arguments)
    if (const StringRef Name = Word.split('=').first;
        Name.starts_with("-") &&
        llvm::is_contained({"enable-check-profile", "store-check-profile",
                            "enable-module-headers-parsing",
                            "experimental-custom-checks", "explain-config",
                            "load", "system-headers", "vfsoverlay"},
                           Name.ltrim('-')))
      return llvm::createStringError(
          Name + " is one of clang-tidy's options that cuda-tidy leaves out; "
                 "it works with the plugin");
  return llvm::Error::success();
}

bool asksForFixes() { return ApplyFixes || FixNotes || FixErrors; }

llvm::Error parseFlags(ArrayRef<const char *> Arguments,
                       const ErrorCapture &Complaints) {
  if (llvm::Error Failure = refuseLeftOut(Arguments))
    return Failure;
  cl::HideUnrelatedOptions({&Sources, &Fixing, &Reports, &Speed});
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Arguments.size()), Arguments.data(),
          "finds and fixes host/device mistakes in CUDA and Thrust\n",
          &llvm::errs()))
    return llvm::createStringError(firstComplaint(Complaints.text()));
  if (ConfigText.given() && ConfigFile.given())
    return llvm::createStringError("give --config or --config-file, not both");
  if (BuildLog.given() && (BuildLog.empty() || BuildPath.given()))
    return llvm::createStringError("--build-log needs a file name, and no -p");
  if (Verify.given() && (Diff || !asksForFixes()))
    return llvm::createStringError("--verify needs --fix, and no --diff");
  if (NewBaselineFile.given() && (asksForFixes() || Diff))
    return llvm::createStringError(
        "--write-baseline cannot go with --fix or --diff");
  if (NewBaselineFile.given() && (ShardText.given() || ChangedSince.given()))
    return llvm::createStringError(
        "--write-baseline needs every file, so no --shard or --changed-since");
  if (Dumped.given() && (asksForFixes() || Diff || ExportFixes.given() ||
                         NewBaselineFile.given()))
    return llvm::createStringError(
        "--dump only prints, so it cannot go with fixes or --write-baseline");
  if (BaselineFile.given() == "" || NewBaselineFile.given() == "")
    return llvm::createStringError("a baseline needs a file name");
  if (!(Timeout >= 0))
    return llvm::createStringError("--timeout must not be negative");
  if (FormatStyle.given() && FormatStyle != "file" &&
      llvm::errorToBool(format::getStyle(FormatStyle, "", "none").takeError()))
    return llvm::createStringError("--format-style: '" + FormatStyle +
                                   "' is not a clang-format style");
  return llvm::Error::success();
}

Expected<Configuration> configuration() {
  tidy::ClangTidyOptions Overrides;
  if (!Checks.empty())
    Overrides.Checks = llvm::join(Checks, ",");
  Overrides.WarningsAsErrors = WarningsAsErrors.given();
  Overrides.HeaderFilterRegex = HeaderFilter.given();
  Overrides.ExcludeHeaderFilterRegex = ExcludeHeaderFilter.given();
  Overrides.FormatStyle = FormatStyle.given();
  if (!ExtraArgs.empty())
    Overrides.ExtraArgs = ExtraArgs;
  if (!ExtraArgsBefore.empty())
    Overrides.ExtraArgsBefore = ExtraArgsBefore;
  if (!RemovedArgs.empty())
    Overrides.RemovedArgs = RemovedArgs;
  Expected<Configuration> Config = Configuration::create(Overrides);
  if (!Config || (!ConfigText.given() && !ConfigFile.given()))
    return Config;

  Expected<std::string> Text =
      ConfigFile.given() ? readText(ConfigFile) : ConfigText.getValue();
  if (!Text)
    return llvm::createFileError(ConfigFile, Text.takeError());
  if (llvm::Error Failure =
          Config->use(*Text, ConfigFile.given().value_or("--config")))
    return Failure;
  return Config;
}

} // namespace

Expected<Options> Options::parse(ArrayRef<const char *> Arguments) {
  const auto Own =
      Arguments.take_until([](StringRef Word) { return Word == "--"; });
  const ErrorCapture Complaints;
  if (llvm::Error Failure = parseFlags(Own, Complaints))
    return Failure;
  Options Read{{Paths, BuildPath, std::nullopt, CudaPath}};
  Read.ShowsVersion = Version;
  if (Read.ShowsVersion)
    return Read;
  if (Own.size() < Arguments.size())
    Read.Wanted.Flags.emplace(Own.end() + 1, Arguments.end());
  if (llvm::Error Failure = configuration().moveInto(Read.Config))
    return Failure;
  if (llvm::Error Failure =
          parseLineFilter(cudatidy::LineFilter).moveInto(Read.LineFilter))
    return Failure;
  if (ShardText.given())
    if (llvm::Error Failure =
            Shard::parse(ShardText).moveInto(Read.Selected.Part))
      return Failure;

  Read.Selected.Excludes = Excludes;
  Read.Selected.ChangedSince = ChangedSince.given();
  Read.Wanted.IsSingleFile = SingleFile;
  Read.Wanted.BuildLog = BuildLog;
  Read.AllowsNoChecks = AllowNoChecks;
  Read.VerifiesConfig = VerifyConfig;
  Read.ListsChecks = ListChecks;
  Read.DumpsConfig = DumpConfig;
  Read.Explain = cudatidy::Explain.given();
  Read.ExportCommands = cudatidy::ExportCommands;
  Read.Fixes = asksForFixes();
  Read.AllowsUnsafe = UnsafeFixes || FixNotes;
  Read.Diffs = Diff;
  Read.Verify = cudatidy::Verify;
  Read.ExportFixes = cudatidy::ExportFixes;
  Read.Print = Printers[llvm::to_underlying(OutputFormat.getValue())];
  Read.Baseline = BaselineFile.given();
  Read.WriteBaseline = NewBaselineFile.given();
  if (UseColor.getNumOccurrences())
    Read.UsesColor = UseColor;
  Read.IsQuiet = Quiet;
  Read.ShowsStats = Stats;
  Read.ShowsReplays = Replays;
  Read.Shows = Dumped;
  Read.ExitsZero = ExitZero;
  Read.Crew = {llvm::hardware_concurrency(Jobs).compute_thread_count(),
               std::chrono::duration<double>(Timeout.getValue()),
               !Quiet && llvm::errs().is_displayed()};
  Read.Parsed = FullParse ? Depth::Everything : Depth::Declarations;
  Read.KeepsCache = !NoCache;
  Read.CacheFolder = cudatidy::CacheFolder;
  Read.CacheBytes = uint64_t{CacheSize} << 20U;
  return Read;
}

} // namespace clang::cudatidy
