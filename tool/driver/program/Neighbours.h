// The source files around those that a run checks, and which of them may be
// part of the same program as a given one.

#pragma once

#include "checks/core/linking/Exchange.h"
#include "tool/driver/command/Job.h"
#include "tool/driver/program/Outline.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include <unordered_map>

namespace clang::cudatidy {

class Neighbours {
public:
  /// A way in which a file is built, and the user's files that this reads.
  struct Member {
    Job Task;
    std::vector<std::string> Files;
    bool UsesCuda = false;
  };
  using Members = SmallVector<const Member *, 2>;

  /// Each is called only when its result is needed, and then once.
  Neighbours(std::function<std::vector<std::string>()> ListSources,
             std::function<std::vector<Member>(const std::string &)> Plan)
      : ListSources(std::move(ListSources)), Plan(std::move(Plan)) {}

  /// Null if the file can no longer be planned.
  const Member *find(StringRef Unit);
  /// Those whose summaries decide an answer.
  Members candidatesFor(const Member &Asker, const Question &Asked);
  /// Those whose functions it seems to call, before it has been parsed.
  Members likelyCallees(const Member &Caller);
  /// Those that seem to use a pointer member or global that it uses.
  Members likelySharers(const Member &User);
  /// Of the units that Next leads to from Starts, those from which it leads on
  /// to a goal. A goal leads to itself.
  static llvm::DenseSet<const Member *>
  leadingTo(ArrayRef<const Member *> Starts,
            llvm::function_ref<Members(const Member &)> Next,
            llvm::function_ref<bool(const Member &)> IsGoal);
  /// Does now what each worker would otherwise do for itself.
  void prepare();

private:
  struct Definer {
    const std::string *File;
    Word Scope;
  };

  const Outline &outlineOf(const std::string &File);
  ArrayRef<Member> membersOf(const std::string &File);
  void index();
  StringRef programFolderOf(const Member &Part) const;
  bool isInProgram(const Member &Part);
  bool mayLink(const Member &Asker, const Member &Other, StringRef Header);
  void keepNearest(const Member &Asker, Members &All);
  Members users(const Member &Asker, StringRef Header, ArrayRef<Word> Names);

  std::function<std::vector<std::string>()> ListSources;
  std::function<std::vector<Member>(const std::string &)> Plan;
  std::map<std::string, Outline> Outlines;
  std::map<std::string, std::vector<Member>> Planned;
  std::optional<std::vector<std::string>> Sources;
  std::unordered_map<Word, SmallVector<Definer, 1>> Definers;
  /// The folders and the build targets that have a `main`.
  llvm::StringSet<> ProgramFolders;
  llvm::StringSet<> ProgramTargets;
  std::optional<llvm::StringMap<Members>> Includers;
};

} // namespace clang::cudatidy
