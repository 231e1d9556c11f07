// Leaves the caller's state as a summarised function does.

#include "checks/analysis/summary/replay/Instance.h"

namespace clang::cudatidy::summary {

using Life = Condition::Life;

namespace {
class EffectReplay : MachineUser {
public:
  EffectReplay(Machine &Mem, Instance &Callee)
      : MachineUser(Mem), Callee(Callee) {
    for (const Value &Each : Callee.Starts)
      Named.insert(Each.Target);
  }

  void share(const Region &Said, const Value &Start);
  void write(const Region &Said, const Value &Start);
  void end(const Outcome &After, Block *Target);
  void queue(const Leftover &Said, const LaunchUse *Start);

private:
  Instance &Callee;
  llvm::SmallPtrSet<const Block *, 16> Named;
};
} // namespace

void EffectReplay::share(const Region &Said, const Value &Start) {
  const Outcome &After = Said.After;
  if (After.IsQueried)
    Machine::noteQuery(Start.Target);
  // The function may have done anything with a pointer that it does not name.
  if (After.IsSearched)
    for (const Value &Inner :
         Heap.pointersIn(Value::at(Start.Target), std::nullopt))
      if (!Named.contains(Inner.Target)) {
        Mem.giveAway(Inner);
        Heap.forget(Inner, std::nullopt);
      }
  if (After.HasEscaped && After.Exposed != Exposure::Private)
    Mem.giveAway(Start, After.Exposed);
  Start.Target->HasEscaped |= After.HasEscaped;
}

void EffectReplay::write(const Region &Said, const Value &Start) {
  for (const Change &Each : Said.After.Changes) {
    Value Place = Start.plus(Callee.termOf(Each.Offset));
    if (Each.Offset != Term() && Place.Names &&
        !Place.Names->getType()->isArrayType())
      Place.Names = nullptr;
    const Value Stored = Callee.valueOf(Each.Stored);
    if (!Stored.isKnown()) {
      Mem.overwrite(Place, Callee.termOf(Each.Bytes));
      continue;
    }
    // What the function has read, it may have kept or released.
    Block *Old = Heap.read(Place).Target;
    const bool IsUnread = !Named.contains(Old);
    const bool IsRaw = Place.Names && Place.Names->getType()->isPointerType();
    if (Old && IsUnread && !IsRaw)
      Old->HasEscaped = true;
    const auto *Site = dyn_cast<Expr>(Callee.Call->Site);
    Mem.put(Place, Stored, Site, Site && IsUnread && IsRaw);
  }
}

void EffectReplay::end(const Outcome &After, Block *Target) {
  if (!After.IsFresh)
    Heap.noteWritten(Target);
  using enum Memory::Kind;
  if (After.State == Life::Freed
          ? llvm::is_contained({Allocation, Unseen, Stream}, Target->Is)
          : After.State != Life::Alive)
    Heap.end(Target, Callee.Nodes.expression(After.EndedBy), Callee.Call,
             After.State);
  if (!After.IsRegistered && !After.IsResized)
    return;
  Target->IsResized |= After.IsResized;
  Heap.change(Target, [&](Condition &Changed) {
    Changed.IsRegistered |= After.IsRegistered;
    if (After.IsResized) {
      Changed.Size = Callee.termOf(After.Size);
      Changed.Capacity.reset();
      Changed.ReservedBy = nullptr;
    }
  });
}

void EffectReplay::queue(const Leftover &Said, const LaunchUse *Start) {
  Task Added{{Callee.Nodes.expression(Said.Work.Site), Callee.Call,
              Callee.Nodes.expression(Said.Work.Stream), Said.Work.Writes},
             Callee.valueOf(Said.Pointer),
             Callee.termOf(Said.Bytes)};
  if (Start)
    Added.Started = {Start->Node, Mem.Context, Start->Site.Stream, true};
  if (!Mem.mayRace(Added.Pointer, Added.Started.Site))
    return;
  for (const auto &[First, Last] : Said.Spans)
    Added.Spans.push_back({Callee.termOf(First), Callee.termOf(Last)});
  const Value Stream = Callee.valueOf(Said.Followers.front());
  Mem.start(std::move(Added), Stream);
  for (const Datum &Later : llvm::drop_begin(Said.Followers))
    Now.Running.order(Stream, Callee.valueOf(Later));
}

void replayEffects(Machine &Mem, Instance &Callee, const LaunchUse *Start) {
  const Function &Does = Callee.Does;
  EffectReplay Effects(Mem, Callee);
  auto Regions = llvm::make_filter_range(
      llvm::zip(Does.Regions, Callee.Starts),
      [](const auto &Each) { return std::get<1>(Each).Target != nullptr; });
  // A pointer that is overwritten is not lost if its memory has been freed.
  for (const auto &[Said, Place] : Regions) {
    Effects.share(Said, Place);
    Effects.end(Said.After, Place.Target);
  }
  // Only for globals has the summary taken unseen code into account.
  for (const bool AreGlobals : {false, true}) {
    if (AreGlobals && Does.CallsUnseen)
      Mem.Heap.forgetShared();
    for (const auto &[Said, Place] : Regions)
      if (AreGlobals ==
          (Said.From && Said.From->Is == Provenance::Kind::Global))
        Effects.write(Said, Place);
  }

  InFlight &Running = Mem.Heap.Now.Running;
  if (Does.WaitsForAll)
    Running.waitForAll();
  for (const Datum &Each : Does.Awaited)
    Running.waitFor(Callee.valueOf(Each));
  for (const Leftover &Each : Does.InFlight)
    Effects.queue(Each, Start);
  Running.IsCapturing |= Does.StartsCapture;
}

} // namespace clang::cudatidy::summary
