// Puts the launch that shows a fault into words, and into data.

#include "checks/analysis/kernel/Kernels.h"

namespace clang::cudatidy {

std::string KernelFault::buffer() const {
  return "'" + Code->Kernel.Buffers[Buffer.value_or(0)].Name + "'";
}

std::string KernelFault::circumstances() const {
  constexpr size_t MostShown = 3;
  if (!Setting)
    return {};
  const SmallVector<const Atom *> Sources = Code->Kernel.sourcesOf(RestsOn);
  SmallVector<std::string> Shown;
  for (const auto &[Each, Given] :
       llvm::zip(Code->Kernel.Inputs, Setting->Bound->Inputs))
    if (const std::optional<int64_t> Number = Setting->valueOf(Given);
        Number && Each.IsInteger && Shown.size() < MostShown &&
        llvm::is_contained(Sources, Each.Is))
      Shown.push_back(formatv("{0} = {1}", Each.Name, *Number));
  return Shown.empty() ? "" : "with " + llvm::join(Shown, ", ") + ", ";
}

static std::string spellIndex(const kernel::Triple &Index, size_t Axes) {
  if (Axes == 1)
    return std::to_string(Index[0]);
  return formatv("({0})",
                 llvm::make_range(Index.begin(), Index.begin() + Axes));
}

std::string KernelFault::actor(unsigned Which) const {
  const auto &[Block, Thread, Writes] = Actors[Which];
  const kernel::Triple &Sizes = Setting->Block;
  const size_t ThreadAxes = Sizes[2] > 1 ? 3 : Sizes[1] > 1 ? 2 : 1;
  const size_t BlockAxes = Block[2] > 0 ? 3 : Block[1] > 0 ? 2 : 1;
  if (ThreadAxes == 1 && BlockAxes == 1)
    return formatv("thread {0}", (Block[0] * Sizes[0]) + Thread[0]);
  return "thread " + spellIndex(Thread, ThreadAxes) +
         (Block == kernel::Triple()
              ? ""
              : " of block " + spellIndex(Block, BlockAxes));
}

std::vector<Note> KernelFault::trail(Unit &TU) const {
  std::vector<Note> Notes;
  for (kernel::Place Call = Code->Origins[At].Caller; Call != 0;
       Call = Code->Origins[Call].Caller)
    Notes.push_back(
        {TU.locate(statement(Call)->getBeginLoc()), "this call leads there"});
  if (launch())
    Notes.push_back({TU.locate(launch()->Node->getBeginLoc()),
                     quote(Code->Function) + " is launched here"});
  if (launch() && launch()->isElsewhere())
    for (const Activation *Each = launch()->Context; Each; Each = Each->Caller)
      Notes.push_back({TU.locate(Each->Site->getBeginLoc()),
                       quote(Each->Callee) + " is called here"});
  return Notes;
}

std::optional<Witness> KernelFault::witness() const {
  if (!Setting)
    return std::nullopt;
  const kernel::Model &Kernel = Code->Kernel;
  const kernel::Binding &Bound = *Setting->Bound;
  Witness Made{Kernel.Name, {}, {Setting->Block.begin(), Setting->Block.end()}};
  for (const auto &[Axis, Blocks] : llvm::enumerate(Setting->Grid)) {
    int64_t Least = 1;
    for (const Actor &Each : Actors)
      Least = std::max(Least, Each.Block[Axis] + 1);
    Made.Grid.push_back(Blocks.value_or(Least));
  }
  if (Bound.SharedBytes)
    Made.SharedBytes = Setting->valueOf(*Bound.SharedBytes);
  for (const auto &[Each, Given] : llvm::zip(Kernel.Inputs, Bound.Inputs))
    if (const std::optional<int64_t> Number = Setting->valueOf(Given))
      Made.Arguments.push_back({Each.Name, *Number});
  for (const auto &[Each, Room] : llvm::zip(Kernel.Buffers, Bound.Rooms))
    if (const auto Bytes =
            Room && Each.Pointer ? Setting->valueOf(Room->After) : std::nullopt)
      Made.Buffers.push_back({Each.Name, *Bytes});
  for (const auto &[Block, Thread, Writes] : Actors)
    Made.Threads.push_back(
        {{Block.begin(), Block.end()}, {Thread.begin(), Thread.end()}});
  return Made;
}

} // namespace clang::cudatidy
