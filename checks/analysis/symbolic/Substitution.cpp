#include "checks/analysis/symbolic/Substitution.h"

namespace clang::cudatidy {

std::optional<Term> Substitution::find(const Atom *Unknown) const {
  const auto Found = Known.find(Unknown);
  return Found == Known.end() ? std::nullopt : std::optional(Found->second);
}

Term Substitution::of(const Atom *Which) {
  if (const std::optional<Term> Met = find(Which))
    return *Met;
  if (!Which->Of)
    return Known[Which] = Into.within(Which->Values);
  const Term Left = of(Which->Of->Left);
  const Term Right = of(Which->Of->Right);
  // Atoms::apply leaves negative constants alone, as they may be unsigned.
  const bool IsDecided =
      Which->Of->Is == BO_LT && Left.constant() && Right == Term();
  return Known[Which] = IsDecided ? Term(Left.fixedPart() < 0)
                                  : Into.apply(Which->Of->Is, Left, Right);
}

Term Substitution::of(const Term &Number) {
  Term Sum = Number.fixedPart();
  for (const auto &[Of, Multiple] : Number.addends())
    Sum = Sum + of(Of) * Multiple;
  return Sum;
}

} // namespace clang::cudatidy
