// The part of the store that joins paths.

#include "checks/analysis/memory/state/Store.h"

namespace clang::cudatidy {

template <typename Field>
static Field ifSame(const Field &Left, const Field &Right) {
  return Left == Right ? Left : Field();
}

Value Store::either(const Value &Left, const Value &Right,
                    const State &OfRight) {
  if (Left == Right)
    return Left;
  if ((Left.Target && Right.isNull()) || (Right.Target && Left.isNull()) ||
      (Left.Target && Left.Target == Right.Target &&
       Left.Number == Right.Number)) {
    Value Pointer = Left.Target ? Left : Right;
    Pointer.MayBeNull = true;
    return Pointer;
  }
  if (Left.Target && Left.Target == Right.Target)
    return {Left.Target, Fresh.any(), Left.MayBeNull || Right.MayBeNull,
            Left.Trail,  nullptr,     ifSame(Left.Array, Right.Array)};
  // A size that is whole warps on both paths stays so.
  if (constexpr int64_t Warp = 32; Left.amount() && Right.amount() &&
                                   !Left.isNull() && !Right.isNull() &&
                                   Left.Number->commonFactor() % Warp == 0 &&
                                   Right.Number->commonFactor() % Warp == 0)
    return Value::number(Fresh.any() * Warp);
  llvm::append_values(Confused, Left.Target, Right.Target);
  return likeBoth(Left, Right, OfRight);
}

/// A pointer to a new block, which has what the blocks of two pointers share.
Value Store::likeBoth(const Value &Left, const Value &Right,
                      const State &OfRight) {
  if (!Left.Target || !Right.Target)
    return {};

  const Memory &First = *Left.Target;
  const Memory &Second = *Right.Target;
  Memory Common = First;
  Common.Is = ifSame(First.Is, Second.Is);
  Common.Where = ifSame(First.Where, Second.Where);
  Common.Allocator = ifSame(First.Allocator, Second.Allocator);
  Common.Holder = ifSame(First.Holder, Second.Holder);
  Common.Type = ifSame(First.Type, Second.Type);
  Common.GivenAs = ifSame(First.GivenAs, Second.GivenAs);
  Block *Made = add(Common, Exposure::Lost, false);
  Made->HasEscaped = true;
  const Condition Mine = conditionOf(Left.Target);
  const Condition *Theirs = OfRight.Conditions.find(Right.Target->Id);
  Condition Both;
  Both.IsRegistered = Mine.IsRegistered || (Theirs && Theirs->IsRegistered);
  std::optional<Term> TheirSize = Right.Target->FixedSize;
  if (Theirs && !TheirSize)
    TheirSize = Theirs->Size;
  if (Left.Number == Term() && Right.Number == Term())
    Both.Size = ifSame(Mine.Size, TheirSize);
  Merged.emplace_back(Made, std::move(Both));
  return {Made, Term(), Left.MayBeNull || Right.MayBeNull, Left.Trail};
}

const Condition *Store::either(const Condition *Left, const Condition *Right) {
  // A block that only one path has made is of no concern to the other.
  if (!Left || !Right) {
    const Condition *Only = Left ? Left : Right;
    if (Only->State != Condition::Life::Alive)
      return Only;
    Condition &Partial = Conditions.emplace_back(*Only);
    Partial.State = Condition::Life::Uncertain;
    return &Partial;
  }
  if (Left->IsAbsent || Right->IsAbsent)
    return Left->IsAbsent ? Right : Left;
  Condition &Both = Conditions.emplace_back(*Left);
  if (Left->State != Right->State && !(Left->hasEnded() && Right->hasEnded()))
    Both.State = Condition::Life::Uncertain;
  Both.Size = ifSame(Left->Size, Right->Size);
  Both.Capacity = ifSame(Left->Capacity, Right->Capacity);
  Both.ReservedBy = Left->ReservedBy ? Left->ReservedBy : Right->ReservedBy;
  Both.IsFresh &= Right->IsFresh;
  Both.IsRegistered |= Right->IsRegistered;
  Both.IsOnDevice &= Right->IsOnDevice;
  return &Both;
}

void Store::finishJoin() {
  for (const auto &[Made, Both] : std::exchange(Merged, {}))
    change(Made, [&](Condition &Changed) { Changed = Both; });
  for (Block *Each : std::exchange(Confused, {}))
    expose(Each, Exposure::Lost);
}

static const Guard *commonGuards(const Guard *Left, const Guard *Right) {
  while (Left != Right) {
    const Guard *&Longer =
        !Right || (Left && Left->Length >= Right->Length) ? Left : Right;
    Longer = Longer->Outer;
  }
  return Left;
}

bool Store::join(const State &Other) {
  if (!Now.IsReachable || !Other.IsReachable) {
    if (Other.IsReachable)
      Now = Other;
    return false;
  }
  bool LostConstant = false;
  auto JoinCells = [&](unsigned Key, const Value *Left,
                       const Value *Right) -> const Value * {
    // One path has not yet read what the caller left there.
    if (const auto &[Owner, Offset, Reach] = Cells[Key];
        (!Left || !Right) && Owner->From && Offset.constant() &&
        !Owner->isChangedAt(Offset.fixedPart()))
      return nullptr;
    const Value Both =
        either(Left ? *Left : Value(), Right ? *Right : Value(), Other);
    // A pointer that already moves by an unknown amount has nothing to lose.
    LostConstant |=
        Left && (Left->constant() || Left->Target) &&
        (Both.Target != Left->Target ||
         (Both.Number != Left->Number && Left->Number->constant())) &&
        (!Left->Target || Left->Target->Exposed != Exposure::Lost);
    return Both.isKnown() ? &Values.emplace_back(Both) : nullptr;
  };
  Now.Private.merge(Other.Private, Arena, JoinCells);
  Now.Shared.merge(Other.Shared, Arena, JoinCells);
  Now.Conditions.merge(
      Other.Conditions, Arena,
      [&](unsigned Id, const Condition *Left, const Condition *Right) {
        // The result may be this one.
        static const Condition Plain;
        if (IsOnEveryPath[Id])
          return either(Left ? Left : &Plain, Right ? Right : &Plain);
        return either(Left, Right);
      });
  Now.Path.join(Other.Path);
  Now.Running.join(Other.Running);
  Now.Guards = commonGuards(Now.Guards, Other.Guards);
  finishJoin();
  assert(Confused.empty() && Merged.empty() && "a join leaves nothing undone");
  return LostConstant;
}

void Store::generalise(const State &Before) {
  auto Widen = [&](unsigned, const Value *After,
                   const Value *Old) -> const Value * {
    if (!After || !Old || After->Number == Old->Number ||
        After->Target != Old->Target || After->isNull())
      return After;
    // A counter goes on as it began, so it never has its first value again.
    const std::optional<int64_t> Stride =
        (*After->Number - *Old->Number).constant();
    Value &Later = Values.emplace_back(*After);
    Later.Number =
        Stride ? *After->Number + Fresh.count() * *Stride : Fresh.any();
    return &Later;
  };
  Now.Private.merge(Before.Private, Arena, Widen);
  Now.Shared.merge(Before.Shared, Arena, Widen);
  Now.Conditions.merge(
      Before.Conditions, Arena,
      [&](unsigned, const Condition *After, const Condition *Old) {
        if (!After || (Old && Old->Size == After->Size))
          return After;
        Condition &Later = Conditions.emplace_back(*After);
        Later.Size = Later.Capacity = std::nullopt;
        return static_cast<const Condition *>(&Later);
      });
}

} // namespace clang::cudatidy
