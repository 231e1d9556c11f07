#include "tool/driver/cache/Inputs.h"

namespace clang::cudatidy {

using enum Input::Kind;

bool InputChecker::holds(const Input &Seen) {
  const auto [Stamp, IsNew] = Stamps.try_emplace(Seen.Path);
  if (IsNew)
    Stamp->second = stampAt(Seen.Path, Seen.Seen);
  if (Seen.Seen == Absent || Stamp->second == 0)
    return Seen.Seen == Absent && Stamp->second == 0;
  if (Seen.Stamp == Stamp->second)
    return true;
  const auto [Hash, IsUnread] = Hashes.try_emplace({Seen.Path, Seen.Seen});
  if (IsUnread)
    Hash->second = hashAt(Seen.Path, Seen.Seen);
  return Hash->second == Seen.Hash;
}

bool InputChecker::holds(ArrayRef<Input> Inputs) {
  return llvm::all_of(Inputs, [&](const Input &Seen) { return holds(Seen); });
}

} // namespace clang::cudatidy
