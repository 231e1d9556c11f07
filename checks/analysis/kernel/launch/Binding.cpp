#include "checks/analysis/kernel/launch/Binding.h"
#include "checks/analysis/memory/facts/Layout.h"
#include <set>

namespace clang::cudatidy::kernel {

static const Reading *readingAt(const LaunchUse *Start,
                                const std::optional<Slot> &Given) {
  if (!Start || !Given ||
      Start->Arguments.size() != Start->Site.Callee->getNumParams())
    return nullptr;
  const QualType Type =
      Start->Site.Callee->getParamDecl(Given->Argument)->getType();
  if (isScalar(Type))
    return &Start->Arguments[Given->Argument];
  for (const auto &[Argument, Offset, Held] : Start->Members)
    if (Argument == Given->Argument && Offset == Given->Offset)
      return &Held;
  return nullptr;
}

static std::optional<Binding::Room> roomOf(const Buffer &Memory,
                                           const LaunchUse *Start) {
  if (Memory.Bytes)
    return Binding::Room{0, *Memory.Bytes};
  if (Memory.Is == Buffer::Kind::Dynamic && Start && Start->SharedBytes)
    return Binding::Room{0, *Start->SharedBytes};
  const Reading *Given = readingAt(Start, Memory.Pointer);
  if (!Given || !Given->Target || !Given->Number || !Given->Now.Size ||
      Given->Now.hasEnded() || Given->Now.ReservedBy || Start->IsGuarded ||
      Given->Now.Size == Term())
    return std::nullopt;
  return Binding::Room{*Given->Number, *Given->Now.Size - *Given->Number};
}

Binding bind(const Model &Kernel, const LaunchUse *Start, Atoms &Spare) {
  Binding Made{Start};
  auto Sized = [&](const Term &Number) {
    for (const Atom *Each : Number.unknowns())
      if (!llvm::is_contained(Made.Unknowns, Each))
        Made.Unknowns.push_back(Each);
    return Number;
  };
  for (const unsigned Axis : llvm::seq(3U)) {
    Made.Grid[Axis] = Sized(Start && Start->Grid[Axis] ? *Start->Grid[Axis]
                                                       : Spare.count());
    Made.Block[Axis] = Sized(Start && Start->Block[Axis] ? *Start->Block[Axis]
                                                         : Spare.count());
  }
  for (const Input &Each : Kernel.Inputs) {
    const Reading *Given = readingAt(Start, Each.Given);
    const Term Number = Given && !Given->Target && Given->Number
                            ? *Given->Number
                            : Spare.within(Each.Is->Values);
    Made.Inputs.push_back(Each.IsSize ? Sized(Number) : Number);
  }
  for (const Buffer &Each : Kernel.Buffers)
    if (const auto &Room = Made.Rooms.emplace_back(roomOf(Each, Start))) {
      Sized(Room->Before);
      Sized(Room->After);
    }
  if (Start)
    for (const PathCondition::Fact *Each : Start->Path.facts())
      if (llvm::all_of(Each->About.unknowns(), [&](const Atom *Unknown) {
            return llvm::is_contained(Made.Unknowns, Unknown);
          }))
        Made.Facts.push_back({Each->About, Each->That});
  return Made;
}

/// Whether Outer is a visit to the same launch, by the same calls and more.
static bool extends(const LaunchUse &Outer, const LaunchUse &Inner) {
  const Activation *Mine = Outer.Context;
  for (const Activation *Theirs = Inner.Context; Theirs;
       Theirs = Theirs->Caller, Mine = Mine->Caller)
    if (!Mine || Mine->Site != Theirs->Site)
      return false;
  return Mine && Outer.Node == Inner.Node;
}

/// The sizes of a launch, with its unknowns numbered in order.
static std::string shapeOf(const Binding &Bound) {
  std::string Shape;
  auto Add = [&](auto &Self, const Term &Number) -> void {
    Shape += std::to_string(Number.fixedPart()) + "(";
    for (const auto &[Of, Multiple] : Number.addends()) {
      Shape += std::to_string(Multiple) + "*";
      if (!Of->Of || Of->Depth > 4) {
        Shape += std::to_string(llvm::find(Bound.Unknowns, Of) -
                                Bound.Unknowns.begin());
        continue;
      }
      Self(Self, Of->Of->Left);
      Shape += BinaryOperator::getOpcodeStr(Of->Of->Is);
      Self(Self, Of->Of->Right);
    }
    Shape += ")";
  };
  for (const Term &Each :
       llvm::concat<const Term>(Bound.Grid, Bound.Block, Bound.Inputs))
    Add(Add, Each);
  for (const std::optional<Binding::Room> &Each : Bound.Rooms)
    Add(Add, Each ? Each->After : 0);
  return Shape;
}

std::vector<Binding> bindAll(const Model &Kernel,
                             ArrayRef<const LaunchUse *> Launches,
                             Atoms &Spare) {
  constexpr size_t MostVisits = 64;
  Launches = Launches.take_front(MostVisits);
  std::vector<Binding> All;
  std::set<std::pair<std::string, const Expr *>> Shapes;
  for (const bool HasCaller : {false, true})
    for (const LaunchUse *Start : Launches) {
      if (Start->Site.isRejected() ||
          HasCaller != llvm::any_of(Launches, [&](const LaunchUse *Other) {
            return extends(*Other, *Start);
          }))
        continue;
      Binding Made = bind(Kernel, Start, Spare);
      Made.HasCaller = HasCaller;
      if (Shapes.emplace(shapeOf(Made), Start->Node).second)
        All.push_back(std::move(Made));
    }
  if (All.empty())
    All.push_back(bind(Kernel, nullptr, Spare));
  return All;
}

const Operation *divisionIn(const Term &Blocks) {
  for (const auto &[Of, Multiple] : Blocks.addends())
    if (Of->Of && (Of->Of->Is == BO_Div || Of->Of->Is == BO_Shr))
      return Of->Of;
  return nullptr;
}

bool roundsUp(const Term &Blocks) {
  const Operation *Division = divisionIn(Blocks);
  return Division &&
         (Blocks.fixedPart() > 0 || Division->Left.fixedPart() > 0 ||
          (Division->Right.soleAtom() &&
           Division->Left.multipleOf(Division->Right.soleAtom()) == 1));
}

} // namespace clang::cudatidy::kernel
