// What kind of memory a pointer member or a global pointer holds, judged by
// everything that the unit stores in it. This is what a method knows of its
// object when the caller is not in sight.

#pragma once

#include "checks/analysis/memory/state/Value.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

class Holders {
public:
  explicit Holders(Unit &TU) : TU(TU) {}

  static bool isHolder(const ValueDecl *Named);

  /// A null target stands for a pointer that may be anything.
  void noteStore(const ValueDecl *Holder, const Block *Target);
  /// For the questions to other units that the next function brings up.
  llvm::SetVector<unsigned> &startLog() { return Logs.emplace_back(); }
  /// Records that the analysis has followed what this use of a holder does.
  void noteVisit(const Expr *Use) { Visited.insert(Use); }

  // The rest may be asked once every function has been followed.

  /// Fills in the blocks that were read from holders.
  void resolve(std::deque<Block> &Blocks);
  /// A block that has what all that it may hold shares, or null.
  const Memory *commonTo(const ValueDecl *Holder);
  /// The same for what this unit stores in it. That is of an unknown space if
  /// it may be anything, and nothing if the unit stores nothing.
  std::optional<Memory> storedIn(const ValueDecl *Holder);
  /// If it may be anything, the fewest questions whose answers might change
  /// that.
  std::optional<ArrayRef<unsigned>> doubtsAbout(const ValueDecl *Holder) const;
  /// Gives a block that was read from a holder what is known of that.
  static void describe(Block &Read, const Memory &Known);

private:
  bool hasUnseenStores(const ValueDecl *Holder) const;

  struct Put {
    const Block *Target;
    /// Which log the function has, and how long that was by then.
    size_t Log;
    size_t Asked;
  };

  Unit &TU;
  llvm::DenseMap<const ValueDecl *, std::vector<Put>> Stored;
  std::deque<llvm::SetVector<unsigned>> Logs{1};
  llvm::DenseSet<const Expr *> Visited;
  std::map<const ValueDecl *, std::optional<Memory>> Common;
};

} // namespace clang::cudatidy
