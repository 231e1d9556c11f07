// A launch or a device algorithm, while its device code is followed. It turns
// what that code does into events of the host's call.

#pragma once

#include "checks/analysis/memory/state/Model.h"

namespace clang::cudatidy {

class DeviceRun final : DeviceWatcher, MachineUser {
public:
  using Sizes = std::array<std::optional<Term>, 3>;

  DeviceRun(Machine &Mem, const Expr *Site)
      : MachineUser(Mem), Site(Site), Context(Mem.Context) {}

  /// Unknown where they are not set.
  Sizes Grid;
  Sizes Threads;
  Value Stream;
  const Expr *StreamNode = nullptr;

  /// The device's copy of an object that is passed by value.
  Value copyOf(const Value &Object, QualType Type);
  /// Follows device code, which gets at memory through the given arguments.
  void follow(ArrayRef<const Expr *> Arguments, ArrayRef<Value> Values,
              llvm::function_ref<void()> Body);
  /// For code that is not seen: it may write all that it can reach.
  void mayWriteAll();
  void noteUse(const Expr *Use, const Value &Pointer, bool Reads,
               bool Writes) override;

private:
  /// How the device code can get at a block, and what it does there.
  struct Route {
    const Expr *Argument;
    Value Pointer;
    bool IsIndirect;
    bool HasEscaped;
    /// Positions among the events.
    std::optional<size_t> FirstRead;
    std::optional<size_t> FirstWrite;
    bool MayBeWritten = false;
    /// One for each write, with no repeats.
    SmallVector<Span, 0> Written;
    /// The least offset of some of its uses, and whether they write.
    SmallVector<std::pair<Term, bool>, 0> Starts;
  };

  void noteKept(const Value &Pointer) override;
  std::optional<Value> builtin(const Expr *Node) override;
  void addRoutes(const Expr *Argument, const Value &Pointer, bool IsIndirect);
  Route *routeTo(const Block *Target);
  void noteStart(Route &Taken, const Value &Pointer, bool Writes);
  void finish(const Route &Each);

  const Expr *Site;
  const Activation *Context;
  std::vector<Route> Routes;
  /// The latest atom that the host has made.
  unsigned HostAtoms = 0;
  unsigned HostBranches = 0;
  /// Of one thread that stands for all: by Coordinate::Of, and then by axis.
  std::array<Sizes, 4> Coordinates;
};

} // namespace clang::cudatidy
