// Turns the events of a summary into events of the caller.

#include "checks/analysis/summary/replay/Instance.h"

namespace clang::cudatidy::summary {

namespace {
class EventReplay : MachineUser {
public:
  EventReplay(Machine &Mem, Instance &Callee, const LaunchUse *Start)
      : MachineUser(Mem), Callee(Callee), Nodes(Callee.Nodes), Start(Start) {}

  void replay(const Use &Said);
  void replay(const Freeing &Said);
  void replay(const LibraryCall &Said);
  void replay(const AlgorithmRun &Said);
  void replay(const KernelLaunch &Said);

private:
  /// Nothing if the caller's values rule it out.
  std::optional<Event> eventOf(const Moment &When, const Value &Pointer = {});
  template <typename EventKind>
  bool fill(EventKind &Seen, const LibraryCall &Said);
  Reading readingOf(const Operand &Said);
  bool addsTo(const Operand &Said);
  const Expr *argumentFor(const Datum &Pointer) const;

  Instance &Callee;
  NodeReader &Nodes;
  const LaunchUse *Start;
};
} // namespace

std::optional<Event> EventReplay::eventOf(const Moment &When,
                                          const Value &Pointer) {
  Event Seen = Mem.eventAt(Nodes.expression(When.At), Pointer);
  Seen.IsBlind |= When.IsBlind;
  Seen.IsGuarded |= When.IsBlind;
  for (const auto &[About, That, IsFlag] : When.Path) {
    const PathCondition::Fact Here{Callee.termOf(About), That, IsFlag};
    const std::optional<bool> Holds = Seen.Path.truthOf(Here);
    if (Holds == false)
      return std::nullopt;
    if (!Holds)
      Seen.Path.add(Here, Mem.Kept.PathFacts);
    Seen.IsGuarded |= !Holds && IsFlag;
  }
  if (Start)
    return Seen;
  Seen.Context = Callee.Call;
  for (const auto &[Site, Called] : When.Calls)
    Seen.Context = new (Mem.Kept.Arena)
        Activation{Seen.Context, Nodes.expression(Site),
                   cast<FunctionDecl>(Nodes.declaration(Called)),
                   Seen.Context->Depth + 1, true};
  return Seen;
}

/// The argument of the launch by which a kernel gets at memory.
const Expr *EventReplay::argumentFor(const Datum &Pointer) const {
  const Provenance *From = &*Callee.regionOf(Pointer).From;
  while (From->Is == Provenance::Kind::Cell)
    From = &*Callee.Does.Regions[From->Index].From;
  return From->Is == Provenance::Kind::Argument
             ? Start->Site.Arguments[From->Index]
             : Start->Node;
}

void EventReplay::replay(const Use &Said) {
  const Value Pointer = Callee.valueOf(Said.Pointer);
  const Block *Target = Pointer.Target;
  const bool IsPlain = Target && Target->Is == Memory::Kind::Object &&
                       Target->Where == Space::Host &&
                       Said.Agent == Access::By::Host && !Said.Site;
  const std::optional<Event> When =
      Target && !IsPlain ? eventOf(Said.When, Pointer) : std::nullopt;
  const std::optional<Term> Bytes = Callee.termOf(Said.Bytes);
  if (!When || Bytes == Term())
    return;
  Access Seen{*When,
              Said.Agent,
              Heap.readingOf(Pointer),
              Bytes,
              Said.Reads,
              Said.Writes,
              Start ? Start->Node : Nodes.expression(Said.Site),
              Nodes.expression(Said.OnDevice),
              Said.IsIndirect};
  if (Start)
    Seen.Node = argumentFor(Said.Pointer);
  Seen.Pointer.Now.IsFresh &= !Said.FollowsWrite;
  if (Callee.regionOf(Said.Pointer).After.IsResized)
    Seen.Pointer.Now.Size.reset();
  if (Said.Agent <= Access::By::HostAlgorithm && !Said.FollowsWait)
    Now.Running.compare(Seen, Pointer);
  Seen.FollowsWait |= Said.FollowsWait;
  if (Said.Racing && !Seen.Racing &&
      Mem.mayRace(Pointer, Nodes.expression(Said.Racing->Site)))
    Seen.Racing = {Nodes.expression(Said.Racing->Site), Callee.Call,
                   Nodes.expression(Said.Racing->Stream), Said.Racing->Writes};
  Seen.Expected = Said.Expected;
  Seen.IsDuringCapture = Now.Running.IsCapturing;
  Facts.Accesses.push_back(std::move(Seen));
  if (Said.Writes || !Said.Reads)
    Heap.noteWritten(Pointer.Target);
}

void EventReplay::replay(const Freeing &Said) {
  const Value Pointer = Callee.valueOf(Said.Pointer);
  if (const auto When =
          Pointer.Target ? eventOf(Said.When, Pointer) : std::nullopt)
    Facts.Releases.push_back({*When, Heap.readingOf(Pointer), Said.By});
}

Reading EventReplay::readingOf(const Operand &Said) {
  Reading Read = Heap.readingOf(Callee.valueOf(Said.Is));
  if (Said.Is.Region != 0 && (!Callee.regionOf(Said.Is).From ||
                              Callee.regionOf(Said.Is).After.IsResized))
    Read.Now.Size = Callee.termOf(Said.Size);
  return Read;
}

/// Reads the call back from its stand-in.
template <typename EventKind>
bool EventReplay::fill(EventKind &Seen, const LibraryCall &Said) {
  const std::optional<Event> When = eventOf(Said.When);
  const std::optional<Call> Site = When ? callOf(When->Node) : std::nullopt;
  if (!Site)
    return false;
  static_cast<Event &>(Seen) = *When;
  static_cast<Call &>(Seen.Site) = *Site;
  for (const Operand &Each : Said.Arguments) {
    Seen.Arguments.push_back(readingOf(Each));
    Seen.IsGuarded |= Mem.eventAt(Seen.Node, Callee.valueOf(Each.Is)).IsGuarded;
  }
  return true;
}

void EventReplay::replay(const LibraryCall &Said) {
  ApiUse Seen;
  if (!fill(Seen, Said))
    return;
  Seen.Site.Api = libraryRowOf(Seen.Site.Callee);
  if (Seen.Site.Api)
    Facts.ApiUses.push_back(std::move(Seen));
}

void EventReplay::replay(const AlgorithmRun &Said) {
  AlgorithmUse Seen;
  if (!fill(Seen, Said.Made))
    return;
  AlgorithmCall &Site = Seen.Site;
  Site.Row = algorithmNamed(nameOf(Site.Callee));
  Site.IsStd = Said.IsStd;
  Site.Form = Said.Form;
  Site.KnownSide = Said.On;
  if (Said.HasPolicy) {
    Site.Policy = Site.Arguments.front();
    Site.Arguments.erase(Site.Arguments.begin());
  }
  Facts.Algorithms.push_back(std::move(Seen));
}

/// Whether the caller knows a size that the function's own unit did not.
bool EventReplay::addsTo(const Operand &Said) {
  if (Said.Is.Region == 0)
    return Callee.settles(Said.Is.Number);
  const Reading Read = readingOf(Said);
  return Callee.regionOf(Said.Is).From &&
         (Read.Target ? Read.Now.Size.has_value() : Read.Number == Term());
}

void EventReplay::replay(const KernelLaunch &Said) {
  auto Settles = [&](const std::optional<Term> &Size) {
    return Callee.settles(Size);
  };
  // The kernel's own unit has judged the rest.
  if (!Mem.Given && llvm::none_of(Said.Grid, Settles) &&
      llvm::none_of(Said.Block, Settles) && !Settles(Said.SharedBytes) &&
      llvm::none_of(Said.Made.Arguments,
                    [&](const Operand &Each) { return addsTo(Each); }) &&
      llvm::none_of(Said.Members,
                    [&](const Member &Each) { return addsTo(Each.Given); }))
    return;
  LaunchUse Seen;
  if (!fill(Seen, Said.Made))
    return;
  Seen.Site.Grid = Nodes.expression(Said.GridNode);
  Seen.Site.Block = Nodes.expression(Said.BlockNode);
  for (const unsigned Axis : llvm::seq(3U)) {
    Seen.Grid[Axis] = Callee.termOf(Said.Grid[Axis]);
    Seen.Block[Axis] = Callee.termOf(Said.Block[Axis]);
  }
  Seen.SharedBytes = Callee.termOf(Said.SharedBytes);
  for (const auto &[Argument, Offset, Given] : Said.Members)
    Seen.Members.push_back({Argument, Offset, readingOf(Given)});
  Facts.Launches.push_back(std::move(Seen));
}

void replayEvents(Machine &Mem, Instance &Callee, const LaunchUse *Start) {
  EventReplay Events(Mem, Callee, Start);
  auto Replay = [&](const auto &...Lists) {
    (llvm::for_each(Lists, [&](const auto &Each) { Events.replay(Each); }),
     ...);
  };
  const Function &Does = Callee.Does;
  Replay(Does.Calls, Does.Algorithms, Does.Launches, Does.Uses, Does.Releases);
}

} // namespace clang::cudatidy::summary
