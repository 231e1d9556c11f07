// How the analysis lays out PyTorch's objects. A tensor is one cell, which
// points to a header that its copies share. That points to the elements.

#pragma once

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

/// Offsets in a header, in TensorOptions, in a Device and in a list of sizes.
/// Each has those that suit it.
enum class TensorCell : uint8_t {
  /// Zero for the CPU, and one for a GPU.
  IsCuda,
  IsPinned,
  Elements,
  Count,
  /// The other sizes follow.
  FirstSize,
};

class TensorCells : MachineUser {
public:
  static constexpr int64_t MostSizes = 8;
  /// For IsCuda in options that name no device.
  static constexpr int64_t Unset = -1;

  explicit TensorCells(Machine &Mem) : MachineUser(Mem) {}

  static Value at(const Value &Object, TensorCell Which, int64_t Index = 0) {
    return Object.plus(llvm::to_underlying(Which) + Index);
  }

  Value headerOf(const Value &Tensor);
  Term isCuda(const Value &Object);
  /// The Count or one of the sizes.
  Term numberAt(const Value &Cell);
  void copySizes(const Value &To, const Value &From);
  /// Where an argument says that a tensor is to be, if it is one that does.
  std::optional<Term> deviceIn(const Expr *Argument, const Value &Given);
  /// A pointer to the first element.
  Value elementsOf(const Value &Header, QualType Element);

  /// Gives an object a new header.
  Value make(const Value &Tensor, const Term &IsCuda, Block *Elements);
  /// Empties an object, and ends the elements if nothing else keeps them.
  void letGo(const Value &Tensor, const Stmt *At);
  /// PyTorch may hand out again the device memory that it has taken back.
  void noteAllocation();

private:
  SmallVector<Block *> Cached;
};

} // namespace clang::cudatidy
