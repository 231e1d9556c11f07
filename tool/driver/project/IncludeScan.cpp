#include "tool/driver/project/IncludeScan.h"
#include "checks/core/Tokens.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {

/// The one macro in what follows `#if`, as in `def X`, ` X` or ` defined(X)`.
static StringRef switchIn(StringRef Condition) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Condition.split('/').first, Words, " \t\r()");
  llvm::erase_if(
      Words, [](StringRef Word) { return Word == "def" || Word == "defined"; });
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
  for (StringRef Line : llvm::split(Text, '\n')) {
    auto Skip = [&](StringRef Word) {
      Line = Line.ltrim();
      return Line.consume_front(Word);
    };
    Line.consume_front(ByteOrderMark);
    if (!Skip("#"))
      continue;
    if (Skip("if"))
      Switches.push_back(switchIn(Line));
    else if (Skip("el"))
      Switches.back() = Skip("if") ? switchIn(Line) : "";
    else if (Skip("endif") && Switches.size() > 1)
      Switches.pop_back();
    if (!Skip("include"))
      continue;
    const bool IsQuoted = Skip("\"");
    if (IsQuoted || Skip("<"))
      Entry->second.Directives.push_back(
          {Line.substr(0, Line.find_first_of("\">\r")).str(), IsQuoted,
           Switches.back().str()});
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
