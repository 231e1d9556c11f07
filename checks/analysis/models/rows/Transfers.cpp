// Copies, fills and computations.

#include "checks/analysis/models/rows/RowModel.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

/// No kernel can change a __constant__ variable, so what is put there is known.
static Value destinationOf(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Value Symbol = valueFor(Role::Symbol, Site, Arguments);
  if (Site[Role::Destination] || !Symbol.Target || !Symbol.Target->Variable ||
      !Symbol.Target->Variable->hasAttr<CUDAConstantAttr>())
    return valueFor(Role::Destination, Site, Arguments);
  const auto Offset = valueFor(Role::Offset, Site, Arguments).amount();
  return Offset ? Symbol.plus(*Offset) : Value();
}

/// The first operand that is written, or the first that is not.
static Value firstOf(ArrayRef<Footprint> Operands, bool Writes) {
  const Footprint *Found = llvm::find_if(
      Operands, [&](const Footprint &Each) { return Each.Writes == Writes; });
  return Found == Operands.end() ? Value() : Found->Pointer;
}

/// The host itself does a copy that the GPU has no part in, or cannot finish.
bool RowModel::isDoneByHost(const ApiCall &Site,
                            ArrayRef<Footprint> Operands) const {
  const Space Into = Heap.readingOf(firstOf(Operands, true)).space();
  const Space From = Heap.readingOf(firstOf(Operands, false)).space();
  return Site.Api->Does == Effect::Copy &&
         (Into == Space::Host ||
          (Into == Space::Pinned &&
           (From == Space::Host || From == Space::Pinned)) ||
          (kindSaysDevice(Site, Role::Source, TU.AST) == false &&
           kindSaysDevice(Site, Role::Destination, TU.AST) == false));
}

/// Nothing for a call that has no stream of its own.
std::optional<Value> RowModel::streamOf(const ApiCall &Site,
                                        ArrayRef<Value> Arguments) {
  if (Site.Api->Does == Effect::Compute)
    return Heap.read(
        cellOf(valueFor(Role::Context, Site, Arguments), ContextCell::Stream));
  if (Site.Api->position(Role::Stream) >= 0)
    return valueFor(Role::Stream, Site, Arguments);
  if (!Site[Role::Sizes])
    return std::nullopt;
  Order.noteHandle(Site.Arguments.back(), Arguments.back());
  return Order.resolve(Arguments.back());
}

/// Carries along the numbers and pointers that are known to be in a source.
void RowModel::moveCells(const ApiCall &Site, ArrayRef<Value> Arguments,
                         ArrayRef<Footprint> Operands) {
  const Value To = destinationOf(Site, Arguments);
  const Value From = valueFor(Role::Source, Site, Arguments);
  const bool IsPlain =
      Site.Api->Does != Effect::Compute && Site.Api->position(Role::Stride) < 0;
  const std::optional<Term> Bytes =
      IsPlain ? Footprints(Mem, Site, Arguments).statedBytes() : std::nullopt;
  for (const Footprint &Each : Operands)
    if (Each.Writes && Each.Pointer != To)
      Heap.forget(Each.Pointer, Each.Argument == Site[Role::Answer]
                                    ? Each.Bytes
                                    : std::nullopt);
  // Filling a member with zeros stores no pointer in it.
  if (Site.Api->position(Role::Value) < 0 && Holders::isHolder(To.Names))
    Mem.Held.noteStore(To.Names, nullptr);
  if (Bytes && From.Target)
    Heap.copy(To, From, Bytes);
  else
    Heap.forget(To, Bytes);
  // A kernel may get at pointers whose copies are not followed.
  if (Site.Api->Does == Effect::Copy &&
      (!To.Target || Site.Api->Of == Library::Cublas))
    for (const Footprint &Each : Operands)
      for (const Value &Inner :
           Heap.pointersIn(Each.Reads ? Each.Pointer : Value(), std::nullopt))
        Mem.giveAway(Inner);
}

void RowModel::transfer(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Effect Does = Site.Api->Does;
  Footprints Reader(Mem, Site, Arguments);
  const SmallVector<Footprint> Operands = Reader.all();
  const Side OfContext = Reader.sideOfContext();
  const bool IsOnHost = Does == Effect::HostAccess ||
                        (Site[Role::Generated] && OfContext == Side::Host);
  const std::optional<Value> Own = streamOf(Site, Arguments);
  const Value Stream = Own ? *Own : Order.byDefault();
  const bool Queues = Own && !IsOnHost && !isDoneByHost(Site, Operands) &&
                      (OfContext == Side::Device ||
                       !(Site[Role::Answer] || Site[Role::Generated]));
  const Value To = firstOf(Operands, true);
  auto IsOnDevice = [&](const Value &Pointer) {
    return Heap.readingOf(Pointer).space() == Space::Device;
  };
  // Work within device memory never makes the host wait.
  const bool Returns =
      Queues || IsOnHost ||
      (Does != Effect::Compute && IsOnDevice(To) &&
       (Does == Effect::Set || IsOnDevice(firstOf(Operands, false))));
  const bool MayFillOrdinary =
      Does == Effect::Copy &&
      kindSaysDevice(Site, Role::Destination, TU.AST) != true &&
      !llvm::is_contained(Site.Api->OnDevice, Role::Destination);
  if (!IsOnHost)
    Order.submit(Site.Node, Stream);

  SmallVector<Task, 2> Running;
  for (const Footprint &Each : Operands) {
    Mem.noteAccess(
        Each.Argument, Each.Pointer,
        Does == Effect::HostAccess ? Access::By::Host : Access::By::Transfer,
        Each.Bytes, Each.Reads, Each.Writes, Site.Node, Each.Expected);
    // A factor on the host is read before the call returns.
    const bool IsFactor = Does == Effect::Compute && !Each.Writes &&
                          Each.Expected != Side::Device;
    if (IsOnHost || IsFactor)
      continue;
    const Task Started{
        {Site.Node, Mem.Context, Site[Role::Stream], Each.Writes},
        Each.Pointer,
        Each.IsDense || Each.Bytes == Term() ? Each.Bytes : Term(1)};
    Order.queue(Started, Each.Argument, Stream);
    if (Queues && Mem.mayRace(Each.Pointer, Site.Node))
      Running.push_back(Started);
  }
  // The caller's memory may be of a kind that makes the copy wait.
  if (!Returns || (Own && MayFillOrdinary && To.Target && To.Target->From))
    Now.Running.waitFor(Stream);
  // It also waits if the memory is ordinary.
  if (MayFillOrdinary && Heap.readingOf(To).space() == Space::Unknown)
    Now.Running.forgetQueued();
  for (const Task &Started : Running)
    Mem.start(Started, Stream);
  moveCells(Site, Arguments, Operands);
}

} // namespace clang::cudatidy
