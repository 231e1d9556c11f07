#include "checks/analysis/symbolic/Term.h"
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

Term Term::of(Unknown Which) {
  Term Made;
  Made.Terms.emplace_back(Which, 1);
  return Made;
}

std::optional<int64_t> Term::constant() const {
  return Terms.empty() ? std::optional(Fixed) : std::nullopt;
}

Term::Unknown Term::soleUnknown() const {
  return Fixed == 0 && Terms.size() == 1 && Terms[0].second == 1
             ? Terms[0].first
             : 0;
}

int64_t Term::commonFactor() const {
  int64_t Factor = commonDivisor(Fixed, 0);
  for (const auto &[Which, Multiple] : Terms)
    Factor = commonDivisor(Factor, Multiple);
  return Factor;
}

Term Term::operator+(const Term &Other) const {
  Term Sum = *this;
  Sum.Fixed = plus(Fixed, Other.Fixed);
  for (const auto &Addend : Other.Terms) {
    auto *At = llvm::lower_bound(Sum.Terms, Addend, llvm::less_first());
    if (At == Sum.Terms.end() || At->first != Addend.first)
      Sum.Terms.insert(At, Addend);
    else
      At->second = plus(At->second, Addend.second);
  }
  llvm::erase_if(Sum.Terms,
                 [](const auto &Addend) { return Addend.second == 0; });
  return Sum;
}

Term Term::operator*(int64_t Factor) const {
  Term Scaled(times(Fixed, Factor));
  for (const auto &[Which, Multiple] : Terms)
    if (times(Multiple, Factor) != 0)
      Scaled.Terms.emplace_back(Which, times(Multiple, Factor));
  return Scaled;
}

std::optional<Term> Term::dividedBy(int64_t Divisor) const {
  if (Divisor <= 0 || commonFactor() % Divisor != 0)
    return std::nullopt;
  Term Quotient = *this;
  Quotient.Fixed /= Divisor;
  for (auto &[Which, Multiple] : Quotient.Terms)
    Multiple /= Divisor;
  return Quotient;
}

bool Term::exceeds(const Term &Other) const {
  const Term Gap = *this - Other;
  return Gap != 0 && Gap.Fixed >= 0 &&
         llvm::all_of(Gap.Terms,
                      [](auto &Addend) { return Addend.second > 0; });
}

std::optional<int64_t> Term::minimum() const {
  return llvm::all_of(Terms,
                      [](auto &Addend) {
                        return Addend.first % 2 == 1 && Addend.second > 0;
                      })
             ? std::optional(Fixed)
             : std::nullopt;
}

bool Term::mayEqual(const Term &Other) const {
  const Term Gap = *this - Other;
  const int64_t Step = (Gap - Gap.Fixed).commonFactor();
  return Step == 0 ? Gap.Fixed == 0 : Gap.Fixed % Step == 0;
}

Term Unknowns::product(const Term &Left, const Term &Right) {
  constexpr size_t MostTerms = 16;
  constexpr int Multiply = -1;
  if (Left.Terms.size() * Right.Terms.size() > MostTerms)
    return any();
  Term Sum = Left * Right.Fixed + (Right - Right.Fixed) * Left.Fixed;
  for (const auto &[First, FirstMultiple] : Left.Terms)
    for (const auto &[Second, SecondMultiple] : Right.Terms)
      Sum = Sum + result(Multiply, Term::of(std::min(First, Second)),
                         Term::of(std::max(First, Second))) *
                      times(FirstMultiple, SecondMultiple);
  return Sum;
}

Term Unknowns::result(int Operation, const Term &Left, const Term &Right) {
  const auto [Known, IsNew] = Results.try_emplace({Operation, Left, Right});
  if (IsNew)
    Known->second =
        Left.minimum() >= 0 && Right.minimum() >= 0 ? count() : any();
  return Known->second;
}

} // namespace clang::cudatidy
