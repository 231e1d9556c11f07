#include "tool/fix/Harm.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

/// Clang names a lambda or an unnamed type by its line and column, which any
/// edit above it changes.
static std::string withoutPositions(std::string Message) {
  static const llvm::Regex Position(":[0-9]+:[0-9]+\\)");
  while (Position.match(Message))
    Message = Position.sub(")", Message);
  return Message;
}

static std::string wordingOf(const Finding &Found) {
  return pack(Found.Check, Found.Where.Path, withoutPositions(Found.Message));
}

std::string identityOf(const Finding &Found, const Changes &Made) {
  std::string Identity = pack(
      wordingOf(Found), Made.originOf(Found.Where.Path, Found.Where.Offset));
  for (const Edit &Each : Found.Remedy->Edits)
    Identity += pack(Made.originOf(Each.Path, Each.Offset), Each.Text);
  return Identity;
}

std::string siteOf(const Finding &Found, const Changes &Made) {
  return pack(Found.Check, Found.Where.Path, Made.originOf(Found.Where).Line);
}

std::optional<std::string> newError(const FileResult &Before,
                                    const FileResult &After) {
  llvm::StringMap<int> Known;
  for (const Note &Error : Before.Errors)
    ++Known[withoutPositions(Error.Message)];
  for (const Note &Error : After.Errors)
    if (--Known[withoutPositions(Error.Message)] < 0)
      return Error.Message;
  if (After.HasExplainedErrors && !Before.HasExplainedErrors)
    return "the code no longer compiles";
  return std::nullopt;
}

std::vector<const Finding *> newFindings(const FileResult &Original,
                                         const FileResult &After,
                                         const Changes &Made) {
  llvm::StringSet<> Sites;
  llvm::StringMap<int> Wordings;
  for (const Finding &Found : Original.Findings) {
    Sites.insert(siteOf(Found, {}));
    ++Wordings[wordingOf(Found)];
  }
  std::vector<const Finding *> New;
  for (const Finding &Found : After.Findings)
    if (Sites.contains(siteOf(Found, Made)))
      --Wordings[wordingOf(Found)];
    else
      New.push_back(&Found);
  llvm::erase_if(New, [&](const Finding *Found) {
    return --Wordings[wordingOf(*Found)] >= 0;
  });
  return New;
}

} // namespace clang::cudatidy
