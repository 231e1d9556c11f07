#include "checks/analysis/memory/state/Store.h"

namespace clang::cudatidy {

using enum Exposure;

Block *Store::add(const Memory &Described, Exposure Level, bool OnEveryPath) {
  Block *Made =
      &Blocks.emplace_back(Block{Described, IsOnEveryPath.size(), Level});
  Made->IsUnique = Level == Private;
  IsOnEveryPath.push_back(OnEveryPath);
  return Made;
}

Block *Store::create(const Memory &Described, std::optional<Term> Size) {
  // A condition for every temporary would make each join cost the square.
  const bool IsObject = Described.Is == Memory::Kind::Object;
  Block *Made = add(Described, Private, IsObject);
  if (IsObject)
    Made->FixedSize = Size ? Size->constant() : std::nullopt;
  else
    change(Made, [&](Condition &New) { New.Size = std::move(Size); });
  return Made;
}

Block *Store::discover(const Memory &Described) {
  return add(Described, Shared, true);
}

Condition Store::conditionOf(const Block *Target) const {
  assert(Target->Id < IsOnEveryPath.size() && "a block belongs to one store");
  const Condition *Known = Now.Conditions.find(Target->Id);
  Condition Found = Known ? *Known : Condition();
  if (Target->FixedSize)
    Found.Size = *Target->FixedSize;
  return Found;
}

void Store::change(Block *Target,
                   llvm::function_ref<void(Condition &)> Change) {
  Condition &Changed = Conditions.emplace_back(conditionOf(Target));
  Change(Changed);
  Now.Conditions.set(Target->Id, &Changed, Arena);
}

void Store::end(Block *Target, const Stmt *By, const Activation *In,
                Condition::Life How) {
  if (!conditionOf(Target).hasEnded())
    change(Target, [&](Condition &Ended) {
      Ended.State = How;
      Ended.EndedBy = By;
      Ended.EndedIn = In;
    });
}

Reading Store::readingOf(const Value &Seen) const {
  Reading Taken{Seen.Target, Seen.Number, {}, Seen.Trail, Seen.IsInBytes};
  if (Seen.Target) {
    Taken.Now = conditionOf(Seen.Target);
    Taken.Now.IsFresh &= !Seen.Target->HasEscaped;
  }
  return Taken;
}

const Value *Store::find(const Block *Owner, unsigned Key) const {
  return Owner->Exposed == Lost
             ? nullptr
             : (Owner->Exposed == Shared ? Now.Shared : Now.Private).find(Key);
}

void Store::set(Block *Owner, unsigned Key, const Value &Stored) {
  if (Stored.Target && !llvm::is_contained(Stored.Target->Pointers, Key))
    Stored.Target->Pointers.push_back(Key);
  if (Stored.isKnown() || find(Owner, Key))
    (Owner->Exposed == Shared ? Now.Shared : Now.Private)
        .set(Key, Stored.isKnown() ? &Values.emplace_back(Stored) : nullptr,
             Arena);
}

Value Store::read(const Value &Place) {
  if (!Place.Target)
    return {};
  assert(Place.Number && "a pointer has an offset");
  const auto Exact = Place.Target->Cells.find(*Place.Number);
  if (Exact != Place.Target->Cells.end())
    if (const Value *Held = find(Place.Target, Exact->second))
      return *Held;
  // A table from elsewhere had pointers of its own.
  if (Place.Target->Is == Memory::Kind::Unseen && !Place.Target->Holder &&
      Place.Array == Bounds())
    return {};
  std::optional<Value> Common;
  for (const auto &[Offset, Key] : Place.Target->Cells)
    if (const Value *Held = find(Place.Target, Key);
        Held && Held->Target && Cells[Key].mayBeAt(Place)) {
      Confused.push_back(Held->Target);
      Common = likeBoth(Common.value_or(*Held), *Held, Now);
      finishJoin();
    }
  return Common.value_or(Value());
}

void Store::remember(const Value &Place, const Value &Found) {
  constexpr size_t MostCells = 128;
  Block *Owner = Place.Target;
  // The GPU changes numbers in its memory at times that are not followed.
  if (!Owner || (!Found.Target && Owner->Where > Space::Host &&
                 !Owner->Cells.contains(*Place.Number)))
    return;
  if (Owner->Cells.size() >= MostCells &&
      !Owner->Cells.contains(*Place.Number)) {
    expose(Found.Target, Lost);
    return;
  }
  const auto [Entry, IsNew] =
      Owner->Cells.try_emplace(*Place.Number, Cells.size());
  if (IsNew)
    Cells.push_back({Owner, *Place.Number, Place.reach()});
  if (Owner->Exposed != Lost)
    set(Owner, Entry->second,
        Found.Target || Owner->Where <= Space::Host ? Found : Value());
}

static void noteChange(const Value &Place, const std::optional<Term> &Bytes) {
  constexpr size_t MostChanges = 64;
  if (!Place.Target || !Place.Target->From)
    return;
  Bounds Changed = Bytes ? Place.Array : Bounds();
  if (const std::optional<int64_t> First = Place.Number->constant();
      First && Bytes)
    Changed = {*First, (Interval::exactly(*First) + Bytes->values()).High};
  SmallVector<Bounds, 0> &All = Place.Target->Changes;
  if (All.size() == MostChanges || Changed == Bounds())
    All = {Bounds()};
  else if (!llvm::is_contained(All, Changed))
    All.push_back(Changed);
}

void Store::write(const Value &Place, const Value &Stored, bool IsNew) {
  Block *Owner = Place.Target;
  noteChange(Place, 1);
  if (!Owner || Owner->Exposed != Private)
    expose(Stored.Target, Owner ? Owner->Exposed : Lost);
  if (!Owner)
    return;
  for (const auto &[Offset, Key] : Owner->Cells)
    if (const Value *Held = find(Owner, Key);
        Held && !IsNew && Offset != *Place.Number && Cells[Key].mayBeAt(Place))
      set(Owner, Key, either(*Held, Stored, Now));
  finishJoin();
  if (Stored.Target && !Place.Number->constant())
    Stored.Target->HasEscaped = true;
  remember(Place, Stored);
}

SmallVector<std::pair<Term, unsigned>>
Store::cellsIn(const Value &Place, const std::optional<Term> &Bytes) const {
  SmallVector<std::pair<Term, unsigned>> Found;
  if (!Place.Target)
    return Found;
  for (const auto &[Offset, Key] : Place.Target->Cells) {
    const Term Gap = Offset - *Place.Number;
    const bool IsOutside = Bytes && (Gap.constant().value_or(0) < 0 ||
                                     (Gap - *Bytes).values().Low >= 0);
    if (!IsOutside && find(Place.Target, Key))
      Found.emplace_back(Gap, Key);
  }
  return Found;
}

SmallVector<Value> Store::pointersIn(const Value &Place,
                                     const std::optional<Term> &Bytes) {
  SmallVector<Value> Found;
  if (Place.Target)
    Place.Target->IsSearched = true;
  for (const auto &[Gap, Key] : cellsIn(Place, Bytes))
    if (const Value *Held = find(Place.Target, Key); Held->Target)
      Found.push_back(*Held);
  return Found;
}

void Store::copy(const Value &To, const Value &From,
                 const std::optional<Term> &Bytes) {
  SmallVector<std::pair<Term, Value>> Copied;
  noteChange(To, Bytes);
  if (From.Target)
    From.Target->IsSearched = true;
  for (const auto &[Gap, Key] : cellsIn(From, Bytes)) {
    const Value &Held = *find(From.Target, Key);
    if (Gap.constant() >= 0)
      Copied.emplace_back(Gap, Held);
    else if (Held.Target)
      Held.Target->HasEscaped = true;
  }
  for (const auto &[Gap, Key] : cellsIn(To, Bytes)) {
    if (Block *Overwritten = find(To.Target, Key)->Target)
      Overwritten->HasEscaped = true;
    set(To.Target, Key, {});
  }
  for (const auto &[Gap, Held] : Copied)
    write(To.plus(Gap), Held);
}

void Store::forget(const Value &Place, const std::optional<Term> &Bytes) {
  SmallVector<Block *> Inner;
  noteChange(Place, Bytes);
  for (const auto &[Gap, Key] : cellsIn(Place, Bytes)) {
    Inner.push_back(find(Place.Target, Key)->Target);
    set(Place.Target, Key, {});
  }
  for (Block *Each : Inner)
    expose(Each);
  if (Place.Target)
    noteWritten(Place.Target);
}

SmallVector<std::pair<Term, Value>> Store::contentsOf(Block *Target) const {
  SmallVector<std::pair<Term, Value>> Found;
  for (const auto &[Offset, Key] : cellsIn(Value::at(Target), std::nullopt))
    Found.emplace_back(Offset, *find(Target, Key));
  return Found;
}

void Store::noteWritten(Block *Target) {
  if (conditionOf(Target).IsFresh)
    change(Target, [](Condition &Changed) { Changed.IsFresh = false; });
}

void Store::forgetShared() {
  Now.Shared = {};
  HasForgottenShared = true;
}

void Store::discard(Block *Target) {
  for (const auto &[Gap, Key] : cellsIn(Value::at(Target), std::nullopt))
    set(Target, Key, {});
}

void Store::expose(Block *Target, Exposure Level) {
  if (!Target || (Target->Exposed >= Level && Target->HasEscaped))
    return;
  const SmallVector<Value> Inner = pointersIn(Value::at(Target), std::nullopt);
  Target->Exposed = std::max(Target->Exposed, Level);
  Target->HasEscaped = true;
  for (const Value &Each : Inner)
    expose(Each.Target, Level);
}

bool Store::isPointedTo(const Block *Target) const {
  return llvm::any_of(Target->Pointers, [&](unsigned Key) {
    const Value *Held = find(Cells[Key].Owner, Key);
    return Held && Held->Target == Target;
  });
}

} // namespace clang::cudatidy
