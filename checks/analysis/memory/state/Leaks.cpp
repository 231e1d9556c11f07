#include "checks/analysis/memory/state/Leaks.h"

namespace clang::cudatidy {

void Leaks::check(const Value &Dropped, const Stmt *At,
                  const FunctionDecl *Function, const ValueDecl *Holder) {
  const Block *Target = Dropped.Target;
  if (!Target || Target->HasEscaped || !AreReported || !Heap.Now.IsReachable)
    return;
  const bool IsHandle = Target->Is == Memory::Kind::Stream && Target->Origin;
  const bool IsCudas =
      Target->Is == Memory::Kind::Allocation && Target->Where != Space::Host;
  if ((!IsHandle && !IsCudas) ||
      Heap.conditionOf(Target).State != Condition::Life::Alive ||
      Heap.isPointedTo(Target))
    return;
  // An allocation of no bytes gives a null pointer.
  if (const std::optional<Term> Size = Heap.conditionOf(Target).Size;
      IsCudas && Size && Heap.Now.Path.valuesOf(*Size).High == 0)
    return;
  (IsHandle ? Facts.LostHandles : Facts.Losses)
      .push_back(
          {Target, At, Function, Holder, Dropped.Number == Term(), IsAtExit});
}

} // namespace clang::cudatidy
