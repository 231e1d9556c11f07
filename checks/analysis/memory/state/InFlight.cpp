#include "checks/analysis/memory/state/InFlight.h"

namespace clang::cudatidy {

/// Whether a handle is known not to be the same as any other.
static bool isDistinct(const Value &Handle) {
  return Handle.Target ? Handle.Target->Is == Memory::Kind::Stream &&
                             Handle.Target->Exposed != Block::Exposure::Lost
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

void InFlight::add(Work Started, const Value &Stream, const Value &Pointer,
                   std::optional<Term> Bytes) {
  constexpr size_t MostEntries = 32;
  if (IsCapturing || (!Stream.Target && !Stream.isNull()))
    return;
  if (Entries.size() == MostEntries)
    Entries.erase(Entries.begin());
  Entries.push_back({Started, Pointer, std::move(Bytes), {Stream.Target}});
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

std::optional<Work> InFlight::racingWith(const Value &Pointer,
                                         bool Writes) const {
  for (const Entry &Each : llvm::reverse(Entries)) {
    if (Each.Pointer.Target != Pointer.Target ||
        !(Writes || Each.Started.Writes))
      continue;
    // Work on one part of a buffer leaves the host free to use another.
    const Term Gap = *Pointer.Number - *Each.Pointer.Number;
    const bool CoversAll = !Each.Bytes && *Each.Pointer.Number == 0;
    if (CoversAll || Gap == 0 ||
        (Each.Bytes && Gap.minimum() >= 0 && Each.Bytes->exceeds(Gap)))
      return Each.Started;
  }
  return std::nullopt;
}

} // namespace clang::cudatidy
