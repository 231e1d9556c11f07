#include "checks/core/Limits.h"

namespace clang::cudatidy {

void Limits::note(Limit Reached, const Decl *Function, SourceLocation Loc) {
  static constexpr StringRef Names[] = {
      "call-depth",     "steps",     "nesting",      "loop-passes",    "exits",
      "work-in-flight", "instances", "kernel-steps", "kernel-launches"};
  if (Loc.isValid() && Noted.emplace(Reached, Function->getLocation()).second)
    All.push_back({Names[llvm::to_underlying(Reached)].str(), TU.locate(Loc)});
}

} // namespace clang::cudatidy
