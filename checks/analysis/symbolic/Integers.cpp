#include "checks/analysis/symbolic/Integers.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cassert>

namespace clang::cudatidy {

int64_t Width::wrap(int64_t Number) const {
  assert(Bits > 0 && "an integer has at least one bit");
  if (Bits >= 64)
    return Number;
  return IsSigned ? llvm::SignExtend64(Number, Bits)
                  : Number & static_cast<int64_t>(llvm::maxUIntN(Bits));
}

std::optional<int64_t> fold(BinaryOperatorKind Operation, int64_t Left,
                            int64_t Right) {
  const auto Bits = static_cast<uint64_t>(Left);
  const bool Shifts = Right >= 0 && Right < 64;
  switch (Operation) {
  case BO_Add:
    return Bits + Right;
  case BO_Sub:
    return Bits - Right;
  case BO_Mul:
    return Bits * Right;
  case BO_Div:
    return Right > 0 ? std::optional(Left / Right) : std::nullopt;
  case BO_Rem:
    return Right > 0 ? std::optional(Left % Right) : std::nullopt;
  case BO_Shl:
    return Shifts ? std::optional<int64_t>(Bits << Right) : std::nullopt;
  case BO_Shr:
    return Shifts ? std::optional(Left >> Right) : std::nullopt;
  case BO_And:
    return Left & Right;
  case BO_Or:
    return Left | Right;
  case BO_Xor:
    return Left ^ Right;
  case BO_LT:
    return Left < Right;
  case BO_GT:
    return Left > Right;
  case BO_LE:
    return Left <= Right;
  case BO_GE:
    return Left >= Right;
  case BO_EQ:
    return Left == Right;
  case BO_NE:
    return Left != Right;
  case BO_LAnd:
    return Left != 0 && Right != 0;
  case BO_LOr:
    return Left != 0 || Right != 0;
  default:
    return std::nullopt;
  }
}

static bool isEndless(int64_t End) {
  return End == INT64_MIN || End == INT64_MAX;
}

Interval Interval::of(Width Type) {
  if (Type.Bits >= 64)
    return {Type.IsSigned ? INT64_MIN : 0, INT64_MAX};
  return Type.IsSigned
             ? Interval{llvm::minIntN(Type.Bits), llvm::maxIntN(Type.Bits)}
             : Interval{0, static_cast<int64_t>(llvm::maxUIntN(Type.Bits))};
}

Interval Interval::operator+(Interval Other) const {
  auto Add = [](int64_t Left, int64_t Right, int64_t NoBound) {
    int64_t Sum = 0;
    return isEndless(Left) || isEndless(Right) ||
                   llvm::AddOverflow(Left, Right, Sum)
               ? NoBound
               : Sum;
  };
  return {Add(Low, Other.Low, INT64_MIN), Add(High, Other.High, INT64_MAX)};
}

Interval Interval::operator*(Interval Other) const {
  auto Multiply = [](int64_t Left, int64_t Right) -> int64_t {
    int64_t Product = 0;
    if (Left != 0 && Right != 0 &&
        (isEndless(Left) || isEndless(Right) ||
         llvm::MulOverflow(Left, Right, Product)))
      return (Left < 0) == (Right < 0) ? INT64_MAX : INT64_MIN;
    return Product;
  };
  const auto [Least, Most] =
      std::minmax({Multiply(Low, Other.Low), Multiply(Low, Other.High),
                   Multiply(High, Other.Low), Multiply(High, Other.High)});
  return {Least, Most};
}

Interval Interval::operator/(int64_t Divisor) const {
  assert(Divisor > 0 && "a negative divisor would swap the ends");
  return {isEndless(Low) ? Low : Low / Divisor,
          isEndless(High) ? High : High / Divisor};
}

} // namespace clang::cudatidy
