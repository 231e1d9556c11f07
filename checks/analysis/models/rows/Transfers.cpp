// Copies, fills and computations.

#include "checks/analysis/models/rows/RowModel.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

/// In elements. Negative if it is not known.
static int64_t strideOf(const ApiCall &Site, ArrayRef<Value> Arguments,
                        int Operand) {
  const size_t Next = Operand + 1;
  return Next < std::min(Arguments.size(), Site.Api->Roles.size()) &&
                 Site.Api->Roles[Next] == Role::Stride
             ? Arguments[Next].constant().value_or(-1)
             : 1;
}

/// The bytes that a call works on, from an operand's start to its last element.
std::optional<Term> RowModel::extentOf(const ApiCall &Site,
                                       ArrayRef<Value> Arguments, int Operand) {
  std::optional<Term> Bytes = valueFor(Role::Bytes, Site, Arguments).amount();
  if (Site.Api->position(Role::Count) < 0)
    return Bytes;
  std::optional<Term> Count = valueFor(Role::Count, Site, Arguments).amount();
  if (Operand >= 0 && Site.Api->position(Role::Bytes) < 0)
    Bytes = sizeOf(pointeeOf(Site.Arguments[Operand]->getType()), TU.AST);
  if (Count && Count != Term()) {
    const int64_t Stride = strideOf(Site, Arguments, Operand);
    Count =
        Stride < 0 ? std::nullopt : std::optional((*Count - 1) * Stride + 1);
  }
  return Bytes && Count ? std::optional(Fresh.product(*Bytes, *Count))
                        : std::nullopt;
}

/// No kernel can change a __constant__ variable, so what is put there is known.
static Value destinationOf(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Value Symbol = valueFor(Role::Symbol, Site, Arguments);
  if (Site[Role::Destination] || !Symbol.Target || !Symbol.Target->Variable ||
      !Symbol.Target->Variable->hasAttr<CUDAConstantAttr>())
    return valueFor(Role::Destination, Site, Arguments);
  const auto Offset = valueFor(Role::Offset, Site, Arguments).amount();
  return Offset ? Symbol.plus(*Offset) : Value();
}

/// The host itself does a copy that the GPU has no part in, or cannot finish.
bool RowModel::isDoneByHost(const ApiCall &Site,
                            ArrayRef<Value> Arguments) const {
  auto SpaceOf = [&](Role Operand) {
    return Heap.readingOf(valueFor(Operand, Site, Arguments)).space();
  };
  const Space Into = SpaceOf(Role::Destination);
  return Site.Api->Does == Effect::Copy &&
         (Into == Space::Host ||
          (Into == Space::Pinned &&
           llvm::is_contained({Space::Host, Space::Pinned},
                              SpaceOf(Role::Source))) ||
          (kindSaysDevice(Site, Role::Source, TU.AST) == false &&
           kindSaysDevice(Site, Role::Destination, TU.AST) == false));
}

void RowModel::transfer(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Effect Does = Site.Api->Does;
  const Value To = destinationOf(Site, Arguments);
  // A context is one cell, which holds its stream.
  const bool HasStream = Site.Api->position(Role::Stream) >= 0;
  const Value Stream = Does == Effect::Compute
                           ? Heap.read(valueFor(Role::Context, Site, Arguments))
                       : HasStream ? valueFor(Role::Stream, Site, Arguments)
                                   : Order.byDefault();
  const bool Queues = Does == Effect::Compute
                          ? !Site[Role::Answer]
                          : HasStream && !isDoneByHost(Site, Arguments);
  auto IsOnDevice = [&](Role Operand) {
    return Heap.readingOf(valueFor(Operand, Site, Arguments)).space() ==
           Space::Device;
  };
  // Work within device memory never makes the host wait.
  const bool Returns =
      Queues || Does == Effect::HostAccess ||
      (Does != Effect::Compute && IsOnDevice(Role::Destination) &&
       (Does == Effect::Set || IsOnDevice(Role::Source)));
  // The caller's memory may be of a kind that makes the copy wait.
  const bool MayWait = Does == Effect::Copy && To.Target && To.Target->From &&
                       kindSaysDevice(Site, Role::Destination, TU.AST) != true;
  if (Does != Effect::HostAccess)
    Order.submit(Site.Node, Stream);

  SmallVector<Task, 2> Running;
  for (const auto &[Index, Use, Argument, Pointer] :
       llvm::zip(llvm::seq<int>(Arguments.size()), Site.Api->Roles,
                 Site.Arguments, Arguments)) {
    const bool Reads = Use == Role::Source || Use == Role::Updated;
    const bool Writes = Use == Role::Destination || Use == Role::Updated;
    if (!Reads && !Writes)
      continue;
    const std::optional<Term> Bytes = extentOf(Site, Arguments, Index);
    Mem.noteAccess(Argument, Pointer,
                   Does == Effect::HostAccess ? Access::By::Host
                                              : Access::By::Transfer,
                   Bytes, Reads, Writes, Site.Node);
    const Task Started{{Site.Node, Mem.Context, Site[Role::Stream], Writes},
                       Pointer,
                       strideOf(Site, Arguments, Index) == 1 ? Bytes : Term(1)};
    if (Does != Effect::HostAccess)
      Order.queue(Started, Argument, Stream);
    if (Queues && Mem.mayRace(Pointer, Site.Node))
      Running.push_back(Started);
    if (Writes && Pointer != To)
      Heap.forget(Pointer, std::nullopt);
  }
  if (!Returns || (HasStream && MayWait))
    Now.Running.waitFor(Stream);
  // It also waits if the memory is ordinary.
  if (Does == Effect::Copy && Heap.readingOf(To).space() == Space::Unknown &&
      kindSaysDevice(Site, Role::Destination, TU.AST) != true)
    Now.Running.forgetQueued();
  for (const Task &Started : Running)
    Mem.start(Started, Stream);
  if (const Value Result = valueFor(Role::Answer, Site, Arguments);
      Result.Target) {
    Heap.forget(Result,
                sizeOf(pointeeOf(Site[Role::Answer]->getType()), TU.AST));
    Heap.noteWritten(Result.Target);
  }

  const Value From = valueFor(Role::Source, Site, Arguments);
  const std::optional<Term> Bytes = Site.Api->position(Role::Stride) < 0
                                        ? extentOf(Site, Arguments)
                                        : std::nullopt;
  // Filling a member with zeros stores no pointer in it.
  if (Site.Api->position(Role::Value) < 0 && Holders::isHolder(To.Names))
    Mem.Held.noteStore(To.Names, nullptr);
  if (Bytes && From.Target)
    Heap.copy(To, From, Bytes);
  else
    Heap.forget(To, Bytes);
  // A kernel may get at pointers whose copies are not followed.
  if (Does == Effect::Copy && (!To.Target || Site.Api->Of == Library::Cublas))
    for (const Value &Inner : Heap.pointersIn(From, std::nullopt))
      Mem.giveAway(Inner);
}

} // namespace clang::cudatidy
