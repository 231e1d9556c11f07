#include "checks/analysis/kernel/Lanes.h"
#include "checks/analysis/memory/facts/Layout.h"

namespace clang::cudatidy {

Lanes lanes(LaneValues Values) {
  return std::make_shared<const LaneValues>(std::move(Values));
}

Lanes Team::each(llvm::function_ref<int64_t(unsigned)> Number) const {
  LaneValues Made;
  Made.Numbers.resize(BlockSize);
  for (const unsigned Thread : members())
    Made.Numbers[Thread] = Number(Thread);
  return lanes(std::move(Made));
}

Spread Team::spreadOf(const Lanes &Value) const {
  if (!Value->isKnown() || Value->Numbers.size() == 1)
    return Value->Varies;
  Spread Found = Spread::None;
  std::optional<unsigned> Before;
  for (const unsigned Thread : members()) {
    if (Before && (*Value)[*Before] != (*Value)[Thread]) {
      if (*Before / WarpSize == Thread / WarpSize)
        return Spread::Lanes;
      Found = Spread::Warps;
    }
    Before = Thread;
  }
  return Found;
}

Threads Team::where(const Lanes &Value) const {
  if (Value->Numbers.size() == 1)
    return (*Value)[0] ? Active : Threads();
  Threads Found;
  for (const unsigned Thread : members())
    Found[Thread] = (*Value)[Thread] != 0;
  return Found;
}

Lanes Team::compute(BinaryOperatorKind Operation, const Lanes &Left,
                    const Lanes &Right) const {
  if (Left->isKnown() && Right->isKnown() && Left->Target == Right->Target) {
    bool IsDefined = true;
    auto Number = [&](unsigned Thread) {
      const auto Result = fold(Operation, (*Left)[Thread], (*Right)[Thread]);
      IsDefined &= Result.has_value();
      return Result.value_or(0);
    };
    const Lanes Result = Left->Numbers.size() + Right->Numbers.size() == 2
                             ? uniform(Number(0))
                             : each(Number);
    return IsDefined ? Result : unknown(Spread::Unclear);
  }
  const Spread First = spreadOf(Left);
  const Spread Second = spreadOf(Right);
  const Spread Both = std::max(First, Second);
  if (Both == Spread::None)
    return unknown(Both);
  // `i - lane` and `i / width` are how code gets a value that threads share.
  if (std::min(First, Second) != Spread::None &&
      (Operation == BO_Sub || BinaryOperator::isComparisonOp(Operation)))
    return unknown(Spread::Unclear);
  if ((Left->IsData || First == Spread::None) &&
      (Right->IsData || Second == Spread::None))
    return lanes({{}, Both, nullptr, true});
  return unknown(llvm::is_contained({BO_Div, BO_Shr, BO_And}, Operation)
                     ? Spread::Unclear
                     : Both);
}

Lanes Team::advance(const Lanes &Address, const Lanes &Count,
                    int64_t Bytes) const {
  LaneValues Moved{{}, Spread::None, Address->Target};
  if (Address->Target && Address->isKnown() && Count->isKnown()) {
    auto Offset = [&](unsigned Thread) -> int64_t {
      return (*Address)[Thread] +
             (static_cast<uint64_t>((*Count)[Thread]) * Bytes);
    };
    if (Address->Numbers.size() + Count->Numbers.size() == 2)
      Moved.Numbers = {Offset(0)};
    else
      Moved.Numbers = each(Offset)->Numbers;
    return lanes(std::move(Moved));
  }
  Moved.Varies = std::max(spreadOf(Address), spreadOf(Count));
  if (Address->Target && Address->Numbers.size() == 1 && Count->IsData) {
    Moved.Numbers = Address->Numbers;
    Moved.IsData = true;
  }
  return lanes(std::move(Moved));
}

Lanes Team::convert(const Lanes &Value, QualType Type,
                    const ASTContext &AST) const {
  if (Type->isPointerType() || (!Value->isKnown() && !Value->Target))
    return Value;
  if (Value->Target || !Type->isIntegralOrEnumerationType())
    return unknown(spreadOf(Value));
  const Width Room = widthOf(Type, AST);
  if (Room.Bits >= 64)
    return Value;
  const bool IsBoolean = Type->isBooleanType();
  auto Held = [&](unsigned Thread) -> int64_t {
    return IsBoolean ? (*Value)[Thread] != 0 : Room.wrap((*Value)[Thread]);
  };
  if (Value->Numbers.size() == 1)
    return Held(0) == (*Value)[0] ? Value : uniform(Held(0));
  return llvm::all_of(
             members(),
             [&](unsigned Thread) { return Held(Thread) == (*Value)[Thread]; })
             ? Value
             : each(Held);
}

} // namespace clang::cudatidy
