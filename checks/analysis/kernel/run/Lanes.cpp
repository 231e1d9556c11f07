#include "checks/analysis/kernel/run/Lanes.h"

namespace clang::cudatidy::kernel {

void LaneValues::inherit(const LaneValues &Other) {
  Rests = std::max(Rests, Other.Rests);
  Samples |= Other.Samples;
  IsBlurred |= Other.IsBlurred;
}

Lanes unclearLanes() {
  static const Lanes Unclear =
      std::make_shared<LaneValues>(LaneValues{{0}, Basis::Unclear});
  return Unclear;
}

Lanes lanes(LaneValues Values) {
  if (Values.Rests == Basis::Unclear)
    return unclearLanes();
  if (llvm::all_equal(Values.Numbers))
    Values.Numbers.truncate(1);
  if (Values.Rests != Basis::Known &&
      llvm::all_of(Values.Numbers, llvm::isInt<32>)) {
    Values.Rests = Basis::Known;
    Values.IsBlurred = false;
  }
  return std::make_shared<LaneValues>(std::move(Values));
}

int64_t stamp(int64_t Left, int64_t Right) {
  constexpr uint64_t Odd = 0x9E3779B97F4A7C15;
  constexpr unsigned Half = 32;
  auto Stir = [](uint64_t Bits) { return (Bits ^ (Bits >> Half)) * Odd; };
  const uint64_t Mixed = Stir(Stir(Stir(Left + Odd) + Right));
  // Never zero, and far enough from it not to pass for a known number.
  return static_cast<int64_t>((Mixed >> Half | 1) << Half);
}

void addTo(LaneValues &Sum, const LaneValues &Part, int64_t Multiple) {
  Sum.inherit(Part);
  if (Sum.Rests == Basis::Unclear)
    return;
  if (Part.Numbers.size() > Sum.Numbers.size())
    Sum.Numbers.assign(Part.Numbers.size(), Sum.Numbers.front());
  const size_t Count = Sum.Numbers.size();
  const size_t Stride = Part.Numbers.size() > 1;
  int64_t *const Into = Sum.Numbers.data();
  const int64_t *const From = Part.Numbers.data();
  for (size_t Each = 0; Each < Count; ++Each)
    Into[Each] = static_cast<int64_t>(
        Into[Each] + (static_cast<uint64_t>(From[Each * Stride]) * Multiple));
}

/// Nothing if the result takes a new stamp.
static std::optional<int64_t> computeIn(unsigned Thread, BinaryOperatorKind Is,
                                        const LaneValues &Left,
                                        const LaneValues &Right) {
  const int64_t First = Left[Thread];
  const int64_t Second = Right[Thread];
  const bool IsFirstKnown = Left.isKnownIn(Thread);
  const bool IsSecondKnown = Right.isKnownIn(Thread);
  // A sample may be larger than a real size, and must not wrap for that.
  if (Is == BO_And && (Second == UINT32_MAX || Second == INT64_MAX) &&
      (!IsFirstKnown || (Left.Samples != 0 && First >= 0)))
    return First;
  if ((IsFirstKnown && IsSecondKnown) ||
      (Is == BO_Mul && (IsFirstKnown || IsSecondKnown)))
    return fold(Is, First, Second);
  if (BinaryOperator::isComparisonOp(Is) &&
      stampPart(First) == stampPart(Second))
    return fold(Is, knownPart(First), knownPart(Second));
  return std::nullopt;
}

Lanes compute(BinaryOperatorKind Is, const LaneValues &Left,
              const LaneValues &Right) {
  LaneValues Result;
  Result.inherit(Left);
  Result.inherit(Right);
  if (Result.Rests == Basis::Unclear)
    return unclearLanes();
  const size_t Count = std::max(Left.Numbers.size(), Right.Numbers.size());
  Result.Numbers.resize(Count);
  bool HasStamps = false;
  for (unsigned Thread = 0; Thread < Count; ++Thread) {
    const std::optional<int64_t> Known = computeIn(Thread, Is, Left, Right);
    HasStamps |= !Known;
    Result.Numbers[Thread] =
        Known ? *Known : stamp(Left[Thread] ^ Is, Right[Thread]);
  }
  if (HasStamps) {
    Result.Rests = std::max(Result.Rests, Basis::Inputs);
    // To make a floating value of a known number keeps the threads apart.
    const bool IsConversion = Is == BO_Comma && Left.Rests == Basis::Known &&
                              Right.Numbers.size() == 1 && Right[0] == 1;
    // A divisor that is loaded may as well put a whole warp in one group.
    Result.IsBlurred |= Count > 1 && (Is == BO_Div || Is == BO_Shr) &&
                        Left.Rests == Basis::Known && Right.Numbers.size() == 1;
    Result.IsBlurred |= Count > 1 && !IsConversion &&
                        Result.Rests == Basis::Inputs && Is != BO_Mul &&
                        Is != BO_Rem && !BinaryOperator::isComparisonOp(Is) &&
                        !BinaryOperator::isLogicalOp(Is);
  }
  return lanes(std::move(Result));
}

Spread Team::spreadOf(const LaneValues &Value) const {
  if (Value.Rests == Basis::Unclear)
    return Spread::Unclear;
  Spread Found = Spread::None;
  std::optional<unsigned> Last;
  if (Value.Numbers.size() > 1)
    for (const unsigned Thread : members()) {
      if (Last && Value[Thread] != Value[*Last])
        Found = std::max(Found, Thread / WarpSize == *Last / WarpSize
                                    ? Spread::Lanes
                                    : Spread::Warps);
      Last = Thread;
    }
  return Found != Spread::None && Value.IsBlurred ? Spread::Unclear : Found;
}

} // namespace clang::cudatidy::kernel
