#include "checks/analysis/models/rows/RowModel.h"
#include "checks/cuda/calls/Status.h"

namespace clang::cudatidy {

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
