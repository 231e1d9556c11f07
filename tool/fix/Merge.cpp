#include "tool/fix/Merge.h"
#include "tool/driver/system/Paths.h"
#include <deque>
#include <set>

namespace clang::cudatidy {

void withdrawFix(Finding &Found, Note Why) {
  Found.Remedy.reset();
  if (Why.Where.Path.empty())
    Why.Where = Found.Where;
  if (!llvm::is_contained(Found.Notes, Why))
    Found.Notes.push_back(std::move(Why));
}

void Merger::settle(const Group &Joined, ArrayRef<FileResult> Results) {
  std::optional<Note> Obstacle;
  if (!Joined.Claims.empty()) {
    std::variant<Fix, Note> Outcome = resolve(Joined.Claims);
    if (auto *Whole = std::get_if<Fix>(&Outcome)) {
      Whole->Safe &=
          Checked.IsWhole && llvm::all_of(Results, [](const FileResult &Each) {
            return Each.Outcome == Status::Analysed;
          });
      if (!Joined.Claims.front()->Name.empty())
        Obstacle = Unseen.find(*Joined.Claims.front(), *Whole, Results);
      if (!Whole->Edits.empty())
        for (Finding *Found : Joined.Members)
          Found->Remedy = *Whole;
    } else {
      Obstacle = std::get<Note>(Outcome);
    }
  }
  for (const Finding *Found : Joined.Members)
    if (Found->Suppressed && Found->Remedy && !Obstacle)
      Obstacle = {Found->Where,
                  "no fix: it would also change this code, whose finding is "
                  "suppressed"};
  if (Obstacle)
    for (Finding *Found : Joined.Members)
      withdrawFix(*Found, *Obstacle);
}

void Merger::keepInsideProject(Finding &Found) const {
  if (!Found.Remedy)
    return;
  for (const std::string &Path : Found.Remedy->Edits.paths())
    if (llvm::none_of(Checked.Roots,
                      [&](StringRef Root) { return isWithin(Path, Root); }))
      return withdrawFix(Found, {{},
                                 "no fix: it would change '" + Path +
                                     "', which is outside the project"});
}

/// The keys that several programs in one project each define for themselves.
static std::set<std::string> independentKeys(ArrayRef<FileResult> Results) {
  std::map<std::string, bool> AllDefine;
  for (const FileResult &Result : Results)
    for (const Claim &Share : Result.Claims)
      AllDefine.try_emplace(Share.Key, true).first->second &=
          Share.Definition.has_value() && Share.Visible == Reach::Linkage;
  std::set<std::string> Keys;
  for (const auto &[Key, IsIndependent] : AllDefine)
    if (IsIndependent)
      Keys.insert(Key);
  return Keys;
}

/// A header's finding comes from every file that includes it.
static std::vector<Finding> withoutRepeats(std::deque<Finding> All) {
  auto Place = [](const Finding &Found) {
    return std::tie(Found.Where.Path, Found.Where.Offset, Found.Check);
  };
  llvm::erase_if(All, [](const Finding &Found) { return Found.Suppressed; });
  llvm::stable_sort(All, [&](const Finding &Left, const Finding &Right) {
    return Place(Left) < Place(Right);
  });
  std::vector<Finding> Distinct;
  for (Finding &Found : All) {
    if (Distinct.empty() || Place(Distinct.back()) != Place(Found))
      Distinct.push_back(std::move(Found));
    else if (Distinct.back().Remedy && Distinct.back().Remedy != Found.Remedy)
      withdrawFix(Distinct.back(),
                  {{},
                   "no fix: this code has several uses, and one edit does "
                   "not suit them all"});
  }
  return Distinct;
}

std::vector<Finding> Merger::merge(ArrayRef<FileResult> Results) {
  const std::set<std::string> Independent = independentKeys(Results);
  std::deque<Finding> All;
  // A group within one file has that file's path after its key.
  std::map<std::pair<std::string, std::string>, Group> Groups;
  for (const auto &[Task, Result] : llvm::zip(Checked.Jobs, Results)) {
    llvm::StringMap<std::string> Owners;
    for (const Claim &Share : Result.Claims)
      Groups[{Share.Key, Owners[Share.Key] = Independent.contains(Share.Key)
                                                 ? Result.Path
                                                 : ""}]
          .Claims.push_back(&Share);
    for (const Finding &Each : Result.Findings) {
      Finding &Found = All.emplace_back(Each);
      Found.Suppressed |= IsHidden(Found, Task);
      if (!Found.Group.empty())
        Groups[{Found.Group,
                Owners.try_emplace(Found.Group, Result.Path).first->second}]
            .Members.push_back(&Found);
    }
  }
  for (const auto &[Key, Joined] : Groups)
    if (!Joined.Members.empty())
      settle(Joined, Results);
  for (Finding &Found : All)
    keepInsideProject(Found);
  return withoutRepeats(std::move(All));
}

} // namespace clang::cudatidy
