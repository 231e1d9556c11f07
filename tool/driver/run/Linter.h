// Checks many files by the cheapest route that is right for each: from the
// cache, on top of a shared header, or alone.

#pragma once

#include "tool/driver/cache/HeaderPool.h"
#include "tool/driver/parse/Analysis.h"
#include "tool/driver/project/Project.h"

namespace clang::cudatidy {

class Linter {
public:
  /// Has the last word on each result, and sees the texts that gave it.
  using Reviewer =
      std::function<void(FileResult &, const Job &, const Overlay &)>;

  Linter(Cache &Store, Workers Crew, Reviewer Review = nullptr)
      : Store(Store), Crew(Crew), Headers(Store, this->Crew),
        Review(std::move(Review)) {}

  /// One result for each job, in the same order.
  std::vector<FileResult> check(ArrayRef<const Job *> Jobs, Depth Parsed,
                                const Overlay &Texts = {});

private:
  Cache &Store;
  Workers Crew;
  HeaderPool Headers;
  Reviewer Review;
};

} // namespace clang::cudatidy
