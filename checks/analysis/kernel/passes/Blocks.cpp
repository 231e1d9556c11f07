// Chooses the few blocks of a grid that are worth running.

#include "checks/analysis/kernel/passes/Passes.h"

namespace clang::cudatidy::kernel {

/// A block other than the first that updates a place that the first does, where
/// the offset folds the grid onto fewer places.
static std::optional<Triple> collidingBlock(const Model &Kernel,
                                            const Scenario &Setting) {
  const Term Block = Kernel.coordinate(Coordinate::Of::Block, 0);
  for (const Access &Use : Kernel.Accesses) {
    if (Use.How != Access::Use::Update || Setting.Grid[0] <= 2 ||
        !Kernel.isPure(Use.Offset) || Use.Offset.addends().size() != 1)
      continue;
    const Operation *Fold = Use.Offset.addends()[0].Of->Of;
    Assignment Fixed = Setting.forFirstThread(Kernel, {});
    const std::optional<int64_t> First = evaluate(Use.Offset, Fixed);
    if (!Fold || Fold->Is != BO_Rem || !First ||
        !Kernel.restsOn(Use.Offset, Coordinate::Of::Block, 0))
      continue;
    const Term Thread = Kernel.coordinate(Coordinate::Of::Thread, 0);
    Fixed.erase(Block.soleAtom());
    Fixed.erase(Thread.soleAtom());
    using Says = Constraint::Says;
    if (const auto Found =
            solve({{Use.Offset - *First, Says::Zero},
                   {Block - 1, Says::NotNegative},
                   {Term(*Setting.Grid[0] - 1) - Block, Says::NotNegative},
                   {Term(Setting.Block[0] - 1) - Thread, Says::NotNegative}},
                  Fixed))
      return Triple{Found->lookup(Block.soleAtom())};
  }
  return std::nullopt;
}

/// The block where the first guard runs out, in a grid that is larger.
static std::optional<Triple> edgeBlock(const Model &Kernel,
                                       const Scenario &Setting) {
  for (const Guard &Each : Kernel.Guards) {
    const std::optional<Bound> Limit = boundOf(Each.Condition, Each.Holds);
    if (!Limit || !Kernel.isPure(Each.Condition))
      continue;
    const auto First =
        evaluate(Limit->gap(), Setting.forFirstThread(Kernel, {}));
    const auto Second =
        evaluate(Limit->gap(), Setting.forFirstThread(Kernel, {1}));
    if (!First || !Second || *First >= 0 || *Second <= *First)
      continue;
    const int64_t Index = -(*First + 1) / (*Second - *First);
    return Setting.Grid[0] > Index ? std::optional(Triple{Index})
                                   : std::nullopt;
  }
  return std::nullopt;
}

/// Whether the kernel chooses a path by an argument that sizes an axis too. It
/// may take that path only when the axis has one block.
static bool choosesBySize(const Model &Kernel, const Binding &Bound,
                          unsigned Axis) {
  return llvm::any_of(Kernel.Guards, [&](const Guard &Each) {
    const SmallVector<const Atom *> Tested = Each.Condition.unknowns();
    return Tested.size() == 1 &&
           Kernel.meaningOf(Tested[0]).Is == Meaning::Kind::Input &&
           Bound.Inputs[Kernel.meaningOf(Tested[0]).Index] == Bound.Grid[Axis];
  });
}

SmallVector<Triple> blocksToRun(const Model &Kernel, const Scenario &Setting) {
  const bool Updates = llvm::any_of(Kernel.Accesses, [&](const Access &Each) {
    return (Each.How == Access::Use::Update &&
            Kernel.Buffers[Each.Buffer].Is == Buffer::Kind::Global) ||
           (Setting.Bound->Start && isStoreOfAllBlocks(Kernel, Each));
  });
  SmallVector<Triple> Blocks{{}};
  auto Add = [&](const Triple &Index) {
    if (!llvm::is_contained(Blocks, Index))
      Blocks.push_back(Index);
  };
  Triple Last{};
  for (const unsigned Axis : llvm::seq(3U)) {
    const bool IsRead = Kernel.reads(Coordinate::Of::Block, Axis);
    if (IsRead && Setting.Grid[Axis])
      Last[Axis] = *Setting.Grid[Axis] - 1;
    // Nothing else can meet what another block does.
    if (Triple Next{};
        Updates &&
        (Setting.Grid[Axis]
             ? Setting.Grid[Axis] > 1
             : IsRead && !choosesBySize(Kernel, *Setting.Bound, Axis))) {
      Next[Axis] = 1;
      Add(Next);
    }
  }
  Add(Last);
  if (const std::optional<Triple> Edge = edgeBlock(Kernel, Setting))
    Add(*Edge);
  if (const std::optional<Triple> Other = collidingBlock(Kernel, Setting))
    Add(*Other);
  return Blocks;
}

} // namespace clang::cudatidy::kernel
