// GitLab's Code Quality report.

#include "tool/output/Summary.h"

namespace clang::cudatidy {

namespace json = llvm::json;

static json::Object issue(const Summary &Run, StringRef Check,
                          StringRef Severity, const Note &What,
                          std::string Fingerprint) {
  return json::Object{
      {"check_name", Check},
      {"severity", Severity},
      {"description", asUtf8(What.Message)},
      {"fingerprint", std::move(Fingerprint)},
      {"location",
       json::Object{
           {"path", asUtf8(Run.fromRoot(What.Where.Path))},
           {"lines", json::Object{{"begin", std::max(What.Where.Line, 1U)}}}}}};
}

void printGitLab(const Summary &Run, raw_ostream &Out) {
  json::Array Issues;
  for (const Summary::File &Each : Run.Files)
    if (Each.Outcome != Status::Analysed)
      Issues.push_back(issue(
          Run, "not-analysed", Each.IsExcused ? "info" : "blocker",
          {Each.firstError(), Run.troubleWith(Each)}, Run.fingerprintOf(Each)));
  for (const Finding &Found : Run.Findings)
    Issues.push_back(
        issue(Run, Found.Check, Found.IsError ? "critical" : "major",
              {Found.Where, Found.Message}, Run.fingerprintOf(Found)));
  Out << llvm::formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace clang::cudatidy
