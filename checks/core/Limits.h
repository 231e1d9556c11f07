// The places where the analysis gave up to stay fast, so that a run can say
// what it did not see.

#pragma once

#include "checks/core/Unit.h"
#include <set>

namespace clang::cudatidy {

enum class Limit : uint8_t {
  CallDepth,
  Steps,
  Nesting,
  LoopPasses,
  Exits,
  WorkInFlight,
  Instances,
  KernelSteps,
  KernelLaunches,
};

class Limits {
public:
  explicit Limits(Unit &TU) : TU(TU) {}

  /// Keeps the first place for each limit in each function.
  void note(Limit Reached, const Decl *Function, SourceLocation Loc);

  std::vector<LimitReached> All;

private:
  Unit &TU;
  std::set<std::pair<Limit, SourceLocation>> Noted;
};

} // namespace clang::cudatidy
