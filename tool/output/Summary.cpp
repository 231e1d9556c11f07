#include "tool/output/Summary.h"
#include "tool/driver/Paths.h"

namespace clang::cudatidy {

Summary::Summary(ArrayRef<FileResult> Results, std::vector<Finding> Findings,
                 ArrayRef<std::string> Named)
    : Findings(std::move(Findings)), Working(absolutePath(".")) {
  for (const std::string &Path : Named)
    Spellings.try_emplace(absolutePath(Path), Path);
  for (const FileResult &Result : Results) {
    if (Files.empty() || Files.back().Path != Result.Path)
      Files.push_back({Result.Path, Result.Outcome, Result.Errors});
    else if (Result.Outcome > Files.back().Outcome)
      Files.back() = {Result.Path, Result.Outcome, Result.Errors};
  }
}

std::string Summary::shown(StringRef Path) const {
  const auto Typed = Spellings.find(Path);
  return Typed != Spellings.end() ? Typed->second
         : Working == "/"         ? Path.str()
                                  : relativeTo(Path, Working);
}

StringRef Summary::textOf(StringRef Path) const {
  const auto [Known, IsNew] = Texts.try_emplace(Path);
  if (IsNew)
    if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
      Known->second = std::move(*Buffer);
  return Known->second ? Known->second->getBuffer() : "";
}

StringRef Summary::lineAt(const Location &Where) const {
  if (Where.Line == 0)
    return "";
  const StringRef Rest =
      textOf(Where.Path).substr(Where.Offset + 1 - Where.Column);
  return Rest.take_front(Rest.find_first_of("\r\n"));
}

} // namespace clang::cudatidy
