#include "tool/output/Summary.h"
#include "tool/driver/system/Paths.h"
#include "llvm/Support/SHA256.h"

namespace clang::cudatidy {

Summary::Summary(ArrayRef<FileResult> Results, std::vector<Finding> Findings,
                 ArrayRef<std::string> Named, std::string Root)
    : Findings(std::move(Findings)), Root(std::move(Root)),
      Working(absolutePath(".")) {
  for (const std::string &Path : Named)
    Spellings.try_emplace(absolutePath(Path), Path);
  for (const FileResult &Result : Results) {
    if (Result.IsPlain && Result.Findings.empty())
      continue;
    if (Files.empty() || Files.back().Path != Result.Path)
      Files.push_back(
          {Result.Path, Result.Outcome, Result.Errors, Result.HasGaps});
    File &Same = Files.back();
    if (Result.Outcome > Same.Outcome) {
      Same.Outcome = Result.Outcome;
      Same.Errors = Result.Errors;
      Same.HasGaps = Result.HasGaps;
    }
    Same.Limits.insert(Result.Limits.begin(), Result.Limits.end());
  }
}

std::string Summary::shown(StringRef Path) const {
  const auto Typed = Spellings.find(Path);
  return Typed != Spellings.end() ? Typed->second
         : Working == "/"         ? Path.str()
                                  : relativeTo(Path, Working);
}

std::string Summary::fromRoot(StringRef Path) const {
  return Root == "/" ? Path.str() : relativeTo(Path, Root);
}

std::string Summary::placeOf(const Location &Where) const {
  return Where.Line == 0 ? fromRoot(Where.Path)
                         : llvm::formatv("{0}:{1}:{2}", fromRoot(Where.Path),
                                         Where.Line, Where.Column)
                               .str();
}

StringRef Summary::lineAt(const Location &Where) const {
  return Where.Line == 0 ? "" : sourceOf(Where.Path).lineAt(Where.Offset).Text;
}

bool Summary::isComplete() const {
  return llvm::all_of(Files, [](const File &Each) {
    return Each.Outcome == Status::Analysed || Each.IsExcused;
  });
}

Location Summary::File::firstError() const {
  for (const Note &Error : Errors)
    if (Error.Where.Path == Path)
      return Error.Where;
  return {Path};
}

std::string Summary::troubleWith(const File &Each) const {
  std::string Text =
      fromRoot(Each.Path) +
      (Each.Outcome == Status::Failed
           ? " could not be analysed"
           : " was analysed with errors, so findings may be missing");
  if (Each.Errors.empty())
    return Text;
  const Note &First = Each.Errors.front();
  if (First.Where.Line != 0)
    Text += ": " + placeOf(First.Where);
  return Text + ": " + First.Message;
}

static std::string digestOf(ArrayRef<std::string> Parts) {
  const auto Hash = llvm::SHA256::hash(
      llvm::arrayRefFromStringRef(llvm::join(Parts, StringRef("\0", 1))));
  return llvm::toHex(ArrayRef(Hash).take_front(16), true);
}

std::string Summary::fingerprintOf(const Finding &Found) const {
  const SourceText &Source = sourceOf(Found.Where.Path);
  const SourceText::Line &Line = Source.lineAt(Found.Where.Offset);
  const size_t Place =
      llvm::count_if(Source.startOfLine(Found.Where.Offset),
                     [](char Each) { return !llvm::isSpace(Each); });
  return digestOf({fromRoot(Found.Where.Path), Found.Check,
                   essenceOf(Line.Text), llvm::utostr(Line.Repeat),
                   llvm::utostr(Place)});
}

std::string Summary::fingerprintOf(const File &Each) const {
  return digestOf({fromRoot(Each.Path)});
}

StringRef nameOf(Status Outcome) {
  switch (Outcome) {
  case Status::Analysed:
    return "analysed";
  case Status::AnalysedWithErrors:
    return "analysed-with-errors";
  case Status::Failed:
    return "failed";
  }
  llvm_unreachable("every status has a name");
}

StringRef severityOf(const Finding &Found) {
  return Found.IsError ? "error" : "warning";
}

std::string titleOf(const Fix &Remedy) {
  return (Remedy.Safe ? "fix: " : "unsafe fix: ") + Remedy.Title;
}

} // namespace clang::cudatidy
