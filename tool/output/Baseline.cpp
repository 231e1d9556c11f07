#include "tool/output/Baseline.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

namespace json = llvm::json;

static constexpr int Version = 1;

static std::string folderOf(StringRef Path) {
  return absolutePath(foldersAbove(absolutePath(Path)).front());
}

static std::string recordedPath(StringRef Path, StringRef Base) {
  return asUtf8(relativeTo(Path, Base));
}

namespace {

struct FindingEntry {
  std::string Path, Check, Heading, Code;
  uint64_t Count = 0;
};

struct FileEntry {
  std::string Path;
  Status Outcome = Status::Failed;
};

bool fromJSON(const json::Value &Value, FindingEntry &Entry, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("path", Entry.Path) &&
         Fields.map("check", Entry.Check) && Fields.map("in", Entry.Heading) &&
         Fields.map("code", Entry.Code) && Fields.map("count", Entry.Count);
}

bool fromJSON(const json::Value &Value, FileEntry &Entry, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  std::string Name;
  if (!Fields || !Fields.map("path", Entry.Path) || !Fields.map("status", Name))
    return false;
  if (Name == nameOf(Status::AnalysedWithErrors))
    Entry.Outcome = Status::AnalysedWithErrors;
  if (Name != nameOf(Entry.Outcome))
    At.field("status").report("unknown status");
  return Name == nameOf(Entry.Outcome);
}

} // namespace

Expected<Baseline> Baseline::parse(StringRef Text, std::string Base) {
  Expected<json::Value> Json = parseJson(Text);
  if (!Json)
    return Json.takeError();
  json::Path::Root At("baseline");
  json::ObjectMapper Fields(*Json, At);
  int64_t Written = 0;
  if (!Fields || !Fields.map("version", Written))
    return At.getError();
  if (Written != Version)
    return llvm::createStringError(
        "it has version " + Twine(Written) + ", and this cuda-tidy reads " +
        Twine(Version) + "; update the tool, or use --write-baseline again");
  std::vector<FindingEntry> Findings;
  std::vector<FileEntry> Files;
  if (!Fields.map("findings", Findings) || !Fields.map("files", Files))
    return At.getError();

  Baseline Read;
  Read.Base = std::move(Base);
  for (const FindingEntry &Each : Findings)
    Read.Findings[{Each.Path, Each.Check, essenceOf(Each.Code)}]
                 [essenceOf(Each.Heading)] += Each.Count;
  for (const FileEntry &Each : Files)
    Read.Files[Each.Path] = Each.Outcome;
  return Read;
}

size_t Baseline::filesFoundIn(StringRef Folder) const {
  auto Exists = [&](StringRef Path) {
    return llvm::sys::fs::exists(Folder + "/" + Path);
  };
  return llvm::count_if(llvm::make_first_range(Files), Exists) +
         llvm::count_if(llvm::make_first_range(Findings), [&](const Key &Each) {
           return Exists(std::get<0>(Each));
         });
}

Expected<Baseline> Baseline::read(StringRef Path, StringRef Root) {
  Expected<std::string> Text = readText(Path, LargestList);
  Expected<Baseline> Read = Text ? parse(*Text, Root.str()) : Text.takeError();
  if (!Read)
    return llvm::createStringError("cannot read the baseline '" + Path +
                                   "': " + llvm::toString(Read.takeError()));
  // Its paths start at its own folder or at the root, and it may have moved.
  const std::string Folder = folderOf(Path);
  if (Read->filesFoundIn(Folder) + (isWithin(Folder, Root) ? 1 : 0) >
      Read->filesFoundIn(Root))
    Read->Base = Folder;
  return Read;
}

/// Lets a project move within its repository, if its baseline moves with it.
static std::string baseFor(const Summary &Run, StringRef Path) {
  const std::string Folder = folderOf(Path);
  const bool HoldsAll = llvm::all_of(Run.Files,
                                     [&](const auto &Each) {
                                       return isWithin(Each.Path, Folder);
                                     }) &&
                        llvm::all_of(Run.Findings, [&](const Finding &Found) {
                          return isWithin(Found.Where.Path, Folder);
                        });
  return HoldsAll && isWithin(Folder, Run.Root) ? Folder : Run.Root;
}

/// One entry to a line.
static std::string asList(ArrayRef<std::string> Entries) {
  return Entries.empty() ? "[]"
                         : "[\n    " + llvm::join(Entries, ",\n    ") + "\n  ]";
}

llvm::Error Baseline::write(const Summary &Run, StringRef Path) {
  const std::string Base = baseFor(Run, Path);
  std::map<std::array<std::string, 4>, size_t> Tally;
  for (const Finding &Found : Run.Findings) {
    const SourceText::Line &Line =
        Run.sourceOf(Found.Where.Path).lineAt(Found.Where.Offset);
    ++Tally[{recordedPath(Found.Where.Path, Base), Found.Check,
             codeOf(Line.Heading), codeOf(Line.Text)}];
  }
  std::vector<std::string> Findings;
  Findings.reserve(Tally.size());
  for (const auto &[Fields, Count] : Tally)
    Findings.push_back(llvm::formatv(
        R"({{"path": {0}, "check": {1}, "in": {2}, "code": {3}, "count": {4}})",
        json::Value(Fields[0]), json::Value(Fields[1]), json::Value(Fields[2]),
        json::Value(Fields[3]), Count));
  std::vector<std::string> Files;
  for (const Summary::File &Each : Run.Files)
    if (Each.Outcome != Status::Analysed)
      Files.push_back(llvm::formatv(R"({{"path": {0}, "status": "{1}"})",
                                    json::Value(recordedPath(Each.Path, Base)),
                                    nameOf(Each.standing())));
  return writeFile(Path, "{\n  \"version\": " + Twine(Version) +
                             ",\n  \"files\": " + asList(Files) +
                             ",\n  \"findings\": " + asList(Findings) +
                             "\n}\n");
}

// Each result is counted against the whole baseline, so that what is hidden
// does not depend on which other files a run checks.
void Baseline::hideKnown(FileResult &Result, const Overlay &Texts) const {
  if (Findings.empty())
    return;
  struct Place {
    std::string Heading;
    std::vector<Finding *> Findings;
  };
  Sources Read(&Texts);
  auto LineAt = [&](const Location &Where) -> const SourceText::Line & {
    return Read.of(Where.Path).lineAt(Where.Offset);
  };
  auto KeyOf = [&](const Finding &Found, const Location &Where) {
    return Key{recordedPath(Where.Path, Base), Found.Check,
               essenceOf(LineAt(Where).Text)};
  };
  std::map<Key, uint64_t> Unmatched;
  auto SpareOf = [&](const Key &Kind) -> uint64_t & {
    const auto [Entry, IsNew] = Unmatched.try_emplace(Kind);
    if (const auto Recorded = Findings.find(Kind);
        IsNew && Recorded != Findings.end())
      Entry->second = llvm::sum_of(llvm::make_second_range(Recorded->second));
    return Entry->second;
  };

  std::map<Key, std::map<unsigned, Place>> Alike;
  for (Finding &Found : Result.Findings) {
    if (Found.Suppressed)
      continue;
    Place &Here = Alike[KeyOf(Found, Found.Where)][Found.Where.Offset];
    Here.Heading = essenceOf(LineAt(Found.Where).Heading);
    Here.Findings.push_back(&Found);
  }

  for (const auto &[Kind, Places] : Alike) {
    uint64_t &Spare = SpareOf(Kind);
    if (Spare == 0)
      continue;
    // Of like findings, the old ones are first those under the old headings.
    Counts Left = Findings.at(Kind);
    for (const bool NeedsHeading : {true, false})
      for (const Place &Each : llvm::make_second_range(Places)) {
        if (Spare == 0 || Each.Findings.front()->Suppressed ||
            (NeedsHeading && Left[Each.Heading] == 0))
          continue;
        --Spare;
        if (NeedsHeading)
          --Left[Each.Heading];
        for (Finding *Found : Each.Findings)
          Found->Suppressed = true;
      }
  }

  // An earlier release may have reported a finding where one of its notes is.
  for (Finding &Found : Result.Findings)
    for (const Note &Step : Found.Notes) {
      if (Found.Suppressed ||
          !llvm::is_contained(Result.UserFiles, Step.Where.Path))
        continue;
      if (uint64_t &Spare = SpareOf(KeyOf(Found, Step.Where))) {
        --Spare;
        Found.Suppressed = true;
      }
    }
}

bool Baseline::excuses(StringRef Path, Status Outcome) const {
  const auto Recorded = Files.find(recordedPath(Path, Base));
  return Outcome != Status::Analysed && Recorded != Files.end() &&
         Outcome <= Recorded->second;
}

} // namespace clang::cudatidy
