// Checks many files by the cheapest route that is right for each: from the
// cache, on top of a shared header, or alone.

#pragma once

#include "tool/driver/Analysis.h"
#include "tool/driver/HeaderPool.h"

namespace clang::cudatidy {

class Linter {
public:
  Linter(Cache &Store, Workers Crew)
      : Store(Store), Crew(Crew), Headers(Store, this->Crew) {}

  /// One result for each job, in the same order.
  std::vector<FileResult> check(ArrayRef<const Job *> Jobs, Depth Parsed,
                                const Overlay &Texts = {});

private:
  Cache &Store;
  Workers Crew;
  HeaderPool Headers;
};

} // namespace clang::cudatidy
