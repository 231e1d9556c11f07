// A map from small numbers whose copies share structure. Copying one is free,
// and merging two costs only as much as they differ, which keeps the analysis
// linear in the length of a function.

#pragma once

#include "llvm/Support/Allocator.h"
#include <array>

namespace clang::cudatidy {

template <typename Item> class PersistentMap {
public:
  const Item *find(unsigned Key) const {
    const Node *At = Root;
    for (; At && Key != 0; Key /= Width)
      At = At->Children[Key % Width];
    return At ? At->Held : nullptr;
  }

  /// A null item removes the key.
  void set(unsigned Key, const Item *Held, llvm::BumpPtrAllocator &Arena) {
    const Node **Link = &Root;
    for (;; Key /= Width) {
      Node *Copy = new (Arena) Node(*Link ? **Link : Node());
      *Link = Copy;
      if (Key == 0) {
        Copy->Held = Held;
        return;
      }
      Link = &Copy->Children[Key % Width];
    }
  }

  /// Replaces each item that differs from Other's with what Combine gives for
  /// its key and the two items, either of which may be null.
  void merge(const PersistentMap &Other, llvm::BumpPtrAllocator &Arena,
             auto Combine) {
    Root = merge(Root, Other.Root, 0, 1, Arena, Combine);
  }

private:
  static constexpr unsigned Width = 8;

  struct Node {
    const Item *Held = nullptr;
    std::array<const Node *, Width> Children{};
  };

  static const Node *merge(const Node *Left, const Node *Right, unsigned Key,
                           unsigned Weight, llvm::BumpPtrAllocator &Arena,
                           auto &Combine) {
    if (Left == Right)
      return Left;
    Node Merged = Left ? *Left : Node();
    const Node Other = Right ? *Right : Node();
    if (Merged.Held != Other.Held)
      Merged.Held = Combine(Key, Merged.Held, Other.Held);
    bool IsEmpty = !Merged.Held;
    for (unsigned Digit = 0; Digit < Width; ++Digit) {
      Merged.Children[Digit] =
          merge(Merged.Children[Digit], Other.Children[Digit],
                Key + (Digit * Weight), Weight * Width, Arena, Combine);
      IsEmpty &= !Merged.Children[Digit];
    }
    return IsEmpty ? nullptr : new (Arena) Node(Merged);
  }

  const Node *Root = nullptr;
};

} // namespace clang::cudatidy
