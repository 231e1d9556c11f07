#include "checks/analysis/kernel/SharedUses.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

std::optional<SharedUses::Conflict>
SharedUses::between(const VarDecl *Variable, const Touch &Earlier,
                    const Touch &Later) const {
  if (Earlier.How == Later.How ||
      llvm::any_of(Untaken, [&](const Period &Each) {
        return Each.first <= Earlier.Time && Earlier.Time < Each.second;
      }))
    return std::nullopt;
  // Code that uses volatile relies on a warp moving in step.
  const bool WarpsAgree = Earlier.Time < WarpsSynced ||
                          Earlier.Node->getType().isVolatileQualified() ||
                          Later.Node->getType().isVolatileQualified();
  const unsigned Group = WarpsAgree ? WarpSize : 1;
  for (const unsigned First : {Earlier.Lowest, Earlier.Highest})
    for (const unsigned Second : {Later.Lowest, Later.Highest})
      if (First / Group != Second / Group)
        return Conflict{{Variable,
                         {Earlier.Node, First, Earlier.How != Kind::Read},
                         {Later.Node, Second, Later.How != Kind::Read}},
                        Earlier.Time};
  return std::nullopt;
}

std::optional<SharedUses::Conflict> SharedUses::add(const Expr *Node, Kind How,
                                                    const Team &By,
                                                    const LaneValues &Address,
                                                    unsigned Time) {
  if (Address.IsData && How == Kind::Write)
    How = Kind::Update;
  llvm::SmallMapVector<int64_t, Touch, 4> Touched;
  for (const unsigned Thread : By.members())
    if (Address[Thread] >= 0 && llvm::isInt<32>(Address[Thread]))
      Touched.insert({Address[Thread], {Node, How, Time, Thread, Thread}})
          .first->second.Highest = Thread;

  std::optional<Conflict> Found;
  for (const auto &[Offset, Now] : Touched) {
    SmallVector<Touch, 2> &Cell = Cells[{Address.Target, Offset}];
    // Threads that all write one place mean to write the same, or an unknown
    // condition picks one of them.
    if (How == Kind::Write && Now.Lowest != Now.Highest)
      continue;
    for (const Touch &Earlier : Cell)
      if (!Found)
        Found = between(Address.Target, Earlier, Now);
    llvm::erase_if(Cell, [&](const Touch &Earlier) {
      return Earlier.How == How && Earlier.Lowest == Now.Lowest &&
             Earlier.Highest == Now.Highest;
    });
    Cell.push_back(Now);
  }
  return Found;
}

} // namespace clang::cudatidy
