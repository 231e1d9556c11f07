// What the functions of cooperative groups stand for.

#include "checks/analysis/kernel/lowering/Builder.h"

namespace clang::cudatidy::kernel {

using Of = Coordinate::Of;

static bool isInGroups(const Decl *Declared) {
  for (const DeclContext *Outer = Declared->getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Outer);
        Space && nameOf(Space) == "cooperative_groups")
      return true;
  return false;
}

/// The threads in a block, or the blocks in the grid.
static Term countOf(Builder &Build, Of Size) {
  Term Count = 1;
  for (const unsigned Axis : llvm::seq(3U))
    Count =
        Build.Kernel.Terms.product(Count, Build.Kernel.coordinate(Size, Axis));
  Build.coordinate(Size, 0);
  return Count;
}

/// A rank says nothing of how many axes the author has in mind.
static Term rankOf(Builder &Build, Of Index, Of Size) {
  Term Rank;
  for (const unsigned Axis : {2, 1, 0})
    Rank =
        Build.Kernel.Terms.product(Rank, Build.Kernel.coordinate(Size, Axis)) +
        Build.Kernel.coordinate(Index, Axis);
  Build.coordinate(Index, 0);
  return Rank;
}

static std::optional<int64_t> tileSizeOf(const CXXRecordDecl *Class) {
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (nameOf(Tile) != "thread_block_tile")
    return std::nullopt;
  return Tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

static std::optional<Term> numberOfGroup(Builder &Build, StringRef Name,
                                         const CXXRecordDecl *Class) {
  Atoms &Terms = Build.Kernel.Terms;
  const std::optional<int64_t> Tile = tileSizeOf(Class);
  const bool IsGrid = nameOf(Class) == "grid_group";
  if (!Tile && !IsGrid && nameOf(Class) != "thread_block")
    return std::nullopt;
  auto Threads = [&] { return countOf(Build, Of::BlockSize); };
  auto Blocks = [&] { return countOf(Build, Of::GridSize); };
  auto Thread = [&] { return rankOf(Build, Of::Thread, Of::BlockSize); };
  auto Block = [&] { return rankOf(Build, Of::Block, Of::GridSize); };
  if (Name == "thread_rank")
    return Tile     ? Terms.apply(BO_Rem, Thread(), *Tile)
           : IsGrid ? Terms.product(Block(), Threads()) + Thread()
                    : Thread();
  if (Name == "size" || Name == "num_threads")
    return Tile     ? *Tile
           : IsGrid ? Terms.product(Blocks(), Threads())
                    : Threads();
  if (IsGrid && (Name == "block_rank" || Name == "num_blocks"))
    return Name == "block_rank" ? Block() : Blocks();
  // The second argument of a tile is the group that it was cut from.
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Tile ||
      nameOf(Made->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()) !=
          "thread_block")
    return std::nullopt;
  if (Name == "meta_group_rank")
    return Terms.apply(BO_Div, Thread(), *Tile);
  if (Name == "meta_group_size")
    return Terms.apply(BO_Div, Threads() + *Tile - 1, *Tile);
  return std::nullopt;
}

static void synchronise(Builder &Build, const CXXRecordDecl *Class,
                        const Expr *Node) {
  const StringRef Group = nameOf(Class);
  const bool IsInWarp = Group == "coalesced_group" ||
                        tileSizeOf(Class).value_or(LargestBlock) <= WarpSize;
  Build.Kernel.HasProtocol |= Group == "grid_group" || Group == "cluster_group";
  // A wait for the grid or the cluster is one for the block, and more.
  if (Group == "grid_group" || Group == "cluster_group")
    Build.wait(Wait::Kind::Barrier, Node);
  Build.wait(Group == "thread_block" ? Wait::Kind::Barrier
             : IsInWarp              ? Wait::Kind::WarpSync
                                     : Wait::Kind::Unseen,
             Node);
}

std::optional<Value> lowerGroupCall(Builder &Build, const Call &Site,
                                    const Value &Result) {
  if (!isInGroups(Site.Callee))
    return std::nullopt;
  const StringRef Name = nameOf(Site.Callee);
  if (isa<CXXConstructorDecl, CXXConversionDecl>(Site.Callee) ||
      llvm::is_contained({"this_thread_block", "this_grid", "tiled_partition"},
                         Name))
    return Result;
  const Expr *Group = Site.Object ? Site.Object : Site.argument(0);
  const CXXRecordDecl *Class =
      Group ? Group->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
            : nullptr;
  if (!Class)
    return std::nullopt;
  if (Name == "sync") {
    synchronise(Build, Class, Site.Node);
    return Value();
  }
  if (const std::optional<Term> Number = numberOfGroup(Build, Name, Class))
    return *Number;
  const std::optional<Of> Triple =
      llvm::StringSwitch<std::optional<Of>>(Name)
          .Case("thread_index", Of::Thread)
          .Case("group_index", Of::Block)
          .Cases({"group_dim", "dim_threads"}, Of::BlockSize)
          .Default(std::nullopt);
  if (Triple && nameOf(Class) == "thread_block") {
    for (const unsigned Axis : llvm::seq(3U))
      Build.store(Result.plus(Axis * sizeof(uint32_t)),
                  Build.TU.AST.UnsignedIntTy,
                  Build.Kernel.coordinate(*Triple, Axis), nullptr);
    return Result;
  }
  // What a tile does with numbers is done with shuffles.
  if (tileSizeOf(Class).value_or(LargestBlock) > WarpSize ||
      !Site.Node->getType()->isArithmeticType())
    return std::nullopt;
  for (const Expr *Each : Site.Arguments)
    valueOf(Build, Each);
  Build.wait(Wait::Kind::WarpCall, Site.Node);
  return Build.unclear();
}

} // namespace clang::cudatidy::kernel
