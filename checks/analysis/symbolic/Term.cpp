#include "checks/analysis/symbolic/Term.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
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

Term Term::of(const Atom *Which) {
  Term Made;
  Made.Addends.push_back({Which, 1});
  return Made;
}

std::optional<int64_t> Term::constant() const {
  return Addends.empty() ? std::optional(Fixed) : std::nullopt;
}

int64_t Term::multipleOf(const Atom *Which) const {
  for (const auto &[Of, Multiple] : Addends)
    if (Of == Which)
      return Multiple;
  return 0;
}

const Atom *Term::soleAtom() const {
  return Fixed == 0 && Addends.size() == 1 && Addends[0].Multiple == 1
             ? Addends[0].Of
             : nullptr;
}

const Operation *Term::operation() const {
  return soleAtom() ? soleAtom()->Of : nullptr;
}

int64_t Term::commonFactor() const {
  int64_t Factor = commonDivisor(Fixed, 0);
  for (const Addend &Each : Addends)
    Factor = commonDivisor(Factor, Each.Multiple);
  return Factor;
}

Term Term::upTo(unsigned Id) const {
  Term Older = *this;
  llvm::erase_if(Older.Addends,
                 [&](const Addend &Each) { return Each.Of->Newest > Id; });
  return Older;
}

unsigned Term::newest() const {
  unsigned Newest = 0;
  for (const Addend &Each : Addends)
    Newest = std::max(Newest, Each.Of->Newest);
  return Newest;
}

llvm::SmallVector<const Atom *> Term::unknowns() const {
  llvm::SmallVector<const Atom *> Found;
  llvm::SmallPtrSet<const Atom *, 16> Seen;
  llvm::SmallVector<const Term *> Left{this};
  while (!Left.empty())
    for (const auto &[Of, Multiple] : Left.pop_back_val()->Addends) {
      if (!Seen.insert(Of).second)
        continue;
      if (Of->Of)
        llvm::append_values(Left, &Of->Of->Left, &Of->Of->Right);
      else
        Found.push_back(Of);
    }
  std::ranges::sort(Found, {}, &Atom::Id);
  return Found;
}

Term Term::operator+(const Term &Other) const {
  Term Sum = *this;
  Sum.Fixed = plus(Fixed, Other.Fixed);
  for (const Addend &Each : Other.Addends) {
    Addend *At = llvm::partition_point(Sum.Addends, [&](const Addend &Mine) {
      return Mine.Of->Id < Each.Of->Id;
    });
    if (At == Sum.Addends.end() || At->Of != Each.Of)
      Sum.Addends.insert(At, Each);
    else if (At->Multiple = plus(At->Multiple, Each.Multiple);
             At->Multiple == 0)
      Sum.Addends.erase(At);
  }
  return Sum;
}

Term Term::operator*(int64_t Factor) const {
  Term Scaled(times(Fixed, Factor));
  for (const auto &[Of, Multiple] : Addends)
    if (times(Multiple, Factor) != 0)
      Scaled.Addends.push_back({Of, times(Multiple, Factor)});
  return Scaled;
}

std::optional<Term> Term::dividedBy(int64_t Divisor) const {
  if (Divisor <= 0 || commonFactor() % Divisor != 0)
    return std::nullopt;
  Term Quotient = *this;
  Quotient.Fixed /= Divisor;
  for (Addend &Each : Quotient.Addends)
    Each.Multiple /= Divisor;
  return Quotient;
}

Interval Term::values() const {
  Interval Sum = Interval::exactly(Fixed);
  for (const auto &[Of, Multiple] : Addends)
    Sum = Sum + Of->Values * Interval::exactly(Multiple);
  return Sum;
}

bool Term::exceeds(const Term &Other) const {
  const Term Gap = *this - Other;
  return Gap != 0 && Gap.Fixed >= 0 && reaches(Other);
}

bool Term::reaches(const Term &Other) const {
  const Term Gap = *this - Other;
  int64_t Least = Gap.Fixed;
  for (const Addend &Each : Gap.Addends) {
    if (Each.Multiple < 0)
      return false;
    Least = plus(Least, Each.Multiple);
  }
  return Least >= 0;
}

bool Term::mayEqual(const Term &Other) const {
  const Term Gap = *this - Other;
  const int64_t Step = (Gap - Gap.Fixed).commonFactor();
  return Step == 0 ? Gap.Fixed == 0 : Gap.Fixed % Step == 0;
}

std::string Term::spell(llvm::function_ref<std::string(const Atom *)> Name,
                        unsigned Depth) const {
  std::string Text;
  auto Add = [&](int64_t Multiple, llvm::StringRef Factor) {
    if (!Text.empty())
      Text += Multiple < 0 ? " - " : " + ";
    else if (Multiple < 0)
      Text = "-";
    if (const uint64_t Size = llvm::AbsoluteValue(Multiple);
        Size != 1 || Factor.empty())
      Text += std::to_string(Size) + (Factor.empty() ? "" : "*");
    Text += Factor;
  };
  auto Operand = [&](const Term &Whole) {
    if (Depth == 1 &&
        llvm::any_of(Whole.Addends, [](auto &Each) { return Each.Of->Of; }))
      return std::string("...");
    const std::string Inner = Whole.spell(Name, Depth - 1);
    return Whole.soleAtom() || Inner.find(' ') == std::string::npos
               ? Inner
               : "(" + Inner + ")";
  };
  for (const auto &[Of, Multiple] : Addends) {
    if (const Operation *Made = Of->Of) {
      const std::string Left = Operand(Made->Left);
      Add(Multiple, llvm::formatv("({0} {1} {2})", Left,
                                  BinaryOperator::getOpcodeStr(Made->Is),
                                  Operand(Made->Right))
                        .str());
    } else {
      Add(Multiple, Name(Of));
    }
  }
  if (Fixed != 0 || Text.empty())
    Add(Fixed, "");
  return Text;
}

} // namespace clang::cudatidy
