#include "checks/analysis/memory/state/Givens.h"

namespace clang::cudatidy {

Value Givens::adopt(const Value &Unknown, Provenance From) {
  Block *Target = Unknown.Target;
  if (!Target) {
    if (const Atom *Which =
            Unknown.Number ? Unknown.Number->soleAtom() : nullptr)
      Numbers.emplace_back(Which, From);
    return Unknown;
  }
  Target->From = From;
  Target->IsSet =
      From.Is == Provenance::Kind::Argument || From.Is == Provenance::Kind::Cell
          ? Fresh.within({0, 1})
          : 1;
  if (From.Is != Provenance::Kind::Global)
    Target->Exposed = From.Is == Provenance::Kind::Cell
                          ? Blocks[From.Index]->Exposed
                          : Exposure::Private;
  // It stays so until the function writes to it.
  Heap.change(Target, [](Condition &Given) { Given.IsFresh = true; });
  Blocks[Target->Id] = Target;
  return Unknown;
}

std::optional<Value> Givens::initialAt(const Value &Place,
                                       llvm::function_ref<Value()> Conjure) {
  const Block *Owner = Place.Target;
  const std::optional<int64_t> Offset =
      Owner && Owner->From ? Place.Number->constant() : std::nullopt;
  if (!Offset || Owner->isChangedAt(*Offset) ||
      Owner->Exposed == Exposure::Lost ||
      (Owner->Exposed == Exposure::Shared && Heap.hasForgottenShared()))
    return std::nullopt;
  const auto [Entry, IsNew] = Initial.try_emplace({Owner->Id, *Offset});
  if (IsNew)
    Entry->second = adopt(Conjure(), {Provenance::Kind::Cell, Owner->Id,
                                      *Offset, Heap.hasForgottenShared()});
  return Entry->second;
}

} // namespace clang::cudatidy
