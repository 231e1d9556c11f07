#include "checks/analysis/kernel/lowering/Locals.h"

namespace clang::cudatidy::kernel {

void Locals::add(unsigned Id) {
  assert((All.empty() || All.back().first < Id) && "objects stay in order");
  All.emplace_back(Id, std::make_shared<Object>());
}

void Locals::dropFrom(unsigned Id) {
  while (!All.empty() && All.back().first >= Id)
    All.pop_back();
}

static auto positionOf(auto &All, unsigned Id) {
  const auto At = llvm::partition_point(
      All, [&](const auto &Each) { return Each.first < Id; });
  return At != All.end() && At->first == Id ? &At->second : nullptr;
}

const Object *Locals::find(unsigned Id) const {
  const auto *Found = positionOf(All, Id);
  return Found ? Found->get() : nullptr;
}

Object *Locals::change(unsigned Id) {
  auto *Found = positionOf(All, Id);
  if (Found && Found->use_count() > 1)
    *Found = std::make_shared<Object>(**Found);
  return Found ? Found->get() : nullptr;
}

Term Locals::digest(unsigned Id, Model &Kernel) const {
  const Object *Whole = find(Id);
  if (!Whole)
    return Kernel.unknown({});
  Term All = Whole->Rest.value_or(0);
  for (const auto &[Offset, Each] : Whole->Cells)
    All = Kernel.Terms.mix(All, Each.Held.Number);
  return All;
}

/// The cells that have a byte in common with a run of them.
static auto overlapping(auto &Cells, int64_t Offset, int64_t Bytes) {
  auto First = Cells.lower_bound(Offset);
  if (First != Cells.begin())
    if (const auto Before = std::prev(First);
        Before->first + Before->second.Bytes > Offset)
      First = Before;
  return llvm::make_range(First, Cells.lower_bound(Offset + Bytes));
}

static std::optional<int64_t> fixedOffset(const Value &Address) {
  const std::optional<int64_t> Offset = Address.Number.constant();
  return Offset && llvm::isInt<32>(*Offset) ? Offset : std::nullopt;
}

Value Locals::read(const Value &Address, int64_t Bytes, Model &Kernel) const {
  const Object *Whole = find(Address.Target);
  const std::optional<int64_t> Offset = fixedOffset(Address);
  if (!Whole || !Offset)
    return Kernel.Terms.mix(digest(Address.Target, Kernel), Address.Number);
  Term Found = Whole->Rest.value_or(0);
  for (const auto &[At, Each] : overlapping(Whole->Cells, *Offset, Bytes)) {
    if (At == *Offset && Each.Bytes == Bytes)
      return Each.Held;
    Found = Kernel.Terms.mix(Found, Each.Held.Number);
  }
  return Kernel.Terms.mix(Found, *Offset);
}

void Locals::fill(const Value &Address, int64_t Bytes, const Term &Source,
                  Model &Kernel) {
  Object *Whole = change(Address.Target);
  if (!Whole)
    return;
  if (const std::optional<int64_t> Offset = fixedOffset(Address)) {
    const auto Old = overlapping(Whole->Cells, *Offset, Bytes);
    Whole->Cells.erase(Old.begin(), Old.end());
    Whole->Rest = Whole->Rest ? Kernel.Terms.mix(*Whole->Rest, Source) : Source;
    return;
  }
  Whole->Rest = Kernel.Terms.mix(digest(Address.Target, Kernel),
                                 Kernel.Terms.mix(Source, Address.Number));
  Whole->Cells.clear();
}

void Locals::write(const Value &Address, int64_t Bytes, const Value &Held,
                   Model &Kernel) {
  const std::optional<int64_t> Offset = fixedOffset(Address);
  Object *Whole = change(Address.Target);
  if (!Whole || !Offset)
    return fill(Address, Bytes, Held.Number, Kernel);
  Term Split;
  for (const auto &[At, Each] : overlapping(Whole->Cells, *Offset, Bytes))
    if (At != *Offset || Each.Bytes != Bytes)
      Split = Kernel.Terms.mix(Split, Each.Held.Number);
  if (Split != 0)
    fill(Address, Bytes, Split, Kernel);
  Whole->Cells[*Offset] = {Held, Bytes};
}

} // namespace clang::cudatidy::kernel
