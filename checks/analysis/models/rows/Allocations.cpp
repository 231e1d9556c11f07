// The start and the end of memory.

#include "checks/analysis/models/rows/RowModel.h"

namespace clang::cudatidy {

static Space spaceOf(Family Allocator) {
  switch (Allocator) {
  case Family::Device:
    return Space::Device;
  case Family::Managed:
    return Space::Managed;
  case Family::Pinned:
    return Space::Pinned;
  default:
    return Space::Host;
  }
}

Value RowModel::allocate(const ApiCall &Site, ArrayRef<Value> Arguments) {
  // An allocator from the configuration is known only by its name.
  const bool IsConfigured = Site.Api->Of == Library::Configured;
  // The end of a driver context frees its memory, and that is not followed.
  const bool IsOwned = IsConfigured || Site.Api->Of == Library::Driver;
  const QualType Returned = Site.Node->getType();
  // Thrust's device may be the CPU, as with its OpenMP system.
  if (Site.Api->Of == Library::Thrust && !isDeviceHandle(Returned))
    return Mem.resultOf(Site.Node);
  const std::optional<Term> Size =
      Footprints(Mem, Site, Arguments).statedBytes(pointeeOf(Returned));
  Block *Made = Heap.create({Memory::Kind::Allocation,
                             spaceOf(Site.Api->Allocator),
                             IsOwned ? Family::None : Site.Api->Allocator,
                             Site.Node,
                             nullptr,
                             nullptr,
                             {},
                             Mem.Context},
                            Size);
  // What a graph allocates, any graph may free.
  Made->HasEscaped = IsOwned || (Site[Role::Stream] && Now.Running.IsCapturing);
  HasAllocated |= Site.Api->isCuda();
  if (Site[Role::Stream]) {
    const Value Stream = valueFor(Role::Stream, Site, Arguments);
    Order.submit(Site.Node, Stream);
    if (Arguments.size() == 3)
      Order.queue({{Site.Node, Mem.Context, Site[Role::Stream], true},
                   Value::at(Made),
                   Size},
                  addressedBy(Site[Role::Result]), Stream);
  } else if (Site.Api->isCuda()) {
    Order.noteAllocation(Site.Node);
  }
  Made->IsSizedByType = valueFor(Role::Bytes, Site, Arguments).IsInBytes;
  // A pool may hand out host or managed memory.
  if (Site.Api->position(Role::Stream) >= 0 && Arguments.size() > 3)
    Made->Where = Space::Unknown;
  Heap.change(Made, [&](Condition &New) { New.IsFresh = Site.Api->isCuda(); });
  if (!pointeeOf(Returned).isNull())
    return Value::at(Made);

  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const QualType Type = withoutCasts(Argument)->getType();
    const bool IsReference = IsConfigured && Argument->isGLValue();
    const QualType Held = IsReference ? Type : pointeeOf(Type);
    if (IsConfigured
            ? Held.isNull() || !Held->isPointerType()
            : Argument != Site[Role::Result] && Argument != Site[Role::Pitched])
      continue;
    Made->Type = pointeeOf(Held);
    if (Argument == Site[Role::Pitched])
      Heap.forget(Arguments[Index], sizeOf(Held, TU.AST));
    const Expr *Place = addressedBy(Argument);
    Mem.store(Arguments[Index], Value::at(Made), TU.AST.VoidPtrTy,
              Place ? Place : Argument);
    break;
  }
  Value Status = Mem.resultOf(Site.Node);
  Status.StatusOf = Made;
  return Status;
}

void RowModel::release(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Value Freed = valueFor(Role::Freed, Site, Arguments);
  // The wrong call for a handle is one mistake, and not also a loss.
  if (Freed.Target && Freed.Target->Is == Memory::Kind::Stream)
    return Mem.giveAway(Freed);
  if (Site[Role::Stream]) {
    const Value Stream = valueFor(Role::Stream, Site, Arguments);
    Order.submit(Site.Node, Stream);
    Order.queue({{Site.Node, Mem.Context, Site[Role::Stream], true},
                 Freed,
                 Heap.readingOf(Freed).Now.Size},
                Site[Role::Freed], Stream);
    // It is freed whenever the graph runs.
    if (Now.Running.IsCapturing)
      return Mem.giveAway(Freed);
  } else if (Site.Api->Of != Library::C) {
    if (Freed.Target)
      Order.noteAllocation(Site.Node);
    // Only memory from a pool is freed without a wait.
    if (!Freed.Target || !streamOfAllocation(Freed.Target->Origin))
      Now.Running.waitForAll();
  }
  Mem.release(Site.Node, Freed, Site.Api->Allocator);
}

void RowModel::reset(const ApiCall &Site) {
  Now.Running.waitForAll();
  Mem.Lost.AreReported = false;
  if (Mem.Given || UsesSeveralDevices || Mem.LoopDepth > 0) {
    Now.Conditions = {};
    return;
  }
  for (Block &Each : Heap.blocks()) {
    const bool IsOfDevice =
        Each.Is == Memory::Kind::Elements
            ? Each.Where == Space::Device &&
                  Heap.conditionOf(&Each).Size.value_or(0) != 0
            : Each.Is == Memory::Kind::Stream ||
                  (Each.Is == Memory::Kind::Allocation &&
                   Each.Allocator != Family::None &&
                   Each.Allocator <= Family::Pinned &&
                   !streamOfAllocation(Each.Origin));
    if (IsOfDevice && Now.Conditions.find(Each.Id) &&
        Heap.conditionOf(&Each).State == Condition::Life::Alive)
      Heap.end(&Each, Site.Node, Mem.Context);
  }
}

} // namespace clang::cudatidy
