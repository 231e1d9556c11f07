// Which values in a kernel depend on the thread, and what follows from that.
//
// A kernel and its helpers are followed for all the threads of a block at once,
// with the sizes and arguments of a launch where they are known. So a condition
// that only looks as if it parted the threads is seen not to.

#pragma once

#include "checks/analysis/kernel/Lanes.h"
#include "checks/analysis/memory/facts/Facts.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

/// A barrier or a warp function that only some of its threads reach.
struct Divergence {
  const Expr *Site;
  /// The condition that parts the threads.
  const Expr *Condition;
  /// The call that leads from that condition to Site, if they are apart.
  const Expr *Through;
  /// For a barrier: each warp reaches it with all of its lanes, or with none.
  bool KeepsWarpsWhole = false;

  /// What stands for it in the function that has the condition.
  const Expr *place() const { return Through ? Through : Site; }
};

/// A lane calls a warp function with a mask that leaves it out.
struct Outsider {
  const Expr *Site;
  unsigned Lane;
  uint32_t Mask;
};

/// Two threads use the same shared memory, with no barrier in between.
struct Race {
  struct Use {
    const Expr *Node;
    unsigned Thread;
    bool Writes;
  };

  const VarDecl *Variable;
  Use First;
  Use Second;
  /// A statement between the two that the whole block reaches, or null.
  const Stmt *Between = nullptr;
};

/// A use of `extern __shared__` memory that the kernel is sure to make.
struct DynamicUse {
  const Expr *Node = nullptr;
  const VarDecl *Variable = nullptr;
  /// The least number of bytes that it needs.
  int64_t Bytes = 0;
};

struct ThreadFacts {
  std::vector<Divergence> Barriers;
  std::vector<Divergence> WarpCalls;
  std::vector<Outsider> Outsiders;
  std::vector<Race> Races;
  /// The one that needs the most.
  DynamicUse Dynamic;
  /// For each 32-bit product whose factors a launch decides, whether it wraps.
  llvm::DenseMap<const Expr *, bool> Wraps;
};

/// The number of blocks or threads along each axis, where it is known.
using Extent = std::array<std::optional<int64_t>, 3>;

Extent extentOf(const std::array<std::optional<Term>, 3> &Sizes);
/// The product of the three, if all are known.
std::optional<int64_t> volumeOf(const Extent &Sizes);

class ThreadDependence {
public:
  explicit ThreadDependence(Unit &TU);

  /// The facts of the kernels that use barriers, warp functions or shared
  /// memory, each over all of its launches.
  SmallVector<const ThreadFacts *> cooperating();
  const ThreadFacts &of(const FunctionDecl *Kernel);
  /// The dynamic shared memory that one launch needs.
  DynamicUse dynamicUseOf(const LaunchUse &Start);
  /// The definitions of the kernels, with the instances of templates.
  ArrayRef<const FunctionDecl *> kernels() const {
    return Kernels.getArrayRef();
  }

private:
  enum Feature : uint8_t { Cooperates = 1, HasDynamicMemory = 2 };

  unsigned featuresOf(const FunctionDecl *Function);
  void follow(const FunctionDecl *Kernel, const LaunchUse *Start,
              ThreadFacts &Into);

  Unit &TU;
  llvm::SetVector<const FunctionDecl *> Kernels;
  /// For all the instances of a kernel together.
  llvm::DenseMap<SourceLocation, unsigned> StepsTaken;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const ParmVarDecl *>>
      AlignedBounds;
  llvm::DenseMap<const FunctionDecl *, unsigned> Features;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const LaunchUse *>> Launches;
  std::map<const FunctionDecl *, ThreadFacts> Known;
};

} // namespace clang::cudatidy
