#include "checks/analysis/summary/record/Recorder.h"

namespace clang::cudatidy::summary {

Recorder::Recorder(Trial &Run)
    : Nodes(Run.Mem.TU), Run(Run), Heap(Run.Mem.Heap), Numbers(Terms) {
  GivenAtoms.insert_range(llvm::make_first_range(Run.Given.Numbers));
  for (const Block *Each : llvm::make_second_range(Run.Given.Blocks))
    GivenAtoms.insert(Each->IsSet.soleAtom());
  recordUses();
  recordCalls();
  recordLaunches();

  if (!Run.Mem.Lost.AreReported)
    Does.Ends = Function::Ending::Unclear;
  else if (!Heap.Now.IsReachable)
    Does.Ends = Function::Ending::NeverReturns;
  else
    recordState();
  for (const Block *Each : llvm::make_second_range(Run.Given.Blocks))
    if (Numbers.find(Each->IsSet.soleAtom()))
      regionOf(Each);
  for (auto [Unknown, From] : Run.Given.Numbers)
    if (const std::optional<Term> Used = Numbers.find(Unknown)) {
      if (From.Is >= Provenance::Kind::Cell)
        From.Index = regionOf(Run.Given.Blocks[From.Index]) - 1;
      Does.Numbers.push_back({From, Used->soleAtom()});
    }
}

std::optional<Term> Recorder::termOf(const std::optional<Term> &Number) {
  return Number ? std::optional(Numbers.of(*Number)) : std::nullopt;
}

unsigned Recorder::regionOf(const Memory *Described) {
  auto *Target = static_cast<Block *>(const_cast<Memory *>(Described));
  if (const unsigned Known = Positions.lookup(Target); Known || !Target)
    return Known;
  Region Made{Target->From, Numbers.of(Target->IsSet)};
  if (Made.From && Made.From->Is == Provenance::Kind::Cell)
    Made.From->Index = regionOf(Run.Given.Blocks[Made.From->Index]) - 1;
  const Memory *Held =
      Target->Holder && Target->Where == Space::Unknown
          ? Run.Mem.TU.get<MemoryFacts>().Held->commonTo(Target->Holder)
          : nullptr;
  const Memory &Known = Held ? *Held : *Target;
  Made.Is = Target->Is;
  Made.Where = Known.Where;
  Made.Allocator = Known.Allocator;
  Made.Origin = Known.Where == Space::Unknown && !Known.IsUnique
                    ? 0
                    : Nodes.add(Known.Origin);
  Made.Variable = Nodes.add(Known.Variable);
  Made.Holder = Nodes.add(Target->Holder);
  Made.IsUnique = Target->IsUnique;
  Made.IsNonBlockingStream = Known.IsNonBlockingStream;
  Made.IsSizedByType = Known.IsSizedByType;
  // Those that the function changes get their outcome later.
  Made.After.IsFresh = true;
  Does.Regions.push_back(std::move(Made));
  Blocks.push_back(Target);
  return Positions[Target] = Blocks.size();
}

Datum Recorder::datumOf(const Value &Seen) {
  return {regionOf(Seen.Target), termOf(Seen.Number), Seen.MayBeNull,
          Seen.IsInBytes};
}

Datum Recorder::datumOf(const Reading &Seen) {
  return {regionOf(Seen.Target), termOf(Seen.Number), false, Seen.IsInBytes};
}

Started Recorder::startOf(const Work &Running) {
  return {Nodes.add(Running.Site), Nodes.add(Running.Stream), Running.Writes};
}

Outcome Recorder::outcomeOf(Block *Target) {
  // Any size will do that is beyond every object, and can be added to.
  constexpr int64_t ToTheEnd = int64_t{1} << 48;
  const Condition Last = Heap.conditionOf(Target);
  Outcome After{Target->HasEscaped,
                Target->Exposed,
                Target->From && Target->IsSearched,
                Target->IsQueried,
                Last.IsFresh,
                Last.IsRegistered,
                Target->From && Target->IsResized,
                !Target->From || Target->IsResized ? termOf(Last.Size)
                                                   : std::nullopt,
                Last.State,
                Nodes.add(Last.EndedBy)};
  std::vector<Change> Stores;
  for (const auto &[Offset, Held] : Heap.contentsOf(Target))
    if (Offset.constant() &&
        (Target->From ? Target->isChangedAt(Offset.fixedPart())
                      : Target->IsUnique))
      Stores.push_back({Offset, 1, datumOf(Held)});
    else if (Held.Target && !Offset.constant())
      Held.Target->HasEscaped = true;
  for (const auto &[First, End] : Target->Changes)
    if (First == INT64_MIN)
      After.Changes.emplace_back();
    else if (End != First + 1 || llvm::none_of(Stores, [&](const Change &Each) {
               return Each.Offset == First;
             }))
      After.Changes.push_back({First, std::min(End, ToTheEnd) - First});
  llvm::append_range(After.Changes, Stores);
  return After;
}

void Recorder::recordWork() {
  const InFlight &Running = Heap.Now.Running;
  Does.WaitsForAll = Running.HasWaitedForAll;
  Does.StartsCapture = Running.IsCapturing;
  if (!Does.WaitsForAll)
    for (Block *Each : Running.Awaited)
      Does.Awaited.push_back(datumOf(Value::at(Each)));
  for (const InFlight::Entry &Each : Running.entries()) {
    Leftover &Made = Does.InFlight.emplace_back(
        startOf(Each.Started), datumOf(Each.Pointer), termOf(Each.Bytes));
    for (const auto &[First, Last] : Each.Spans)
      Made.Spans.push_back({termOf(First), termOf(Last)});
    for (Block *Follower : Each.Followers)
      Made.Followers.push_back(datumOf(Value::at(Follower)));
  }
}

void Recorder::recordState() {
  Does.Result = datumOf(Run.Result);
  Does.CallsUnseen = Heap.hasForgottenShared();
  recordWork();
  for (const Block *Each : llvm::make_second_range(Run.Given.Blocks))
    if (const Condition Last = Heap.conditionOf(Each);
        Each->HasEscaped || Each->IsSearched || Each->IsQueried ||
        Each->IsResized || !Each->Changes.empty() || !Last.IsFresh ||
        Last.IsRegistered || Last.State != Condition::Life::Alive)
      regionOf(Each);
  // The list grows with what the blocks point to.
  for (size_t Index = 0; Index < Blocks.size(); ++Index) {
    Outcome After = outcomeOf(Blocks[Index]);
    Does.Regions[Index].After = std::move(After);
  }
}

} // namespace clang::cudatidy::summary
