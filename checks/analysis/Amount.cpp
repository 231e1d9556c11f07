#include "checks/analysis/Amount.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

namespace clang::cudatidy {

// Arithmetic wraps, as it does in the unsigned types that sizes have.
static int64_t plus(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(static_cast<uint64_t>(Left) + Right);
}

static int64_t times(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(static_cast<uint64_t>(Left) * Right);
}

static int64_t commonDivisor(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(
      std::gcd(llvm::AbsoluteValue(Left), llvm::AbsoluteValue(Right)));
}

Amount Amount::of(Unknown Which) {
  Amount Made;
  Made.Terms.emplace_back(Which, 1);
  return Made;
}

std::optional<int64_t> Amount::constant() const {
  return Terms.empty() ? std::optional(Fixed) : std::nullopt;
}

Amount::Unknown Amount::soleUnknown() const {
  return Fixed == 0 && Terms.size() == 1 && Terms[0].second == 1
             ? Terms[0].first
             : 0;
}

int64_t Amount::commonFactor() const {
  int64_t Factor = commonDivisor(Fixed, 0);
  for (const auto &[Which, Multiple] : Terms)
    Factor = commonDivisor(Factor, Multiple);
  return Factor;
}

Amount Amount::operator+(const Amount &Other) const {
  Amount Sum = *this;
  Sum.Fixed = plus(Fixed, Other.Fixed);
  for (const auto &Term : Other.Terms) {
    auto *At = llvm::lower_bound(Sum.Terms, Term, llvm::less_first());
    if (At == Sum.Terms.end() || At->first != Term.first)
      Sum.Terms.insert(At, Term);
    else
      At->second = plus(At->second, Term.second);
  }
  llvm::erase_if(Sum.Terms, [](const auto &Term) { return Term.second == 0; });
  return Sum;
}

Amount Amount::operator*(int64_t Factor) const {
  Amount Scaled(times(Fixed, Factor));
  for (const auto &[Which, Multiple] : Terms)
    if (times(Multiple, Factor) != 0)
      Scaled.Terms.emplace_back(Which, times(Multiple, Factor));
  return Scaled;
}

std::optional<Amount> Amount::dividedBy(int64_t Divisor) const {
  if (Divisor <= 0 || commonFactor() % Divisor != 0)
    return std::nullopt;
  Amount Quotient = *this;
  Quotient.Fixed /= Divisor;
  for (auto &[Which, Multiple] : Quotient.Terms)
    Multiple /= Divisor;
  return Quotient;
}

bool Amount::exceeds(const Amount &Other) const {
  const Amount Gap = *this - Other;
  return Gap != 0 && Gap.Fixed >= 0 &&
         llvm::all_of(Gap.Terms, [](auto &Term) { return Term.second > 0; });
}

std::optional<int64_t> Amount::minimum() const {
  return llvm::all_of(
             Terms,
             [](auto &Term) { return Term.first % 2 == 1 && Term.second > 0; })
             ? std::optional(Fixed)
             : std::nullopt;
}

bool Amount::mayEqual(const Amount &Other) const {
  const Amount Gap = *this - Other;
  const int64_t Step = (Gap - Gap.Fixed).commonFactor();
  return Step == 0 ? Gap.Fixed == 0 : Gap.Fixed % Step == 0;
}

Amount Unknowns::product(const Amount &Left, const Amount &Right) {
  constexpr size_t MostTerms = 16;
  constexpr int Multiply = -1;
  if (Left.Terms.size() * Right.Terms.size() > MostTerms)
    return any();
  Amount Sum = Left * Right.Fixed + (Right - Right.Fixed) * Left.Fixed;
  for (const auto &[First, FirstMultiple] : Left.Terms)
    for (const auto &[Second, SecondMultiple] : Right.Terms)
      Sum = Sum + result(Multiply, Amount::of(std::min(First, Second)),
                         Amount::of(std::max(First, Second))) *
                      times(FirstMultiple, SecondMultiple);
  return Sum;
}

Amount Unknowns::result(int Operation, const Amount &Left,
                        const Amount &Right) {
  const auto [Known, IsNew] = Results.try_emplace({Operation, Left, Right});
  if (IsNew)
    Known->second =
        Left.minimum() >= 0 && Right.minimum() >= 0 ? count() : any();
  return Known->second;
}

} // namespace clang::cudatidy
