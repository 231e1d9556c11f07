#include "tool/driver/project/IncludeScan.h"
#include "checks/core/Tokens.h"
#include "tool/driver/system/Directives.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

/// The one macro in a condition such as `X` or `defined(X)`.
static StringRef switchIn(SmallVector<StringRef, 2> Words) {
  llvm::erase_if(Words, [](StringRef Word) {
    return Word == "defined" || Word == "(" || Word == ")";
  });
  return Words.size() == 1 && isValidAsciiIdentifier(Words.front())
             ? Words.front()
             : "";
}

static bool namesSystem(StringRef Word) {
  return llvm::any_of(
      std::array{"WIN32", "WIN64", "WINDOWS", "_MSC_", "linux", "unix", "GNUC",
                 "APPLE"},
      [&](StringRef Part) { return Word.contains_insensitive(Part); });
}

/// The include guard in the text before a header's name. Nothing if there is
/// more than that.
static std::optional<std::string> guardIn(const std::string &Before) {
  std::vector<StringRef> Words = spellingsIn(Before);
  llvm::erase(Words, "#");
  if (const auto Once = std::ranges::search(
          Words, std::array<StringRef, 2>{"pragma", "once"}))
    Words.erase(Once.begin(), Once.end());
  if (Words.size() == 1)
    return "";
  if (Words.size() == 5 && Words[0] == "ifndef" && Words[2] == "define" &&
      Words[1] == Words[3])
    return Words[1].str();
  return std::nullopt;
}

const IncludeScan::Outline &IncludeScan::outlineOf(const std::string &File) {
  const auto [Entry, IsNew] = Outlines.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  const std::string Bytes = peekAt(File);
  const StringRef Text = Bytes;
  Entry->second.TestsSide =
      Text.contains("__CUDA_ARCH__") || Text.contains("NV_IS_DEVICE") ||
      Text.contains("NV_IS_HOST") || Text.contains("NV_PROVIDES_SM_");
  Entry->second.NamesCuda = Text.contains("cudaMalloc") ||
                            Text.contains("cudaMemcpy") ||
                            Text.contains("thrust::");
  // What each open #if passes on to the directives in it.
  SmallVector<Directive> Open(1);
  for (const auto &[Kind, Words] : scanDirectives(Bytes)) {
    using enum directive::DirectiveKind;
    if (Kind == pp_if || Kind == pp_ifdef || Kind == pp_ifndef)
      Open.push_back({.IsForOneSystem = Open.back().IsForOneSystem ||
                                        llvm::any_of(Words, namesSystem)});
    if (Kind == pp_if || Kind == pp_ifdef || Kind == pp_elif ||
        Kind == pp_elifdef)
      Open.back().Switch = switchIn(Words);
    else if (Kind == pp_else || Kind == pp_elifndef)
      Open.back().Switch.clear();
    else if (Kind == pp_endif && Open.size() > 1)
      Open.pop_back();
    if (Kind != pp_include || Words.empty())
      continue;
    const StringRef Name = Words.front();
    if (Entry->second.Directives.empty() && !Entry->second.ComputesInclude)
      Entry->second.OpensUnder = guardIn({Text.begin(), Name.begin()});
    const bool IsQuoted = Name.starts_with("\"");
    if (Name.size() > 2 && (IsQuoted || Name.starts_with("<")))
      Entry->second.Directives.push_back({Name.drop_front().drop_back().str(),
                                          IsQuoted, Open.back().Switch,
                                          Open.back().IsForOneSystem});
    else
      Entry->second.ComputesInclude = true;
  }
  return Entry->second;
}

std::pair<StringRef, StringRef> IncludeScan::resolve(const Directive &Include,
                                                     StringRef From,
                                                     const Command &Build) {
  SmallVector<StringRef> Folders;
  if (Include.IsQuoted) {
    Folders.push_back(From);
    llvm::append_range(Folders, Build.QuoteDirs);
  }
  llvm::append_range(Folders, Build.IncludeDirs);
  if (llvm::is_contained(Build.LateNames, Include.Name))
    llvm::append_range(Folders, Build.LateDirs);
  const bool IsForWindows = Build.isForWindows();
  for (const StringRef Folder : Folders) {
    SmallString<256> Path(IsForWindows ? spellingOnDisk(Include.Name, Folder)
                                       : Include.Name);
    llvm::sys::path::make_absolute(Folder, Path);
    const auto [Known, IsNew] = Candidates.try_emplace(Path);
    if (IsNew && llvm::sys::fs::is_regular_file(Path))
      Known->second = absolutePath(Path);
    if (!Known->second.empty())
      return {Folder, Known->second};
  }
  return {};
}

std::vector<IncludeScan::Opening> IncludeScan::openingOf(const Command &Build) {
  std::vector<Opening> Chain{{Build.File}};
  while (true) {
    const Outline &Read = outlineOf(Chain.back().Path);
    if (!Read.OpensUnder || Read.Directives.empty() || Read.ComputesInclude)
      return Chain;
    Chain.back().Guard = *Read.OpensUnder;
    const Directive &First = Read.Directives.front();
    const auto [Folder, Path] =
        resolve(First, llvm::sys::path::parent_path(Chain.back().Path), Build);
    // A link's own includes are looked for beside the link.
    if (Path.empty() ||
        llvm::sys::fs::is_symlink_file(Folder + "/" + First.Name) ||
        llvm::any_of(Chain,
                     [&](const Opening &Each) { return Each.Path == Path; }))
      return Chain;
    Chain.push_back({Path.str()});
  }
}

Includes IncludeScan::of(const Command &Build,
                         llvm::function_ref<void(const Lookup &)> Watch) {
  Includes Found{{Build.File}};
  llvm::StringSet<> Seen{Build.File};
  std::vector<std::pair<Directive, std::string>> Pending;
  auto Enter = [&](const std::string &File) {
    const Outline &Read = outlineOf(File);
    Found.TestsSide |= Read.TestsSide;
    Found.NamesCuda |= Read.NamesCuda;
    for (const Directive &Each : llvm::reverse(Read.Directives))
      Pending.emplace_back(Each, llvm::sys::path::parent_path(File));
  };
  Enter(Build.File);
  for (const std::string &Forced : llvm::reverse(Build.ForcedIncludes))
    Pending.emplace_back(Directive{Forced, true}, Build.Directory);

  while (!Pending.empty()) {
    const auto [Include, From] = std::move(Pending.back());
    Pending.pop_back();
    if (Watch)
      Watch({Include, From, resolve(Include, From, Build).first.str()});
    const std::string Path = resolve(Include, From, Build).second.str();
    if (!Seen.insert(Path.empty() ? Include.Name : Path).second)
      continue;
    if (Path.empty()) {
      Found.Others.push_back(Include.Name);
    } else {
      Found.UserFiles.push_back(Path);
      Enter(Path);
    }
  }
  return Found;
}

} // namespace clang::cudatidy
