// Holds the latest result of each unit, and answers one unit's questions from
// the exports of the others.
//
// A result records the answers that it got. It stands while they are the same,
// so the outcome does not depend on the order of the work, or on the cache.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/driver/program/Neighbours.h"

namespace clang::cudatidy {

struct Linked {
  const Neighbours::Member *Part = nullptr;
  /// The run's own job for the unit, if it has one.
  const Job *Task = nullptr;
  std::optional<FileResult> Result;
  /// Whether another unit wants the summaries of its functions.
  bool IsCalled = false;
  /// Callees tend to have lower ones.
  size_t Rank = 0;
  /// How often it has been parsed since the files last changed.
  unsigned Parses = 0;
  /// Stands for the unsaved texts that its result was made from.
  std::string Texts;
};

class Linker {
public:
  /// What a question comes to, as things stand.
  struct Reply {
    /// The units that have a say.
    SmallVector<Linked *, 2> Candidates;
    /// Zero if there is no answer.
    uint64_t Digest = 0;
    /// Null for a holder that no other unit sets.
    Linked *From = nullptr;
    const Exported *Given = nullptr;
  };

  explicit Linker(Neighbours &Around) : Around(Around) {}

  Linked &unitOf(const Neighbours::Member &Part);
  auto units() { return llvm::make_second_range(Units); }
  void accept(Linked &Unit, FileResult Result);
  void forget(Linked &Unit);

  Reply reply(Linked &Asker, const Question &Asked);
  /// The same for a worker, which adds it to its result's record.
  std::optional<Answer> answer(Linked &Asker, const Question &Asked,
                               std::vector<AskedQuestion> &Record);
  const Exported *exportOf(const Linked &Unit, StringRef Key) const;

private:
  void chooseFunction(const Question &Asked, Reply &Made) const;
  void chooseHolder(const Question &Asked, Reply &Made) const;
  bool isRecursive(Linked &Unit, const Exported &Function);
  unsigned findCycles(Linked &Unit, const Exported &Function);
  Reply choose(Linked &Asker, const Question &Asked);

  Neighbours &Around;
  std::map<std::string, Linked, std::less<>> Units;
  bool HasExports = false;

  /// For Tarjan's search for cycles among the functions.
  struct Visit {
    unsigned Order;
    bool IsOpen = true;
    bool IsRecursive = false;
  };
  llvm::DenseMap<const Exported *, Visit> Visits;
  std::vector<const Exported *> Open;
};

} // namespace clang::cudatidy
