// The headers that a file is offered, under guard, for one parse.

#pragma once

#include "tool/driver/cache/SharingGuard.h"

namespace clang::cudatidy {

class GuardedHeader : public Preloaded {
public:
  explicit GuardedHeader(const Sharing &Offer) : Offer(Offer) {}

  void supply(Compiler &Clang) const override;
  void watch(Preprocessor &PP) override;
  bool finish(CompilerInstance &Instance, Intake &Read) override;
  SharingGuard &guard() { return *Guard; }

private:
  const Sharing &Offer;
  SharingGuard *Guard = nullptr;
};

} // namespace clang::cudatidy
