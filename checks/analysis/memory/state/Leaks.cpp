#include "checks/analysis/memory/state/Leaks.h"

namespace clang::cudatidy {

void Leaks::check(const Value &Dropped, const Stmt *At,
                  const FunctionDecl *Function, const ValueDecl *Holder) {
  const Block *Target = Dropped.Target;
  if (!Target || Target->Is != Memory::Kind::Allocation ||
      Target->Where == Space::Host || Target->HasEscaped || !AreReported ||
      !Heap.Now.IsReachable ||
      Heap.conditionOf(Target).State != Condition::Life::Alive ||
      Heap.isPointedTo(Target))
    return;
  Found.push_back(
      {Target, At, Function, Holder, Dropped.Number == Term(), IsAtExit});
}

} // namespace clang::cudatidy
