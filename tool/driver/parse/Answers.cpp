#include "tool/driver/parse/Answers.h"
#include "tool/driver/command/Job.h"

namespace clang::cudatidy {

static std::vector<Spot> spotsOf(const std::string &Unit,
                                 const Exported *Given) {
  std::vector<Spot> All;
  if (Given)
    All = unpack<std::vector<Spot>>(Given->Spots).value_or(All);
  for (const auto &[Index, Each] : llvm::enumerate(All)) {
    if (!Each.Unit.empty())
      continue;
    if (Each.Where.Path.empty() && Each.Where.Line != 0)
      Each.Where.Path = fileOfUnit(Unit);
    Each = {Each.Where, Unit, Given->Key, static_cast<unsigned>(Index)};
  }
  return All;
}

Answer answerFrom(const std::string &Unit, const Exported &Given,
                  ExportFinder Find) {
  Answer Made{Unit, Given.Body, spotsOf(Unit, &Given)};
  std::map<std::pair<std::string, std::string>, std::vector<Spot>> Lent;
  for (Spot &Each : Made.Spots) {
    if (Each.Unit == Unit && Each.Key == Given.Key)
      continue;
    const auto [Entry, IsNew] = Lent.try_emplace({Each.Unit, Each.Key});
    if (IsNew)
      Entry->second = spotsOf(Each.Unit, Find(Each.Unit, Each.Key));
    if (Each.Index < Entry->second.size())
      Each.Where = Entry->second[Each.Index].Where;
  }
  return Made;
}

} // namespace clang::cudatidy
