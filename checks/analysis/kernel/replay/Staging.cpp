#include "checks/analysis/kernel/replay/Staging.h"

namespace clang::cudatidy::kernel {

namespace {
class Stager {
public:
  Stager(const Model &Kernel, const Fault &Seen, Scenario Setting)
      : Kernel(Kernel), Seen(Seen), Setting(std::move(Setting)) {}

  std::optional<Staging> run();

private:
  using Kind = Fault::Kind;
  using Source = Staging::Room::Source;

  const Access *flagged() const;
  void moveAlong(unsigned Axis, int64_t Position, Assignment &Values) const;
  void chooseInputs();
  std::vector<Bound> intendedBounds() const;
  Assignment lastThreadWithin(ArrayRef<Bound> Limits) const;
  std::pair<const Access *, int64_t> farthest(unsigned Buffer,
                                              const Assignment &Values) const;
  Staging::Room roomFor(unsigned Buffer) const;
  const Access *firstMeasurable() const;
  bool implySize();

  const Model &Kernel;
  const Fault &Seen;
  Scenario Setting;
  Staging Made;
};
} // namespace

const Access *Stager::flagged() const {
  const Place At =
      Seen.Is == Kind::JoinedAxes ? Seen.Between
      : llvm::is_contained({Kind::OffByOne, Kind::PastRow, Kind::GridRoundsDown,
                            Kind::GridTooSmall},
                           Seen.Is)
          ? Seen.Other
          : Seen.At;
  const auto Found = std::ranges::find(Kernel.Accesses, At, &Access::At);
  return Found == Kernel.Accesses.end() ? nullptr : &*Found;
}

/// Position counts the threads of the whole grid.
void Stager::moveAlong(unsigned Axis, int64_t Position,
                       Assignment &Values) const {
  Values[Kernel.coordinate(Coordinate::Of::Block, Axis).soleAtom()] =
      Position / Made.Block[Axis];
  Values[Kernel.coordinate(Coordinate::Of::Thread, Axis).soleAtom()] =
      Position % Made.Block[Axis];
}

/// Those that the launch leaves open let a thread reach the access.
void Stager::chooseInputs() {
  Made.Values = Setting.forFirstThread(Kernel, {});
  if (!Seen.Actors.empty())
    for (const unsigned Axis : llvm::seq(3U))
      moveAlong(Axis,
                (Seen.Actors[0].Block[Axis] * Made.Block[Axis]) +
                    Seen.Actors[0].Thread[Axis],
                Made.Values);
  Assignment Wished;
  for (const Input &Each : Kernel.Inputs)
    if (!Made.Values.contains(Each.Is))
      Wished[Each.Is] = std::min<int64_t>(1, Each.Is->Values.High);
  std::vector<Constraint> Guards;
  if (const Access *Use = flagged())
    for (const Guard *Each : guardsOf(Use->Guards))
      if (Kernel.isPure(Each->Condition) &&
          !evaluate(Each->Condition, Made.Values))
        Guards.push_back({Each->Condition, Each->Holds
                                               ? Constraint::Says::NotZero
                                               : Constraint::Says::Zero});
  const std::optional<Assignment> Solved = solve(Guards, Made.Values, Wished);
  for (const auto &Each : Solved ? *Solved : Wished)
    Made.Values.insert(Each);
}

/// The limits on a thread's place in the grid, as they were meant.
std::vector<Bound> Stager::intendedBounds() const {
  std::vector<Bound> All;
  auto Add = [&](const Term &Condition, bool Holds, bool IsBlamed) {
    std::optional<Bound> Found = boundOf(Condition, Holds);
    if (!Found || !Kernel.isPure(Condition) ||
        !Kernel.restsOn(Found->Index, Coordinate::Of::Block) ||
        Kernel.restsOn(Found->Limit, Coordinate::Of::Block))
      return;
    Found->IsInclusive &= !IsBlamed;
    All.push_back(*Found);
  };
  for (const Guard *Each : guardsOf(flagged()->Guards))
    Add(Each->Condition, Each->Holds, Each->At == Seen.At);
  if (Seen.Is != Kind::ReadBeforeGuard && Seen.Is != Kind::JoinedAxes)
    return All;
  for (const Region &Part : Kernel.Regions)
    for (const Step &Each : Part.Body)
      if (const auto *Jump = std::get_if<Leave>(&Each);
          Jump && (Jump->At == Seen.At || Jump->At == Seen.Other))
        for (const bool Holds : {false, true})
          Add(Jump->Condition, Holds, false);
  return All;
}

Assignment Stager::lastThreadWithin(ArrayRef<Bound> Limits) const {
  Assignment Last = Made.Values;
  for (const unsigned Axis : llvm::seq(3U))
    moveAlong(Axis, 0, Last);
  for (const unsigned Axis : llvm::seq(3U)) {
    auto IsWithin = [&](int64_t Position) {
      moveAlong(Axis, Position, Last);
      return llvm::all_of(Limits, [&](const Bound &Each) {
        return evaluate(Each.gap(), Last).value_or(-1) < 0;
      });
    };
    const auto All = llvm::seq(Made.Grid[Axis] * Made.Block[Axis]);
    const int64_t End = llvm::partition_point(All, IsWithin) - All.begin();
    moveAlong(Axis, std::max<int64_t>(End - 1, 0), Last);
  }
  return Last;
}

/// The access by which a thread goes farthest into a buffer, and its end.
std::pair<const Access *, int64_t>
Stager::farthest(unsigned Buffer, const Assignment &Values) const {
  std::pair<const Access *, int64_t> Most;
  for (const Access &Each : Kernel.Accesses)
    if (Each.Buffer == Buffer)
      if (const std::optional<int64_t> Offset = evaluate(Each.Offset, Values);
          Offset && *Offset > Most.second - Each.Bytes &&
          llvm::isInt<48>(*Offset))
        Most = {&Each, *Offset + Each.Bytes};
  return Most;
}

Staging::Room Stager::roomFor(unsigned Buffer) const {
  const Binding &Launch = *Setting.Bound;
  // A sample for one size says nothing of another, and a wider grid may need
  // more than the launch has.
  const bool IsTrusted =
      (Seen.Is == Kind::OutOfBounds && Seen.Buffer == Buffer) ||
      (Launch.Unknowns.empty() && Seen.Is != Kind::GridRoundsDown &&
       Seen.Is != Kind::GridTooSmall);
  if (const std::optional<Binding::Room> &Given = Launch.Rooms[Buffer];
      Given && IsTrusted)
    if (const auto After = Setting.valueOf(Given->After))
      return {Setting.valueOf(Given->Before).value_or(0), *After,
              Source::Known};
  constexpr int64_t Megabyte = 1 << 20;
  const int64_t Used = farthest(Buffer, lastThreadWithin({})).second;
  return {Megabyte, std::clamp(2 * Used, 32 * Megabyte, 2048 * Megabyte),
          Source::Ample};
}

/// Any access that a wrong guard lets by can show it, if its place is known.
const Access *Stager::firstMeasurable() const {
  auto IsMeasurable = [&](const Access &Use) {
    // An index that is an argument may lie anywhere.
    auto IsAtArgument = [&](const Access &Other) {
      return Other.Buffer == Use.Buffer && Kernel.isPure(Other.Offset) &&
             !Other.Offset.constant() &&
             !Kernel.restsOn(Other.Offset, Coordinate::Of::Block);
    };
    return Kernel.Buffers[Use.Buffer].Pointer && Kernel.isPure(Use.Offset) &&
           Kernel.restsOn(Use.Offset, Coordinate::Of::Block) &&
           llvm::none_of(Kernel.Accesses, IsAtArgument);
  };
  if (IsMeasurable(*flagged()))
    return flagged();
  const auto Found = llvm::find_if(Kernel.Accesses, [&](const Access &Each) {
    return IsMeasurable(Each) &&
           llvm::any_of(guardsOf(Each.Guards),
                        [&](const Guard *Test) { return Test->At == Seen.At; });
  });
  return Found == Kernel.Accesses.end() ? nullptr : &*Found;
}

/// Ends a buffer behind the last element that a thread is meant to use.
bool Stager::implySize() {
  const Access *Shown = firstMeasurable();
  if (!Shown)
    return false;
  Made.Buffer = Shown->Buffer;
  Made.Accesses = {Shown->At};
  Staging::Room &Room = Made.Rooms[Shown->Buffer];
  if (Room.From == Source::Known)
    return true;
  Room = {0, Seen.Count * Shown->Bytes, Source::Implied};
  if (Seen.Is == Kind::Unguarded)
    return true;
  const auto [Use, End] =
      farthest(Shown->Buffer, lastThreadWithin(intendedBounds()));
  Room.After = End;
  if (Use && Use->Offset != Shown->Offset)
    Made.Accesses = {Use->At};
  return Use != nullptr;
}

std::optional<Staging> Stager::run() {
  Made.Block = Setting.Block;
  for (const unsigned Axis : llvm::seq(3U)) {
    Made.Grid[Axis] = Setting.Grid[Axis].value_or(1);
    for (const Fault::Actor &Each : Seen.Actors)
      Made.Grid[Axis] = std::max(Made.Grid[Axis], Each.Block[Axis] + 1);
    Setting.Grid[Axis] = Made.Grid[Axis];
  }
  if (llvm::any_of(Made.Grid, [](int64_t Size) { return Size > INT32_MAX; }))
    return std::nullopt;
  if (Setting.Bound->SharedBytes)
    Made.SharedBytes = Setting.valueOf(*Setting.Bound->SharedBytes);
  chooseInputs();
  for (const unsigned Buffer : llvm::seq<unsigned>(Kernel.Buffers.size()))
    Made.Rooms.push_back(roomFor(Buffer));
  Made.Buffer = Seen.Buffer;
  Made.Accesses = {flagged() ? flagged()->At : Seen.At};
  if (Seen.Actors.size() > 1)
    Made.Accesses.push_back(Seen.Other);
  if (Seen.Is != Kind::OutOfBounds && Seen.Is <= Kind::Unguarded &&
      !implySize())
    return std::nullopt;
  return Made;
}

std::optional<Staging> stage(const Model &Kernel, const Fault &Seen,
                             ArrayRef<Binding> Launches) {
  std::optional<Scenario> Setting = Seen.Setting;
  if (!Setting)
    Setting = sample(Kernel, Launches.front(), Sample::Rising, Fit::Ragged);
  else if (llvm::any_of(Setting->Bound->Unknowns, [&](const Atom *Each) {
             return !Setting->Values.contains(Each);
           }))
    if (auto Whole = sample(Kernel, *Setting->Bound, Sample::Rising))
      Setting = std::move(Whole);
  if (!Setting)
    return std::nullopt;
  return Stager(Kernel, Seen, std::move(*Setting)).run();
}

} // namespace clang::cudatidy::kernel
