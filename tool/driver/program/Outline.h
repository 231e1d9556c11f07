// What a file defines and mentions, going by its tokens alone.
//
// It says which files are worth parsing, and in what order. A definition that a
// macro writes is missed, and so stays unseen code.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace clang::cudatidy {

/// The hash of an identifier. Zero is none.
using Word = uint32_t;

Word wordOf(StringRef Identifier);

struct Outline {
  /// Of a function that other files can call.
  struct Definition {
    Word Name;
    /// What comes before its `::`.
    Word Scope;
  };

  explicit Outline(const std::string &Text);

  bool mentions(Word Wanted) const {
    return llvm::binary_search(Words, Wanted);
  }

  std::vector<Definition> Defined;
  /// The members and globals that it declares with a `*`.
  std::vector<Word> Pointers;
  /// In order.
  std::vector<Word> Words;
  bool HasMain = false;
};

} // namespace clang::cudatidy
