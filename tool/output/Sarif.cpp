// SARIF 2.1.0. Clang's own writer needs a live SourceManager, and has no fixes
// and no way to say that a file was not analysed.

#include "checks/core/Rule.h"
#include "tool/driver/system/Installation.h"
#include "tool/driver/system/Paths.h"
#include "tool/output/Summary.h"

namespace clang::cudatidy {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr llvm::StringLiteral RootId = "%SRCROOT%";

/// In a message, "{0}" is a placeholder and "[a](b)" is a link.
Object message(StringRef Text) {
  const bool LooksLinked = Text.contains("](");
  std::string Literal;
  for (const char Each : asUtf8(Text)) {
    if (Each == '{' || Each == '}')
      Literal += Each;
    else if (LooksLinked && StringRef("[]\\").contains(Each))
      Literal += '\\';
    Literal += Each;
  }
  return Object{{"text", std::move(Literal)}};
}

Object describe(const Rule &Record) {
  const std::string Page = asUtf8(peekAt(pageOf(Record.Name)));
  // A paragraph that ends in a colon goes on in a list.
  SmallVector<StringRef> Paragraphs;
  StringRef(Page).split(Paragraphs, "\n\n");
  const ArrayRef<StringRef> Body = ArrayRef(Paragraphs).drop_front();
  const std::string Opening = llvm::join(
      Body.take_front(!Body.empty() && Body[0].ends_with(":") ? 2 : 1), " ");
  return Object{
      {"id", Record.Name},
      {"shortDescription", message(Record.Summary)},
      {"fullDescription", message(printable(Opening))},
      {"help", Object{{"text", message(Page)["text"]}, {"markdown", Page}}},
      {"defaultConfiguration", Object{{"level", "warning"}}}};
}

class Writer {
public:
  explicit Writer(const Summary &Run) : Run(Run) {}

  Object run() const;

private:
  Object artifact(StringRef Path) const {
    const std::string Relative = Run.fromRoot(Path);
    Object Entry{{"uri", uriOf(Relative)}};
    if (!Relative.starts_with("/"))
      Entry["uriBaseId"] = RootId;
    return Entry;
  }

  Object region(StringRef Path, unsigned Offset, unsigned Length) const {
    const SourceText::Position Begin = Run.sourceOf(Path).positionOf(Offset);
    const SourceText::Position End =
        Run.sourceOf(Path).positionOf(Offset + Length);
    return Object{{"startLine", Begin.Line},
                  {"startColumn", Begin.Column},
                  {"endLine", End.Line},
                  {"endColumn", End.Column}};
  }

  Object location(const Location &Where) const {
    if (Where.Path.empty())
      return {};
    Object Physical{{"artifactLocation", artifact(Where.Path)}};
    if (Where.Line != 0)
      Physical["region"] = region(Where.Path, Where.Offset, Where.Length);
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  Object fix(const Fix &Remedy) const;
  Object result(const Finding &Found, size_t RuleIndex) const;
  Object invocation() const;

  const Summary &Run;
};

Object Writer::fix(const Fix &Remedy) const {
  std::map<StringRef, Array> Replacements;
  for (const Edit &Each : Remedy.Edits)
    Replacements[Each.Path].push_back(
        Object{{"deletedRegion", region(Each.Path, Each.Offset, Each.Length)},
               {"insertedContent", Object{{"text", asUtf8(Each.Text)}}}});
  Array Changes;
  for (auto &[Path, InFile] : Replacements)
    Changes.push_back(Object{{"artifactLocation", artifact(Path)},
                             {"replacements", std::move(InFile)}});
  return Object{{"description", message(titleOf(Remedy))},
                {"artifactChanges", std::move(Changes)},
                {"properties", Object{{"safe", Remedy.Safe}}}};
}

Object Writer::result(const Finding &Found, size_t RuleIndex) const {
  Array Notes;
  for (const auto &[Index, Each] : llvm::enumerate(Found.Notes)) {
    Object Related = location(Each.Where);
    Related["id"] = Index;
    Related["message"] = message(Each.Message);
    Notes.push_back(std::move(Related));
  }
  Object Entry{{"ruleId", Found.Check},
               {"ruleIndex", RuleIndex},
               {"level", severityOf(Found)},
               {"message", message(Found.Message)},
               {"locations", Array{location(Found.Where)}},
               {"relatedLocations", std::move(Notes)},
               {"partialFingerprints",
                // GitHub computes primaryLocationLineHash itself.
                Object{{"cudaTidy/v1", Run.fingerprintOf(Found)}}}};
  if (Found.Remedy && !Found.Remedy->Edits.empty())
    Entry["fixes"] = Array{fix(*Found.Remedy)};
  return Entry;
}

Object Writer::invocation() const {
  Array Notifications;
  for (const Summary::File &Each : Run.Files)
    if (Each.Outcome != Status::Analysed)
      Notifications.push_back(
          Object{{"level", Each.IsExcused ? "note" : "error"},
                 {"message", message(Run.troubleWith(Each))},
                 {"locations", Array{location(Each.firstError())}}});
  return Object{{"executionSuccessful", Run.isComplete()},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

Object Writer::run() const {
  Array Rules;
  Array Results;
  llvm::StringMap<size_t> Indices;
  for (const Finding &Found : Run.Findings) {
    const auto [Index, IsNew] = Indices.try_emplace(Found.Check, Rules.size());
    if (IsNew)
      Rules.push_back(describe(*findRule(Found.Check)));
    Results.push_back(result(Found, Index->second));
  }
  const std::string Root = uriOf(StringRef(Run.Root).rtrim('/').str() + "/");
  return Object{
      {"tool", Object{{"driver", Object{{"name", "cuda-tidy"},
                                        {"version", version()},
                                        {"rules", std::move(Rules)}}}}},
      {"originalUriBaseIds", Object{{RootId, Object{{"uri", Root}}}}},
      {"columnKind", "utf16CodeUnits"},
      {"invocations", Array{invocation()}},
      {"results", std::move(Results)}};
}

} // namespace

void printSarif(const Summary &Run, raw_ostream &Out) {
  Out << llvm::formatv(
      "{0:2}\n",
      llvm::json::Value(Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/"
                      "os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Array{Writer(Run).run()}}}));
}

} // namespace clang::cudatidy
