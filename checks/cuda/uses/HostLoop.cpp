#include "checks/cuda/uses/HostLoop.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/calls/Status.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

static bool isPlainlyAssigned(const Expr *Use, Unit &TU) {
  const RawToken *Token = TU.Raw.at(Use->getEndLoc());
  return Token && Token[1].is("=");
}

HostLoop::HostLoop(const Stmt *Node, Unit &TU)
    : Node(Node), Inside(llvm::from_range, nodesIn(Node)) {
  const auto *For = dyn_cast<ForStmt>(Node);
  if (const auto *Test =
          dyn_cast_or_null<BinaryOperator>(For ? For->getCond() : nullptr);
      Test && Test->getOpcode() == BO_LT)
    Bound = constantOf(Test->getRHS(), TU);
  for (const Stmt *Each : Inside) {
    if (const auto *Group = dyn_cast<DeclStmt>(Each))
      Declared.insert_range(Group->decls());
    if (const auto *Use = dyn_cast<DeclRefExpr>(Each);
        Use && isWrittenTo(Use, TU) && !isPlainlyAssigned(Use, TU))
      Stepped.insert(Use->getDecl());
    const std::optional<Call> Site = callOf(Each);
    if (!Site)
      continue;
    const auto Algorithm = algorithmCallOf(*Site);
    UsesDevice |= isKernel(Site->Callee) || returnsStatus(*Site) ||
                  (Algorithm && Algorithm->side() != Side::Host);
    CallsUser |= TU.isUsers(Site->Callee->getLocation());
    const ValueDecl *Named = Site->Object ? variableOf(Site->Object) : nullptr;
    WritesThroughAlias |= !proxiedElement(Site->Node->getType()).isNull() &&
                          isWrittenTo(Site->Node, TU) &&
                          (!Named || Named->getType()->isReferenceType() ||
                           !containerOf(Named->getType()));
  }
}

bool HostLoop::drives(const Expr *Value, int Depth) const {
  return llvm::any_of(nodesIn(Value), [&](const Stmt *Each) {
    const auto *Use = dyn_cast<DeclRefExpr>(Each);
    const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    return Variable && (Stepped.contains(Variable) ||
                        (Depth < 2 && Declared.contains(Variable) &&
                         drives(Variable->getInit(), Depth + 1)));
  });
}

} // namespace clang::cudatidy
