#include "checks/analysis/memory/state/InFlight.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang::cudatidy {

/// Whether a handle is known not to be the same as any other.
static bool isDistinct(const Value &Handle) {
  return Handle.Target ? Handle.Target->Is == Memory::Kind::Stream &&
                             Handle.Target->Exposed != Exposure::Lost
                       : Handle.isNull();
}

bool InFlight::Entry::precedes(const Value &StreamOrEvent) const {
  const Block *Waited = StreamOrEvent.Target;
  // The default stream and the blocking streams wait for each other.
  return !isDistinct(StreamOrEvent) ||
         llvm::any_of(Followers, [&](Block *Each) {
           return Each == Waited || (Each && !isDistinct(Value::at(Each))) ||
                  (!Waited && !Each->IsNonBlockingStream) ||
                  (!Each && !Waited->IsNonBlockingStream);
         });
}

bool InFlight::add(Task Added, const Value &Stream) {
  constexpr size_t MostEntries = 32;
  if (IsCapturing || (!Stream.Target && !Stream.isNull()))
    return true;
  // Whatever waits for the same work done again waits for the first, too.
  llvm::erase_if(Entries, [&](const Entry &Each) {
    return Each.Pointer == Added.Pointer && Each.Bytes == Added.Bytes &&
           Each.Spans == Added.Spans && Each.Followers[0] == Stream.Target &&
           Each.Started.Writes == Added.Started.Writes;
  });
  bool HasRoom = true;
  if (Entries.size() == MostEntries) {
    // Work on memory of an unknown kind is the least loss.
    const auto Doubtful = llvm::find_if(Entries, [](const Entry &Each) {
      return Each.Pointer.Target->Where == Space::Unknown;
    });
    HasRoom = Doubtful != Entries.end();
    if (!HasRoom && Added.Pointer.Target->Where == Space::Unknown)
      return true;
    Entries.erase(HasRoom ? Doubtful : Entries.begin());
  }
  Entries.push_back({std::move(Added), {Stream.Target}});
  return HasRoom;
}

void InFlight::noteWait(const Value &StreamOrEvent) {
  constexpr size_t MostAwaited = 4;
  if (HasWaitedForAll || (StreamOrEvent.isKnown() &&
                          llvm::is_contained(Awaited, StreamOrEvent.Target)))
    return;
  if ((StreamOrEvent.Target || StreamOrEvent.isNull()) &&
      Awaited.size() < MostAwaited)
    Awaited.push_back(StreamOrEvent.Target);
  else
    HasWaitedForAll = true;
}

void InFlight::order(const Value &Earlier, const Value &Later) {
  // The caller's work gets a follower, which a summary cannot show.
  noteWait(Earlier);
  if (!Later.Target && !Later.isNull())
    return waitFor(Earlier);
  for (Entry &Each : llvm::concat<Entry>(Entries, Queued))
    if (Each.precedes(Earlier))
      Each.addFollower(Later.Target);
}

void InFlight::advance(const Value &Stream) {
  if (!isDistinct(Stream))
    return forgetQueued();
  for (Entry &Each : llvm::concat<Entry>(Entries, Queued))
    if (Each.precedes(Stream))
      Each.addFollower(Stream.Target);
}

void InFlight::orderAllBefore(const Value &Stream) {
  if (!Stream.Target && !Stream.isNull())
    return waitForAll();
  HasWaitedForAll = true;
  for (Entry &Each : llvm::concat<Entry>(Entries, Queued))
    Each.addFollower(Stream.Target);
}

/// Whether one task is sure to use the first byte of another.
static bool covers(const Task &Wide, const Task &Other,
                   const std::optional<Term> &Size) {
  const Term Gap = *Other.Pointer.Number - *Wide.Pointer.Number;
  return Gap == 0 ||
         (Wide.Bytes && (Wide.Bytes == Size ||
                         (Gap.values().Low >= 0 && Wide.Bytes->exceeds(Gap))));
}

std::optional<Work> InFlight::queue(const Task &Added, const Value &Stream,
                                    const std::optional<Term> &Size) {
  constexpr size_t MostQueued = 24;
  if (IsCapturing || !isDistinct(Stream))
    return std::nullopt;
  std::optional<Work> Racing;
  for (const Entry &Each : Queued)
    // Like work that writes one place twice is mostly there to be timed.
    if (Each.Pointer.Target == Added.Pointer.Target &&
        (Each.Started.Writes != Added.Started.Writes ||
         (Added.Started.Writes && Each.IsKernel != Added.IsKernel)) &&
        !Each.precedes(Stream) &&
        (covers(Each, Added, Size) || covers(Added, Each, Size)))
      Racing = Each.Started;
  if (Queued.size() == MostQueued)
    Queued.erase(Queued.begin());
  Queued.push_back({Added, {Stream.Target}});
  return Racing;
}

void InFlight::waitFor(const Value &StreamOrEvent) {
  noteWait(StreamOrEvent);
  for (std::vector<Entry> *List : {&Entries, &Queued})
    llvm::erase_if(
        *List, [&](const Entry &Each) { return Each.precedes(StreamOrEvent); });
}

static void keepCommon(std::vector<InFlight::Entry> &Mine,
                       ArrayRef<InFlight::Entry> Others, bool NeedsSameSite) {
  llvm::erase_if(Mine, [&](InFlight::Entry &Each) {
    const auto *Same =
        llvm::find_if(Others, [&](const InFlight::Entry &Theirs) {
          return Theirs.Pointer == Each.Pointer &&
                 Theirs.Started.Writes >= Each.Started.Writes &&
                 (!NeedsSameSite || (Theirs.Started.Site == Each.Started.Site &&
                                     Theirs.Followers[0] == Each.Followers[0]));
        });
    if (Same == Others.end())
      return true;
    for (Block *Follower : Same->Followers)
      Each.addFollower(Follower);
    return false;
  });
}

void InFlight::join(const InFlight &Other) {
  IsCapturing |= Other.IsCapturing;
  if (Certain != Other.Certain)
    Certain.reset();
  HasWaitedForAll |= Other.HasWaitedForAll;
  for (Block *Each : Other.Awaited)
    noteWait(Value::at(Each));
  keepCommon(Entries, Other.Entries, false);
  keepCommon(Queued, Other.Queued, true);
}

void InFlight::compare(Access &Use, const Value &Pointer) const {
  const Term &Offset = *Pointer.Number;
  Use.FollowsWait = HasWaitedForAll || !Awaited.empty();
  auto IsAtLeast = [&](const Term &Left, const Term &Right) {
    return Left.reaches(Right) || Use.Path.valuesOf(Left - Right).Low >= 0;
  };
  auto IsOutside = [&](const Span &Used) {
    return (Used.Last && IsAtLeast(Offset, *Used.Last + 1)) ||
           (Used.First && Use.Bytes &&
            IsAtLeast(*Used.First, Offset + *Use.Bytes));
  };
  llvm::SmallPtrSet<const Block *, 2> Streams;
  for (const Entry &Each : Entries)
    if (Each.Pointer.Target == Pointer.Target)
      Streams.insert(Each.Followers[0]);
  Use.HasSeveralStreams = Streams.size() > 1;
  for (const Entry &Each : llvm::reverse(Entries)) {
    if (Each.Pointer.Target != Pointer.Target ||
        !(Use.Writes || Each.Started.Writes))
      continue;
    // Work on one part of a buffer leaves the host free to use another.
    const Term Gap = Offset - *Each.Pointer.Number;
    const bool CoversAll = !Each.Bytes && *Each.Pointer.Number == 0;
    if (!Each.Spans.empty() && llvm::all_of(Each.Spans, IsOutside)) {
      Use.IsBesideWork = true;
    } else if (CoversAll || Gap == 0 ||
               (Each.Bytes && Gap.values().Low >= 0 &&
                Each.Bytes->exceeds(Gap))) {
      Use.Racing = Each.Started;
      Use.IsBesideWork = false;
      return;
    } else {
      Use.MayRaceWith = Each.Started.Site;
    }
  }
}

} // namespace clang::cudatidy
