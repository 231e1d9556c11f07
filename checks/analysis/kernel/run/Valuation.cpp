#include "checks/analysis/kernel/run/Valuation.h"

namespace clang::cudatidy::kernel {

Triple threadIndexOf(unsigned Rank, const Triple &Block) {
  return {Rank % Block[0], Rank / Block[0] % Block[1],
          Rank / Block[0] / Block[1]};
}

Valuation::Valuation(const Model &Kernel, const Scenario &Setting,
                     const Triple &Block)
    : Kernel(Kernel), Setting(Setting), Block(Block),
      Known(Kernel.Terms.latest() + 1), Versions(Kernel.Buffers.size(), 1) {}

/// Name tells an unknown from the others where the host's term cannot.
Lanes Valuation::ofHost(const Term &Number, int64_t Name) const {
  if (const std::optional<int64_t> Value = Setting.valueOf(Number))
    return lanes({{*Value}, Basis::Known, Setting.taintOf(Number)});
  const Term Open = Number - Number.fixedPart();
  for (const auto &[Index, Each] : llvm::enumerate(Setting.Bound->Inputs))
    if (Each - Each.fixedPart() == Open)
      Name = static_cast<int64_t>(Index);
  return lanes(
      {{stamp(Name, -1) + knownPart(Number.fixedPart())}, Basis::Inputs});
}

Lanes Valuation::ofCoordinate(Coordinate::Of Is, unsigned Axis) {
  const Term &Blocks = Setting.Bound->Grid[Axis];
  if (Is == Coordinate::Of::GridSize)
    return ofHost(Blocks, -1L - Axis);
  if (Is == Coordinate::Of::BlockSize)
    return lanes({{Setting.Block[Axis]}});
  if (Is == Coordinate::Of::Block)
    return lanes(
        {{Block[Axis]},
         Basis::Known,
         Block[Axis] > 0 && Setting.Grid[Axis] ? Setting.taintOf(Blocks) : 0});
  LaneValues Positions{{}};
  const auto [Width, Height, Depth] = Setting.Block;
  for (const unsigned Rank : llvm::seq<unsigned>(Width * Height * Depth))
    Positions.Numbers.push_back(threadIndexOf(Rank, Setting.Block)[Axis]);
  return lanes(std::move(Positions));
}

Lanes Valuation::ofUnknown(const Atom *Unknown) {
  const Meaning Means = Kernel.meaningOf(Unknown);
  const LaneValues Fresh{{stamp(Unknown->Id, Rounds)}, Basis::Data};
  switch (Means.Is) {
  case Meaning::Kind::Coordinate:
    return ofCoordinate(static_cast<Coordinate::Of>(Means.Index),
                        Means.Position);
  case Meaning::Kind::Input: {
    LaneValues Given = *ofHost(Setting.Bound->Inputs[Means.Index], Means.Index);
    Given.IsBlurred =
        Given.Rests != Basis::Known && Kernel.Inputs[Means.Index].IsAligned;
    return lanes(std::move(Given));
  }
  case Meaning::Kind::Loaded: {
    const Access &Load = Kernel.Accesses[Means.Index];
    const Buffer &Source = Kernel.Buffers[Load.Buffer];
    const LaneValues Contents{{stamp(Load.Buffer, ~Versions[Load.Buffer])},
                              Basis::Data};
    return compute(BO_Comma, *of(Load.Offset),
                   Source.IsLost || Load.IsVolatile ? Fresh : Contents);
  }
  case Meaning::Kind::Drawn: {
    LaneValues Ranks{{}};
    const auto [Width, Height, Depth] = Setting.Block;
    for (const int64_t Rank : llvm::seq(Width * Height * Depth))
      Ranks.Numbers.push_back(
          stamp(Rank, stamp(Block[0], stamp(Block[1], Block[2]))));
    return compute(BO_Comma, Ranks, Fresh);
  }
  case Meaning::Kind::Common:
    return lanes(Fresh);
  case Meaning::Kind::Rounding:
    return lanes({});
  case Meaning::Kind::Merged:
  case Meaning::Kind::Unclear:
    break;
  }
  return unclearLanes();
}

void Valuation::set(const Atom *Merged, Lanes Value) {
  if (!Known[Merged->Id])
    Filled.push_back(Merged);
  Known[Merged->Id] = std::move(Value);
}

const Lanes &Valuation::of(const Atom *Which) {
  // Beside the threads, an operation costs about this many.
  constexpr unsigned Overhead = 24;
  if (!Known[Which->Id]) {
    const Operation *Made = Which->Of;
    set(Which, Made ? compute(Made->Is, *of(Made->Left), *of(Made->Right))
                    : ofUnknown(Which));
    Work += Overhead + (2 * Known[Which->Id]->Numbers.size());
  }
  return Known[Which->Id];
}

Lanes Valuation::of(const Term &Number) {
  if (const Atom *Sole = Number.soleAtom())
    return of(Sole);
  LaneValues Sum{{Number.fixedPart()}};
  for (const auto &[Of, Multiple] : Number.addends()) {
    addTo(Sum, *of(Of), Multiple);
    Work += 1 + (Sum.Numbers.size() / 4);
  }
  return lanes(std::move(Sum));
}

void Valuation::startRound(size_t Mark, unsigned FirstAtom) {
  ++Rounds;
  size_t Kept = Mark;
  for (const Atom *Each : llvm::drop_begin(Filled, Mark))
    if (Each->Newest >= FirstAtom)
      Known[Each->Id] = nullptr;
    else
      Filled[Kept++] = Each;
  Filled.resize(Kept);
}

} // namespace clang::cudatidy::kernel
