#include "checks/cuda/values/IndexBound.h"

namespace clang::cudatidy {

static const Expr *indexOf(const Expr *Element) {
  Element = asWritten(Element);
  if (const auto *Member = dyn_cast<MemberExpr>(Element))
    return indexOf(Member->getBase());
  return subscriptOf(Element).Index;
}

const Expr *boundOfIndex(const Expr *Element, const Unit &TU) {
  const Expr *Index = Element ? indexOf(Element) : nullptr;
  const ValueDecl *Variable = Index ? variableOf(withoutCasts(Index)) : nullptr;
  if (!Variable)
    return nullptr;
  const Expr *Bound = nullptr;
  for (const Expr *Use : TU.Code.references(Variable)) {
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Use));
    if (!Test || !Test->isRelationalOp())
      continue;
    if (Bound || asWritten(Test->getLHS()) != Use ||
        (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_GE))
      return nullptr;
    Bound = asWritten(Test->getRHS());
  }
  return Bound;
}

const Expr *boundAtLaunch(const Expr *Element, const Expr *Site,
                          const Unit &TU) {
  const Expr *Bound = boundOfIndex(Element, TU);
  const std::optional<Launch> Start = launchOf(Site, TU);
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(Bound ? variableOf(Bound) : nullptr);
  if (!Start || !Parameter ||
      Parameter->getDeclContext() != Start->Callee->getDefinition())
    return nullptr;
  const Expr *Argument =
      Start->argument(static_cast<int>(Parameter->getFunctionScopeIndex()));
  return Argument ? asWritten(Argument) : nullptr;
}

} // namespace clang::cudatidy
