// The faults in the kernels of a unit, for the rules to word.

#pragma once

#include "checks/analysis/kernel/passes/Fault.h"

namespace clang::cudatidy {

using kernel::Extent;
using FaultKind = kernel::Fault::Kind;

Extent extentOf(const std::array<std::optional<Term>, 3> &Sizes);
/// The product of the three, if all are known.
std::optional<int64_t> volumeOf(const Extent &Sizes);

/// A fault, with the way back from its model to the code.
struct KernelFault : kernel::Fault {
  const kernel::Lowered *Code;

  const Stmt *statement(kernel::Place Where) const {
    return Code->Origins[Where].Node;
  }
  const Expr *node() const { return Code->expressionAt(At); }
  const Expr *other() const { return Code->expressionAt(Other); }
  /// The call that leads from the function of Other to At, or else null.
  const Expr *through() const { return Code->callTo(At, Other); }
  const LaunchUse *launch() const {
    return Setting ? Setting->Bound->Start : nullptr;
  }
  /// The buffer's name, in quotes.
  std::string buffer() const;
  /// Such as `with n = 1000, `. It is empty if no input matters.
  std::string circumstances() const;
  /// Such as `thread 3`, or `thread (0, 1) of block 2`.
  std::string actor(unsigned Which) const;
  std::optional<Witness> witness() const;
  /// How to show it on a GPU, as JSON. It is empty if no run can.
  std::string replay(Unit &TU) const;
  /// The launch, and the calls that lead to the fault.
  std::vector<Note> trail(Unit &TU) const;
};

/// A use of `extern __shared__` memory that the kernel is sure to make.
struct DynamicUse {
  const Expr *Node = nullptr;
  std::string Variable;
  /// The least number of bytes that it needs.
  int64_t Bytes = 0;
};

class Kernels {
public:
  explicit Kernels(Unit &TU);

  /// Those of some kinds, in all the kernels.
  std::vector<const KernelFault *> faults(ArrayRef<FaultKind> Kinds);
  /// For each 32-bit product that a launch decides, whether it wraps.
  const llvm::DenseMap<const Expr *, bool> &wraps();
  /// The dynamic shared memory that one launch needs.
  DynamicUse dynamicUseOf(const LaunchUse &Start);

  struct Entry {
    std::unique_ptr<kernel::Lowered> Code;
    std::vector<kernel::Binding> Bindings;
    /// A bit for each kind of fault that its own unit finds.
    uint64_t Faulty = 0;
  };
  /// The definitions of the kernels, with the instances of templates.
  ArrayRef<const FunctionDecl *> all() const { return Functions; }
  /// Null if its template has used up its budget, or no unit defines it.
  const Entry *entryOf(const FunctionDecl *Kernel);
  /// The same, once the faults are known.
  const Entry *judged(const FunctionDecl *Kernel);

private:
  void analyse();
  bool lower(const FunctionDecl *Kernel, Entry &Made);
  bool isFaultOfLaunch(const KernelFault &Seen);

  Unit &TU;
  Atoms Spare;
  std::vector<const FunctionDecl *> Functions;
  /// Those that are launched here, and defined in another unit.
  llvm::SetVector<const FunctionDecl *> Borrowed;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const LaunchUse *>> Launches;
  std::map<const FunctionDecl *, Entry> Entries;
  /// For all the instances of a template together.
  llvm::DenseMap<SourceLocation, uint64_t> Work;
  bool IsAnalysed = false;
  std::vector<KernelFault> Faults;
  llvm::DenseMap<const Expr *, bool> Wraps;
};

} // namespace clang::cudatidy
