// One translation unit's share of a fix.
//
// A unit that only launches a kernel cannot know what the kernel's body needs,
// such as whether a size must travel with a pointer. So its edits are written
// in conditional pieces, and the unit with the definition names the conditions
// that hold. A fix within one unit is the simple case: one claim.

#pragma once

#include "checks/core/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <variant>

namespace clang::cudatidy {

/// How far the declaration that a fix changes can be seen.
enum class Reach : uint8_t {
  Unit,    ///< By no other translation unit.
  Linkage, ///< By one that declares it for itself.
  Header,  ///< By any that includes a header.
};

struct Claim {
  /// An empty condition always holds.
  struct Piece {
    std::string When;
    std::string Text;
  };
  /// Becomes the pieces whose conditions hold; with none, no edit.
  struct Draft {
    Location Where;
    std::vector<Piece> Pieces;
    std::string Separator;
  };
  struct Veto {
    std::string When;
    Note Why;
  };

  /// The same in every unit that sees the declaration.
  std::string Key;
  /// The identifier by which unchecked code would use the declaration.
  std::string Name;
  std::string Title;
  Reach Visible = Reach::Unit;
  /// Whether only the unit with the definition can say what is needed.
  bool AwaitsDefinition = false;
  std::optional<Location> Definition;
  std::vector<std::string> Needs;
  /// The conditions under which the fix involves a guess.
  std::vector<std::string> Guesses;
  std::vector<Draft> Drafts;
  std::vector<Veto> Vetoes;
};

/// A claim that several findings offer, and that is resolved once for them all.
using SharedClaim = std::shared_ptr<const Claim>;

inline SharedClaim share(Claim Share) {
  return std::make_shared<Claim>(std::move(Share));
}

/// Joins the claims on one declaration into a fix, or says what stops it.
std::variant<Fix, Note> resolve(llvm::ArrayRef<const Claim *> Claims);

/// Whether two edits cannot both be applied in a defined order.
bool collide(const Edit &Left, const Edit &Right);

} // namespace clang::cudatidy
