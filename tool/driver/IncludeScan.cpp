#include "tool/driver/IncludeScan.h"
#include "tool/driver/Paths.h"
#include "llvm/Support/LineIterator.h"

namespace clang::cudatidy {

bool Includes::useCuda() const {
  return llvm::any_of(Others, [](StringRef Name) {
    return llvm::any_of(
        std::array{"cuda", "thrust/", "cub/", "cublas", "cufft", "curand",
                   "cusparse", "cusolver", "cudnn", "npp", "nccl"},
        [&](StringRef Start) { return Name.starts_with(Start); });
  });
}

ArrayRef<IncludeScan::Directive>
IncludeScan::directivesIn(const std::string &File) {
  const auto [Entry, IsNew] = Directives.try_emplace(File);
  if (!IsNew || !llvm::sys::fs::is_regular_file(File))
    return Entry->second;
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  for (StringRef Line :
       llvm::split(Buffer ? (*Buffer)->getBuffer() : "", '\n')) {
    auto Skip = [&](StringRef Word) {
      Line = Line.ltrim();
      return Line.consume_front(Word);
    };
    Line.consume_front("\xEF\xBB\xBF");
    if (!Skip("#") || !Skip("include"))
      continue;
    const bool IsQuoted = Skip("\"");
    if (IsQuoted || Skip("<"))
      Entry->second.push_back(
          {Line.substr(0, Line.find_first_of("\">\r")).str(), IsQuoted});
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

Includes IncludeScan::of(const Command &Build) {
  Includes Found{{Build.File}};
  llvm::StringSet<> Seen{Build.File};
  std::vector<std::pair<Directive, std::string>> Pending;
  auto Enter = [&](const std::string &File) {
    for (const Directive &Each : llvm::reverse(directivesIn(File)))
      Pending.emplace_back(Each, llvm::sys::path::parent_path(File));
  };
  Enter(Build.File);
  for (const std::string &Forced : llvm::reverse(Build.ForcedIncludes))
    Pending.emplace_back(Directive{Forced, true}, Build.Directory);

  while (!Pending.empty()) {
    const auto [Include, From] = std::move(Pending.back());
    Pending.pop_back();
    const std::optional<std::string> Path = resolve(Include, From, Build);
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
