#include "tool/fix/Export.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "tool/fix/Changes.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include <set>

namespace clang::cudatidy {

static tooling::DiagnosticMessage messageAt(const Location &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Message(Text);
  Message.FilePath = Where.Path;
  Message.FileOffset = Where.Offset;
  return Message;
}

llvm::Error exportFixes(ArrayRef<Finding> Findings, bool AllowsUnsafe,
                        StringRef Path) {
  const std::vector<const Finding *> Chosen =
      compatibleFixes(Findings, AllowsUnsafe);
  std::set<Edit> Exported;
  tooling::TranslationUnitDiagnostics All;
  for (const Finding &Found : Findings) {
    tooling::Diagnostic &Entry = All.Diagnostics.emplace_back(
        Found.Check,
        Found.IsError ? tooling::Diagnostic::Error
                      : tooling::Diagnostic::Warning,
        "");
    Entry.Message = messageAt(Found.Where, Found.Message);
    for (const Note &Each : Found.Notes)
      Entry.Notes.push_back(messageAt(Each.Where, Each.Message));
    if (!llvm::binary_search(Chosen, &Found))
      continue;
    for (const Edit &Each : Found.Remedy->Edits) {
      if (!llvm::json::isUTF8(Each.Path))
        return llvm::createStringError(
            "cannot export the fix for '" + asUtf8(Each.Path) +
            "': YAML cannot hold a name that is not UTF-8; use --diff");
      if (Exported.insert(Each).second)
        if (llvm::Error Failure = Entry.Message.Fix[Each.Path].add(
                {Each.Path, Each.Offset, Each.Length, Each.Text}))
          return Failure;
    }
  }
  if (!Findings.empty())
    All.MainSourceFile = Findings.front().Where.Path;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::yaml::Output Yaml(Out);
  Yaml << All;
  return writeFile(Path, Text);
}

} // namespace clang::cudatidy
