// Carries out the rows of checks/cuda/libraries, and those of the allocators
// that the configuration declares.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/cuda/calls/Status.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

namespace {
class RowModel : public Model {
public:
  using Model::Model;

  std::optional<Value> intercept(const Call &Made, const Value &Place) override;

private:
  Value apply(const ApiCall &Site, ArrayRef<Value> Arguments);
  Value allocate(const ApiCall &Site, ArrayRef<Value> Arguments);
  void transfer(const ApiCall &Site, ArrayRef<Value> Arguments);
  bool isDoneByHost(const ApiCall &Site, ArrayRef<Value> Arguments) const;
  std::optional<Term> extentOf(const ApiCall &Site, ArrayRef<Value> Arguments,
                               int Operand = -1);
  void release(const ApiCall &Site, ArrayRef<Value> Arguments);
  void reset(const ApiCall &Site);

  Streams Order{Mem};
  bool HasAllocated = false;
  bool UsesSeveralDevices = false;
};
} // namespace

static Value valueFor(Role Wanted, const ApiCall &Site,
                      ArrayRef<Value> Arguments) {
  const auto Index = static_cast<size_t>(Site.Api->position(Wanted));
  return Index < Arguments.size() ? Arguments[Index] : Value();
}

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

Value RowModel::allocate(const ApiCall &Site, ArrayRef<Value> Arguments) {
  // An allocator from the configuration is known only by its name.
  const bool IsConfigured = Site.Api->Of == Library::Configured;
  // The end of a driver context frees its memory, and that is not followed.
  const bool IsOwned = IsConfigured || Site.Api->Of == Library::Driver;
  Block *Made = Heap.create({Memory::Kind::Allocation,
                             spaceOf(Site.Api->Allocator),
                             IsOwned ? Family::None : Site.Api->Allocator,
                             Site.Node,
                             nullptr,
                             nullptr,
                             {},
                             Mem.Context},
                            extentOf(Site, Arguments));
  // What a graph allocates, any graph may free.
  Made->HasEscaped = IsOwned || (Site[Role::Stream] && Now.Running.IsCapturing);
  HasAllocated |= Site.Api->isCuda();
  if (Site[Role::Stream]) {
    const Value Stream = valueFor(Role::Stream, Site, Arguments);
    Order.submit(Site.Node, Stream);
    if (Arguments.size() == 3)
      Order.queue({{Site.Node, Mem.Context, Site[Role::Stream], true},
                   Value::at(Made),
                   extentOf(Site, Arguments)},
                  addressedBy(Site[Role::Result]), Stream);
  } else if (Site.Api->isCuda()) {
    Order.noteAllocation(Site.Node);
  }
  Made->IsSizedByType = valueFor(Role::Bytes, Site, Arguments).IsInBytes;
  // A pool may hand out host or managed memory.
  if (Site.Api->position(Role::Stream) >= 0 && Arguments.size() > 3)
    Made->Where = Space::Unknown;
  Heap.change(Made, [&](Condition &New) { New.IsFresh = Site.Api->isCuda(); });
  if (!pointeeOf(Site.Node->getType()).isNull())
    return Value::at(Made);

  for (const auto &[Index, Argument] : llvm::enumerate(Site.Arguments)) {
    const QualType Type = withoutCasts(Argument)->getType();
    const bool IsReference = IsConfigured && Argument->isGLValue();
    const QualType Held = IsReference ? Type : pointeeOf(Type);
    if (IsConfigured
            ? Held.isNull() || !Held->isPointerType()
            : std::cmp_not_equal(Index, Site.Api->position(Role::Result)))
      continue;
    Made->Type = pointeeOf(Held);
    const Expr *Place = addressedBy(Argument);
    Mem.store(Arguments[Index], Value::at(Made), TU.AST.VoidPtrTy,
              Place ? Place : Argument);
    break;
  }
  Value Status = Mem.resultOf(Site.Node);
  Status.StatusOf = Made;
  return Status;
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

void RowModel::release(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const Value Freed = valueFor(Role::Freed, Site, Arguments);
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
    if (!Freed.Target || !streamOfAllocation(Freed.Target->Origin, TU))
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
                   !streamOfAllocation(Each.Origin, TU));
    if (IsOfDevice && Now.Conditions.find(Each.Id) &&
        Heap.conditionOf(&Each).State == Condition::Life::Alive)
      Order.end(Site.Node, &Each);
  }
}

std::optional<Value> RowModel::intercept(const Call &Made, const Value &) {
  const ApiFunction *ForRules = TU.get<RuntimeApi>().find(Made.Callee);
  const ApiCall Site{Made, ForRules ? ForRules : libraryRowOf(Made.Callee)};
  if (!Site.Api || Mem.Device)
    return std::nullopt;
  SmallVector<Value, 4> Arguments = Code.argumentsOf(Site);
  if (!Now.IsReachable)
    return Value();
  if (ForRules) {
    ApiUse Seen{{Mem.eventAt(Site.Node), Site}};
    for (const Value &Each : Arguments) {
      Seen.Arguments.push_back(Heap.readingOf(Each));
      Seen.IsGuarded |= Mem.eventAt(Site.Node, Each).IsGuarded;
    }
    Facts.ApiUses.push_back(std::move(Seen));
  }
  for (auto &&[Use, Argument, Given] :
       llvm::zip(Site.Api->Roles, Site.Arguments, Arguments))
    if (Use == Role::Stream || Use == Role::Event || Use == Role::Context) {
      Order.noteHandle(Argument, Given);
      // A library's own default stream does not follow the flags of this file.
      if (Use == Role::Stream && (Site.Api->isCuda() || !Given.isNull()))
        Given = Order.resolve(Given);
    } else if (Use == Role::Other && Given.Target &&
               Given.Target->Is != Memory::Kind::Stream) {
      if (const auto Bytes = sizeOf(pointeeOf(Argument->getType()), TU.AST))
        Heap.forget(Given, Bytes);
    }
  return apply(Site, Arguments);
}

Value RowModel::apply(const ApiCall &Site, ArrayRef<Value> Arguments) {
  auto Given = [&](Role Wanted) { return valueFor(Wanted, Site, Arguments); };
  const Value Pointer = Given(Role::Pointer);
  switch (Site.Api->Does) {
  case Effect::Allocate:
    return allocate(Site, Arguments);
  case Effect::Free:
    release(Site, Arguments);
    break;
  case Effect::Copy:
  case Effect::Set:
  case Effect::HostAccess:
  case Effect::Compute:
    transfer(Site, Arguments);
    break;
  case Effect::Register:
  case Effect::Unregister:
    // Other parts of it may still be registered.
    if (Pointer.Target &&
        (Site.Api->Does == Effect::Register || Pointer.Number == Term()))
      Heap.change(Pointer.Target, [&](Condition &Changed) {
        Changed.IsRegistered = Site.Api->Does == Effect::Register;
      });
    Now.Running.forgetQueued();
    break;
  case Effect::Keep:
    Mem.giveAway(Pointer);
    break;
  case Effect::Address:
    Mem.store(
        Given(Role::Result),
        Site[Role::Symbol]
            ? Value::at(Heap.discover(
                  {Memory::Kind::Unseen,
                   Heap.readingOf(Given(Role::Symbol)).space() == Space::Device
                       ? Space::Device
                       : Space::Unknown,
                   Family::None, Site.Node}))
            : Pointer,
        TU.AST.VoidPtrTy, Site.Node);
    break;
  case Effect::CreateStream:
  case Effect::CreateEvent:
  case Effect::CreateContext: {
    Memory Described{Memory::Kind::Stream};
    // An event has no ties to the default stream either.
    Described.IsNonBlockingStream = Given(Role::Flags).constant() == 1 ||
                                    Site.Api->Does == Effect::CreateEvent;
    const Value Handle = Value::at(Heap.create(Described));
    if (Site.Api->Does == Effect::CreateContext)
      Heap.write(Handle, Value::number(0));
    Heap.write(Given(Role::Handle), Handle);
    break;
  }
  case Effect::BindStream:
    Heap.write(Given(Role::Context), Given(Role::Stream));
    break;
  case Effect::Destroy:
    Order.end(Site.Node, Arguments.empty() ? nullptr : Arguments[0].Target);
    // A library waits for its work before it lets go of its own memory.
    if (Site[Role::Context])
      Now.Running.waitForAll();
    break;
  case Effect::Wait:
  case Effect::Poll: {
    const Value Awaited = Given(Site[Role::Event] ? Role::Event : Role::Stream);
    if (!Site[Role::Event])
      Order.noteWait(Site.Node, Arguments.empty() ? nullptr : &Awaited);
    if (Site.Api->Does == Effect::Wait || !isDiscarded(Site.Node, TU))
      Now.Running.waitFor(Awaited);
    break;
  }
  case Effect::Record:
    Now.Running.order(Given(Role::Stream), Given(Role::Event));
    break;
  case Effect::Follow:
    Now.Running.order(Given(Role::Event), Given(Role::Stream));
    break;
  case Effect::BeginCapture: {
    constexpr int64_t Relaxed = 2;
    Order.beginCapture(Site.Node, Given(Role::Stream),
                       Given(Role::Flags).constant().value_or(Relaxed) ==
                           Relaxed);
    break;
  }
  case Effect::EndCapture:
    Now.Running.IsCapturing = false;
    Now.Running.Certain.reset();
    break;
  case Effect::RunGraph:
    Heap.forgetShared();
    Order.runGraph(Given(Role::Stream));
    break;
  case Effect::SelectDevice:
    UsesSeveralDevices |= HasAllocated || Mem.LoopDepth > 0;
    // Each device has a default stream of its own.
    Now.Running.forgetQueued();
    Now.Running.Certain.reset();
    break;
  case Effect::Query:
    if (Pointer.Target)
      Machine::noteQuery(Pointer.Target);
    break;
  case Effect::Reset:
    reset(Site);
    break;
  case Effect::Inert:
    break;
  }
  return Mem.resultOf(Site.Node);
}

std::unique_ptr<Model> makeRowModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<RowModel>(Mem, Code);
}

} // namespace clang::cudatidy
