// The start and the end of streams, events, arrays, graphs and the handles of
// libraries.

#include "checks/analysis/models/rows/RowModel.h"

namespace clang::cudatidy {

void RowModel::plan(const Value &Context, const ApiCall &Site,
                    ArrayRef<Value> Arguments) {
  Term Lines = 1;
  std::optional<Term> Last;
  for (const auto &[Use, Given] : llvm::zip(Site.Api->Roles, Arguments)) {
    if (Use != Role::Points && Use != Role::Count)
      continue;
    if (!Given.amount())
      return;
    Lines = Fresh.product(Lines, Use == Role::Count ? *Given.Number
                                                    : Last.value_or(1));
    if (Use == Role::Points)
      Last = Given.Number;
  }
  if (!Last)
    return;
  Heap.write(cellOf(Context, ContextCell::Points),
             Value::number(Fresh.product(Lines, *Last)));
  Heap.write(
      cellOf(Context, ContextCell::HalfPoints),
      Value::number(Fresh.product(Lines, Fresh.apply(BO_Div, *Last, 2) + 1)));
}

Value RowModel::create(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Effect Does = Site.Api->Does;
  const Value Place = valueFor(Role::Handle, Site, Arguments);
  HasAllocated = true;
  Memory Described{Memory::Kind::Stream};
  Described.Origin = Site.Api->Releaser.empty() ? nullptr : Site.Node;
  Described.Context = Mem.Context;
  // An event has no ties to the default stream either.
  Described.IsNonBlockingStream =
      Does == Effect::CreateEvent ||
      valueFor(Role::Flags, Site, Arguments).constant() == 1;
  const Value Handle = Value::at(Heap.create(Described));
  if (Does == Effect::CreateHostContext ||
      Does == Effect::CreateDeviceContext) {
    Heap.write(cellOf(Handle, ContextCell::Stream), Value::number(0));
    Heap.write(cellOf(Handle, ContextCell::Side),
               Value::number(Does == Effect::CreateDeviceContext));
    plan(Handle, Site, Arguments);
  }
  const Value Dropped =
      Place.Target && Place.Number->constant() ? Heap.read(Place) : Value();
  Heap.write(Place, Handle);
  if (Place.Names)
    Mem.Lost.check(Dropped, Site.Node, Mem.function(), Place.Names);
  Value Status = Mem.resultOf(Site.Node);
  Status.StatusOf = Handle.Target;
  return Status;
}

void RowModel::end(const ApiCall &Site, ArrayRef<Value> Arguments) {
  if (Block *Handle = Arguments.empty() ? nullptr : Arguments[0].Target;
      Handle && Handle != Mem.ThreadStream)
    Heap.end(Handle, Site.Node, Mem.Context);
  // What has memory of its own waits for the work on that.
  if (Site[Role::Context] || Site.Api->Allocator != Family::None)
    Now.Running.waitForAll();
}

} // namespace clang::cudatidy
