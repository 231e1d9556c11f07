#include "checks/analysis/models/rows/RowModel.h"
#include "checks/cuda/calls/Status.h"

namespace clang::cudatidy {

std::optional<Value> RowModel::intercept(const Call &Made, const Value &) {
  const ApiFunction *ForRules = TU.get<RuntimeApi>().find(Made.Callee);
  const ApiCall Site{Made, ForRules ? ForRules : libraryRowOf(Made.Callee)};
  if (!Site.Api || Mem.Device || (Made.isRejected() && !ForRules))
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
    if (llvm::is_contained(
            {Role::Stream, Role::Event, Role::Resource, Role::Context}, Use)) {
      Order.noteHandle(Argument, Given, Site.Api->Does == Effect::Destroy);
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
  case Effect::CreateResource:
  case Effect::CreateHostContext:
  case Effect::CreateDeviceContext:
    return create(Site, Arguments);
  case Effect::BindStream:
    Heap.write(cellOf(Given(Role::Context), ContextCell::Stream),
               Given(Role::Stream));
    break;
  case Effect::BindSide:
    Heap.write(cellOf(Given(Role::Context), ContextCell::Side),
               Given(Role::Flags));
    break;
  case Effect::Destroy:
    end(Site, Arguments);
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
    CapturesIntoGraph |= Site[Role::Resource] != nullptr;
    Order.beginCapture(Site.Node, Given(Role::Stream),
                       Given(Role::Flags).constant().value_or(Relaxed) ==
                           Relaxed);
    break;
  }
  case Effect::EndCapture:
    if (CapturesIntoGraph || !Now.Running.Certain)
      Mem.overwrite(Given(Role::Handle), sizeOf(TU.AST.VoidPtrTy, TU.AST));
    else
      create(Site, Arguments);
    Now.Running.IsCapturing = false;
    Now.Running.Certain.reset();
    break;
  case Effect::CallBack:
    Order.submit(Site.Node, Given(Role::Stream));
    Mem.giveAway(Pointer);
    Heap.forgetShared();
    // The function may tell the host that the work before it is done.
    if (!Now.Running.IsCapturing)
      Now.Running.waitFor(Given(Role::Stream));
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
