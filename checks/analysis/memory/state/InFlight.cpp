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
  const bool HasRoom = Entries.size() < MostEntries;
  if (!HasRoom)
    Entries.erase(Entries.begin());
  Entries.push_back({std::move(Added), {Stream.Target}});
  return HasRoom;
}

void InFlight::order(const Value &Earlier, const Value &Later) {
  if (!Later.Target && !Later.isNull())
    return waitFor(Earlier);
  for (Entry &Each : Entries)
    if (Each.precedes(Earlier) &&
        !llvm::is_contained(Each.Followers, Later.Target))
      Each.Followers.push_back(Later.Target);
}

void InFlight::waitFor(const Value &StreamOrEvent) {
  llvm::erase_if(
      Entries, [&](const Entry &Each) { return Each.precedes(StreamOrEvent); });
}

void InFlight::join(const InFlight &Other) {
  IsCapturing |= Other.IsCapturing;
  llvm::erase_if(Entries, [&](Entry &Each) {
    const auto Same = llvm::find_if(Other.Entries, [&](const Entry &Theirs) {
      return Theirs.Pointer == Each.Pointer &&
             Theirs.Started.Writes >= Each.Started.Writes;
    });
    if (Same == Other.Entries.end())
      return true;
    for (Block *Follower : Same->Followers)
      if (!llvm::is_contained(Each.Followers, Follower))
        Each.Followers.push_back(Follower);
    return false;
  });
}

void InFlight::compare(Access &Use, const Value &Pointer) const {
  const Term &Offset = *Pointer.Number;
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
