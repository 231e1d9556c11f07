#include "tool/fix/UnseenUses.h"
#include "checks/core/Tokens.h"
#include "tool/driver/project/SourceTree.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"

namespace clang::cudatidy {
namespace {

namespace path = llvm::sys::path;

/// How one file names something.
struct Mentions {
  std::optional<Location> First;
  bool DeclaresKernel = false;
  bool DefinesKernel = false;
};

Location locate(const std::string &Path, StringRef Text, StringRef Word) {
  const StringRef Before = Text.take_front(Word.data() - Text.data());
  return {Path, static_cast<unsigned>(Before.size()),
          static_cast<unsigned>(Word.size()),
          static_cast<unsigned>(Before.count('\n') + 1),
          static_cast<unsigned>(Before.size() - Before.rfind('\n'))};
}

bool endsHead(StringRef Token) {
  return Token == ";" || Token == "{" || Token == "}";
}

/// Leaves out comments, strings and the libraries' own names.
Mentions mentionsIn(const std::string &Path, StringRef Name) {
  const std::string Text = peekAt(Path);
  Mentions Found;
  if (!StringRef(Text).contains(Name))
    return Found;
  const std::vector<StringRef> Tokens = spellingsIn(Text);
  bool InKernelHead = false;
  for (const auto &[Index, Token] : llvm::enumerate(Tokens)) {
    InKernelHead = Token == "__global__" || (InKernelHead && !endsHead(Token));
    if (Token != Name ||
        (Index > 1 && Tokens[Index - 1] == "::" &&
         llvm::is_contained({"std", "thrust"}, Tokens[Index - 2])))
      continue;
    if (!Found.First)
      Found.First = locate(Path, Text, Token);
    const ArrayRef<StringRef> Rest = ArrayRef(Tokens).drop_front(Index + 1);
    if (!InKernelHead || Rest.empty() || Rest.front() != "(")
      continue;
    const ArrayRef<StringRef> End = Rest.drop_until(endsHead);
    Found.DeclaresKernel = true;
    Found.DefinesKernel |= !End.empty() && End.front() == "{";
  }
  return Found;
}

/// Adds whatever the links lead to, in any number of steps.
void follow(std::map<std::string, std::set<std::string>> &Links,
            std::set<std::string> &Reached) {
  for (auto Pending = llvm::to_vector(Reached); !Pending.empty();)
    for (const std::string &Next : Links[Pending.pop_back_val()])
      if (Reached.insert(Next).second)
        Pending.push_back(Next);
}

Note declinedAt(const Location &Use, const Claim &Share) {
  return {Use, "no fix: '" + Share.Name +
                   "' is also used here, in code that was not checked for it"};
}

} // namespace

/// With no include path to go by, a name that is not beside its includer may
/// mean any file whose path ends in it.
void UnseenUses::linkProjectFiles() {
  Links ByName;
  for (const std::string &Root : Checked.Roots)
    if (llvm::none_of(Checked.Roots, [&](StringRef Other) {
          return Other != Root && isWithin(Root, Other);
        }))
      for (const std::string &File : codeFilesIn(Root))
        ByName[path::filename(File).str()].insert(File);
  for (const Files &Namesakes : llvm::make_second_range(ByName))
    for (const std::string &File : Namesakes)
      for (const auto &[Name, IsQuoted, Switch, IsForOneSystem] :
           Scan.directivesIn(File)) {
        const auto Candidates = ByName.find(path::filename(Name).str());
        if (Candidates == ByName.end())
          continue;
        const std::string Beside = absolutePath(Name, path::parent_path(File));
        const bool IsBeside = Candidates->second.contains(Beside);
        for (const std::string &Each : Candidates->second)
          if (IsBeside ? Each == Beside
                       : StringRef(Each).ends_with(
                             "/" + StringRef(Name).ltrim("./").str())) {
            Included[File].insert(Each);
            Includers[Each].insert(File);
          }
      }
}

UnseenUses::Files UnseenUses::compiledWith(const Files &Edited) {
  if (llvm::all_of(Edited, isSourceFile))
    return {};
  if (!std::exchange(IsLinked, true))
    linkProjectFiles();
  Files Reached = Edited;
  follow(Includers, Reached);
  follow(Included, Reached);
  return Reached;
}

std::optional<Note> UnseenUses::find(const Claim &Share, const Fix &Remedy,
                                     ArrayRef<FileResult> Results) {
  Files Edited;
  for (const Edit &Each : Remedy.Edits)
    Edited.insert(Each.Path);
  auto IsEdited = [&](const std::string &File) {
    return Edited.contains(File);
  };

  Files Seen;
  Files ReadAsPlainCode;
  auto Unparsed = llvm::to_vector(llvm::make_pointer_range(Checked.Unchecked));
  for (const auto &[Task, Result] : llvm::zip(Checked.Jobs, Results)) {
    if (Result.isUnread())
      Unparsed.push_back(&Task.Build);
    else if (llvm::any_of(Result.Claims,
                          [&](auto &Each) { return Each.Key == Share.Key; }) ||
             (Task.Build.IsCuda && llvm::any_of(Result.UserFiles, IsEdited)))
      Seen.insert(Result.UserFiles.begin(), Result.UserFiles.end());
    else if (!Task.Build.IsCuda)
      ReadAsPlainCode.insert(Result.UserFiles.begin(), Result.UserFiles.end());
  }
  std::map<std::string, Mentions> Known;
  auto Unseen = [&](const std::string &File) -> const Mentions & {
    const auto [Entry, IsNew] = Known.try_emplace(File);
    if (IsNew && !Seen.contains(File))
      Entry->second = mentionsIn(File, Share.Name);
    return Entry->second;
  };

  Files Suspects = compiledWith(Edited);
  // In plain C++, a kernel passes for an ordinary function.
  for (const std::string &File : ReadAsPlainCode)
    if (Unseen(File).DeclaresKernel)
      Suspects.insert(File);
  for (const Command *Build : Unparsed) {
    const std::vector<std::string> Read = Scan.of(*Build).UserFiles;
    // One with a kernel of its own by that name belongs to another program.
    if (llvm::any_of(Read, IsEdited) ||
        llvm::none_of(Read, [&](const std::string &File) {
          return Unseen(File).DefinesKernel;
        }))
      Suspects.insert(Read.begin(), Read.end());
  }
  for (const std::string &File : Suspects)
    if (const std::optional<Location> &Use = Unseen(File).First)
      return declinedAt(*Use, Share);
  return std::nullopt;
}

} // namespace clang::cudatidy
