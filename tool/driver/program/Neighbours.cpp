#include "tool/driver/program/Neighbours.h"
#include "tool/driver/system/Files.h"
#include "tool/driver/system/Paths.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

using Member = Neighbours::Member;

const Outline &Neighbours::outlineOf(const std::string &File) {
  const auto Known = Outlines.find(File);
  return Known != Outlines.end()
             ? Known->second
             : Outlines.try_emplace(File, peekAt(File)).first->second;
}

ArrayRef<Member> Neighbours::membersOf(const std::string &File) {
  const auto [Entry, IsNew] = Planned.try_emplace(File);
  if (IsNew)
    Entry->second = Plan(File);
  return Entry->second;
}

const Member *Neighbours::find(StringRef Unit) {
  for (const Member &Each : membersOf(fileOfUnit(Unit).str()))
    if (Each.Task.Unit == Unit)
      return &Each;
  return nullptr;
}

void Neighbours::index() {
  if (Sources)
    return;
  for (const std::string &File : Sources.emplace(ListSources())) {
    const Outline &Read = outlineOf(File);
    for (const auto &[Name, Scope] : Read.Defined)
      Definers[Name].push_back({&File, Scope});
    if (Read.HasMain)
      ProgramFolders.insert(llvm::sys::path::parent_path(File));
  }
}

void Neighbours::prepare() {
  index();
  if (Includers)
    return;
  Includers.emplace();
  for (const std::string &File : *Sources)
    for (const Member &Each : membersOf(File)) {
      for (const std::string &Header : Each.Files)
        (*Includers)[Header].push_back(&Each);
      if (outlineOf(File).HasMain)
        ProgramTargets.insert(Each.Task.Target);
    }
}

/// The nearest folder around it that has a `main`, if there is one.
StringRef Neighbours::programFolderOf(const Member &Part) const {
  for (const StringRef Folder : foldersAbove(Part.Task.Build.File))
    if (ProgramFolders.contains(Folder))
      return Folder;
  return "";
}

/// Whether its build target is a program, and not a library.
bool Neighbours::isInProgram(const Member &Part) {
  prepare();
  return ProgramTargets.contains(Part.Task.Target);
}

bool Neighbours::mayLink(const Member &Asker, const Member &Other,
                         StringRef Header) {
  const Job &Mine = Asker.Task;
  const Job &Theirs = Other.Task;
  if (Mine.Build.File == Theirs.Build.File ||
      (outlineOf(Mine.Build.File).HasMain &&
       outlineOf(Theirs.Build.File).HasMain))
    return false;
  if (!Mine.Target.empty() && !Theirs.Target.empty())
    return Mine.Target == Theirs.Target || !isInProgram(Other);
  const StringRef Folder = programFolderOf(Other);
  return Folder.empty() || Folder == programFolderOf(Asker) ||
         llvm::is_contained(Other.Files, Header);
}

/// Of several definitions, those of the asker's own program are the ones meant.
void Neighbours::keepNearest(const Member &Asker, Members &All) {
  auto IsOwn = [&](const Member *Other) {
    return Asker.Task.Target.empty()
               ? programFolderOf(*Other) == programFolderOf(Asker)
               : Other->Task.Target == Asker.Task.Target;
  };
  if (llvm::any_of(All, IsOwn))
    llvm::erase_if(All, std::not_fn(IsOwn));
}

/// The units that can name what a header declares, and mention one of the names
/// in a file that the asker does not read.
Neighbours::Members Neighbours::users(const Member &Asker, StringRef Header,
                                      ArrayRef<Word> Names) {
  auto Mentions = [&](const std::string &File) {
    return llvm::any_of(
        Names, [&](Word Name) { return outlineOf(File).mentions(Name); });
  };
  prepare();
  Members All = Includers->lookup(Header);
  // A file may declare a global for itself.
  if (Header.empty())
    for (const std::string &File : llvm::make_filter_range(*Sources, Mentions))
      llvm::append_range(All, llvm::make_pointer_range(membersOf(File)));
  llvm::erase_if(All, [&](const Member *Other) {
    return !mayLink(Asker, *Other, Header) ||
           llvm::none_of(Other->Files, [&](const std::string &File) {
             return Mentions(File) && !llvm::is_contained(Asker.Files, File);
           });
  });
  return All;
}

Neighbours::Members Neighbours::candidatesFor(const Member &Asker,
                                              const Question &Asked) {
  Members All;
  if (Asked.Is == Question::About::Export) {
    if (const Member *Named = find(Asked.Scope))
      All.push_back(Named);
    return All;
  }
  if (Asked.Is == Question::About::Holder)
    return users(Asker, Asked.Header,
                 {wordOf(Asked.Name), wordOf(Asked.Scope)});
  index();
  const auto Found = Definers.find(wordOf(Asked.Name));
  if (Found == Definers.end())
    return All;
  for (const auto &[File, Scope] : Found->second)
    if (Scope == 0 || Scope == wordOf(Asked.Scope))
      for (const Member &Other : membersOf(*File))
        if (mayLink(Asker, Other, Asked.Header) &&
            !llvm::is_contained(All, &Other))
          All.push_back(&Other);
  keepNearest(Asker, All);
  return All;
}

Neighbours::Members Neighbours::likelyCallees(const Member &Caller) {
  index();
  const std::string &Own = Caller.Task.Build.File;
  llvm::SetVector<const Member *> Found;
  for (const Word Name : outlineOf(Own).Words) {
    const auto Known = Definers.find(Name);
    if (Known == Definers.end())
      continue;
    const auto Declaring = llvm::to_vector(llvm::make_filter_range(
        ArrayRef(Caller.Files).drop_front(), [&](const std::string &File) {
          return outlineOf(File).mentions(Name);
        }));
    Members Same;
    for (const auto &[File, Scope] : Known->second) {
      const auto *Header =
          llvm::find_if(Declaring, [&](const std::string &Each) {
            return Scope == 0 || outlineOf(Each).mentions(Scope);
          });
      const bool IsShadowed = llvm::any_of(
          outlineOf(Own).Defined, [&](const Outline::Definition &Mine) {
            return Mine.Name == Name &&
                   (Mine.Scope == Scope || Mine.Scope == 0);
          });
      if (IsShadowed || (Header == Declaring.end() && Scope != 0 &&
                         !outlineOf(Own).mentions(Scope)))
        continue;
      for (const Member &Other : membersOf(*File))
        if (mayLink(Caller, Other, Header == Declaring.end() ? "" : *Header))
          Same.push_back(&Other);
    }
    keepNearest(Caller, Same);
    Found.insert_range(Same);
  }
  return Members(Found.getArrayRef());
}

Neighbours::Members Neighbours::likelySharers(const Member &User) {
  const std::string &Own = User.Task.Build.File;
  Members All;
  for (const std::string &File : User.Files) {
    SmallVector<Word> Used;
    llvm::copy_if(outlineOf(File).Pointers, std::back_inserter(Used),
                  [&](Word Name) { return outlineOf(Own).mentions(Name); });
    if (!Used.empty())
      llvm::append_range(All, users(User, File == Own ? "" : File, Used));
  }
  return All;
}

llvm::DenseSet<const Member *>
Neighbours::leadingTo(ArrayRef<const Member *> Starts,
                      llvm::function_ref<Members(const Member &)> Next,
                      llvm::function_ref<bool(const Member &)> IsGoal) {
  llvm::SetVector<const Member *> Met(Starts.begin(), Starts.end());
  llvm::SetVector<const Member *> Leading;
  llvm::DenseMap<const Member *, Members> Before;
  for (size_t Index = 0; Index < Met.size(); ++Index) {
    const Member *Each = Met[Index];
    if (IsGoal(*Each)) {
      Leading.insert(Each);
      continue;
    }
    for (const Member *Later : Next(*Each)) {
      Met.insert(Later);
      Before[Later].push_back(Each);
    }
  }
  for (size_t Index = 0; Index < Leading.size(); ++Index)
    Leading.insert_range(Before.lookup(Leading[Index]));
  return {Leading.begin(), Leading.end()};
}

} // namespace clang::cudatidy
