#include "checks/analysis/memory/facts/Facts.h"

namespace clang::cudatidy {

bool Access::overruns() const {
  // A later pass of a loop has a moving offset, and may never happen.
  if (!Bytes || !Pointer.Now.Size ||
      (Pointer.Now.Size->constant() && !Pointer.Number->constant()))
    return false;
  const Term Excess = *Pointer.Number + *Bytes - *Pointer.Now.Size;
  // An unknown in an index may be zero, but one in a length is there to count,
  // unless a branch says otherwise.
  return Excess.values().Low > 0 ||
         (Pointer.Number->constant() && Excess.exceeds(0) &&
          Path.valuesOf(Excess).High > 0);
}

bool mayPassEnd(const Term &Offset, const std::optional<Term> &Size,
                const PathCondition &Path) {
  if (!Size || Path.valuesOf(Offset - *Size).High < 0)
    return false;
  unsigned Newest = 0;
  for (const Term::Addend &Each : Size->addends())
    Newest = std::max(Newest, Each.Of->Newest);
  const std::optional<Term> Most = Path.upperBound(Offset, Newest);
  if (!Most)
    return false;
  const Term Excess = *Most - *Size;
  return Excess.constant() ? Excess.fixedPart() >= 0
                           : (Excess - Excess.fixedPart()).exceeds(0);
}

} // namespace clang::cudatidy
