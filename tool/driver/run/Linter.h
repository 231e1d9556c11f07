// Checks many files by the cheapest route that is right for each: from the
// cache, on top of a shared header, or alone. It also summarises the files that
// they rest on.

#pragma once

#include "tool/driver/cache/HeaderPool.h"
#include "tool/driver/cache/ProjectHeaderPool.h"
#include "tool/driver/parse/Analysis.h"
#include "tool/driver/run/Linker.h"

namespace clang::cudatidy {

class Linter {
public:
  /// Has the last word on each result, and sees the texts that gave it.
  using Reviewer =
      std::function<void(FileResult &, const Job &, const Overlay &)>;

  Linter(Cache &Store, Workers Crew, Neighbours &Around, Reviewer Review)
      : Store(Store), Crew(Crew), Headers(Store, this->Crew, Scan),
        OwnHeaders(Store, this->Crew, Scan), Around(Around), Link(Around),
        Review(std::move(Review)) {}

  /// One result for each job, in the same order.
  std::vector<FileResult> check(ArrayRef<const Job *> Jobs, Depth Parsed,
                                const Overlay &Texts = {});

  /// The user's files in the other units that a job's last result rests on.
  std::vector<std::string> filesBehind(const Job &Task);
  /// The units that the last check needed only for their summaries.
  std::vector<std::pair<std::string, Route>> Summarised;

private:
  void settle(ArrayRef<Linked *> Wanted, Depth Parsed, const Overlay &Texts);
  /// Returns whether the cache has a result whose files have not changed.
  bool recall(Linked &Unit, Depth Parsed, const Overlay &Texts);
  void recallCallees(ArrayRef<Linked *> Pending, Depth Parsed,
                     const Overlay &Texts);
  void parse(std::vector<Linked *> Pending, Depth Parsed, const Overlay &Texts);
  std::string work(Linked &Unit, const Sharing &Share, Depth Parsed,
                   const Overlay &Texts);
  void keep(Linked &Unit, FileResult Result, Depth Parsed,
            const Overlay &Texts);
  bool usesCache(const Job &Task, const Overlay &Texts) const;

  Cache &Store;
  Workers Crew;
  IncludeScan Scan;
  HeaderPool Headers;
  ProjectHeaderPool OwnHeaders;
  Neighbours &Around;
  Linker Link;
  Reviewer Review;
};

/// Stands for those of the texts that replace some files.
std::string keyOfTexts(ArrayRef<std::string> Files, const Overlay &Texts);

} // namespace clang::cudatidy
