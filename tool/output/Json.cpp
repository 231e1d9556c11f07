#include "tool/output/Summary.h"

namespace clang::cudatidy {

namespace json = llvm::json;

static json::Object describe(const Summary &Run, const Note &Each) {
  return json::Object{{"message", asUtf8(Each.Message)},
                      {"path", asUtf8(Run.shown(Each.Where.Path))},
                      {"line", Each.Where.Line},
                      {"column", Each.Where.Column}};
}

static json::Array describe(const Summary &Run, ArrayRef<Note> Notes) {
  json::Array All;
  for (const Note &Each : Notes)
    All.push_back(describe(Run, Each));
  return All;
}

static json::Object describe(ArrayRef<Witness::Number> Numbers) {
  json::Object All;
  for (const auto &[Name, Value] : Numbers)
    All[asUtf8(Name)] = Value;
  return All;
}

static json::Object describe(const Witness &Shown) {
  json::Array Threads;
  for (const auto &[Block, Thread] : Shown.Threads)
    Threads.push_back(json::Object{{"blockIdx", Block}, {"threadIdx", Thread}});
  return json::Object{{"kernel", asUtf8(Shown.Kernel)},
                      {"grid", Shown.Grid},
                      {"block", Shown.Block},
                      {"sharedBytes", Shown.SharedBytes},
                      {"arguments", describe(Shown.Arguments)},
                      {"bufferBytes", describe(Shown.Buffers)},
                      {"threads", std::move(Threads)}};
}

static json::Array describe(const Summary &Run,
                            const std::set<LimitReached> &Limits) {
  json::Array All;
  for (const auto &[Name, Where] : Limits)
    All.push_back(json::Object{{"limit", Name},
                               {"path", asUtf8(Run.shown(Where.Path))},
                               {"line", Where.Line},
                               {"column", Where.Column}});
  return All;
}

static json::Value describe(const Summary &Run,
                            const std::optional<Fix> &Remedy) {
  if (!Remedy)
    return nullptr;
  json::Array Edits;
  for (const Edit &Each : Remedy->Edits)
    Edits.push_back(json::Object{{"path", asUtf8(Run.shown(Each.Path))},
                                 {"offset", Each.Offset},
                                 {"length", Each.Length},
                                 {"text", asUtf8(Each.Text)}});
  return json::Object{{"title", asUtf8(Remedy->Title)},
                      {"safe", Remedy->Safe},
                      {"edits", std::move(Edits)}};
}

void printJson(const Summary &Run, raw_ostream &Out) {
  json::Array Files;
  for (const Summary::File &Each : Run.Files)
    Files.push_back(json::Object{{"path", asUtf8(Run.shown(Each.Path))},
                                 {"status", nameOf(Each.Outcome)},
                                 {"baselined", Each.IsExcused},
                                 {"errors", describe(Run, Each.Errors)},
                                 {"limits", describe(Run, Each.Limits)}});
  json::Array Findings;
  for (const Finding &Found : Run.Findings) {
    json::Object Entry = describe(Run, Note{Found.Where, Found.Message});
    Entry["check"] = Found.Check;
    Entry["severity"] = severityOf(Found);
    Entry["fingerprint"] = Run.fingerprintOf(Found);
    Entry["notes"] = describe(Run, Found.Notes);
    Entry["fix"] = describe(Run, Found.Remedy);
    if (Found.Shown)
      Entry["witness"] = describe(*Found.Shown);
    if (Run.ShowsReplays && !Found.Replay.empty())
      Entry["replay"] = llvm::cantFail(json::parse(Found.Replay));
    Findings.push_back(std::move(Entry));
  }
  Out << llvm::formatv(
      "{0:2}\n", json::Value(json::Object{{"version", 1},
                                          {"files", std::move(Files)},
                                          {"findings", std::move(Findings)}}));
}

} // namespace clang::cudatidy
