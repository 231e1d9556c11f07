#include "checks/analysis/summary/format/TermArchive.h"

namespace clang::cudatidy {

TermPacker::TermPacker(const Atoms &Terms) {
  put(Terms.all().size());
  for (const Atom &Each : Terms.all()) {
    put(Each.Of != nullptr);
    if (Each.Of)
      put(*Each.Of);
    else
      put(Each.Values);
  }
}

void TermPacker::operator()(const Term &Number) {
  put(Number.fixedPart(), Number.addends().size());
  for (const auto &[Of, Multiple] : Number.addends())
    put(Of, Multiple);
}

TermUnpacker::TermUnpacker(llvm::StringRef Bytes, Atoms &Terms)
    : BasicUnpacker(Bytes), Terms(Terms) {
  const uint64_t Count = count();
  for (uint64_t Id = 1; Id <= Count && isSound(); ++Id) {
    if (Operation Made{}; count()) {
      take(Made);
      if (isSound())
        Terms.opaque(Made.Is, Made.Left, Made.Right);
    } else {
      Interval Values;
      take(Values);
      if (Values.Low > Values.High)
        reject();
      else if (Id > Terms.latest())
        Terms.within(Values);
    }
    // Each entry makes one atom.
    if (Terms.latest() < Id)
      reject();
  }
}

void TermUnpacker::operator()(BinaryOperatorKind &Operator) {
  if (const uint64_t Code = count(); Code <= BO_Comma)
    Operator = static_cast<BinaryOperatorKind>(Code);
  else
    reject();
}

void TermUnpacker::operator()(const Atom *&Which) {
  const uint64_t Id = count();
  Which = Id - 1 < Terms.latest() ? &Terms.all()[Id - 1] : nullptr;
}

void TermUnpacker::operator()(Term &Number) {
  Number = static_cast<int64_t>(count());
  for (uint64_t Left = count(); Left > 0 && isSound(); --Left) {
    Term::Addend Each{};
    take(Each.Of, Each.Multiple);
    if (Each.Of)
      Number = Number + Term::of(Each.Of) * Each.Multiple;
  }
}

} // namespace clang::cudatidy
