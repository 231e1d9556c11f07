#include "tool/driver/project/IncludeScan.h"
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

const IncludeScan::Outline &IncludeScan::outlineOf(const std::string &File) {
  const auto [Entry, IsNew] = Outlines.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  const std::string Bytes = peekAt(File);
  const StringRef Text = Bytes;
  Entry->second.TestsSide =
      Text.contains("__CUDA_ARCH__") || Text.contains("NV_IS_DEVICE") ||
      Text.contains("NV_IS_HOST") || Text.contains("NV_PROVIDES_SM_");
  SmallVector<StringRef> Switches{""};
  for (const auto &[Kind, Words] : scanDirectives(Bytes)) {
    using enum directive::DirectiveKind;
    if (Kind == pp_if || Kind == pp_ifdef || Kind == pp_ifndef)
      Switches.push_back(Kind == pp_ifndef ? "" : switchIn(Words));
    else if (Kind == pp_elif || Kind == pp_elifdef)
      Switches.back() = switchIn(Words);
    else if (Kind == pp_else || Kind == pp_elifndef)
      Switches.back() = "";
    else if (Kind == pp_endif && Switches.size() > 1)
      Switches.pop_back();
    if (Kind != pp_include || Words.empty())
      continue;
    const StringRef Name = Words.front();
    const bool IsQuoted = Name.starts_with("\"");
    if (Name.size() > 2 && (IsQuoted || Name.starts_with("<")))
      Entry->second.Directives.push_back({Name.drop_front().drop_back().str(),
                                          IsQuoted, Switches.back().str()});
    else
      Entry->second.ComputesInclude = true;
  }
  return Entry->second;
}

std::optional<std::string> IncludeScan::resolve(const Directive &Include,
                                                StringRef From,
                                                const Command &Build) {
  SmallVector<StringRef> Folders;
  if (Include.IsQuoted) {
    Folders.push_back(From);
    llvm::append_range(Folders, Build.QuoteDirs);
  }
  llvm::append_range(Folders, Build.IncludeDirs);
  for (const StringRef Folder : Folders) {
    SmallString<256> Path(Include.Name);
    llvm::sys::path::make_absolute(Folder, Path);
    const auto [Known, IsNew] = Candidates.try_emplace(Path);
    if (IsNew && llvm::sys::fs::is_regular_file(Path))
      Known->second = absolutePath(Path);
    if (Known->second)
      return Known->second;
  }
  return std::nullopt;
}

Includes IncludeScan::of(
    const Command &Build,
    llvm::function_ref<void(const Directive &, StringRef)> NotFound) {
  Includes Found{{Build.File}};
  llvm::StringSet<> Seen{Build.File};
  std::vector<std::pair<Directive, std::string>> Pending;
  auto Enter = [&](const std::string &File) {
    const Outline &Read = outlineOf(File);
    Found.TestsSide |= Read.TestsSide;
    for (const Directive &Each : llvm::reverse(Read.Directives))
      Pending.emplace_back(Each, llvm::sys::path::parent_path(File));
  };
  Enter(Build.File);
  for (const std::string &Forced : llvm::reverse(Build.ForcedIncludes))
    Pending.emplace_back(Directive{Forced, true}, Build.Directory);

  while (!Pending.empty()) {
    const auto [Include, From] = std::move(Pending.back());
    Pending.pop_back();
    std::optional<std::string> Path = resolve(Include, From, Build);
    if (!Path && NotFound) {
      NotFound(Include, From);
      Path = resolve(Include, From, Build);
    }
    if (!Seen.insert(Path.value_or(Include.Name)).second)
      continue;
    (Path ? Found.UserFiles : Found.Others)
        .push_back(Path.value_or(Include.Name));
    if (Path)
      Enter(*Path);
  }
  return Found;
}

} // namespace clang::cudatidy
