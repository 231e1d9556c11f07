#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {

using Effect = ApiFunction::Effect;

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

/// The bytes that a call works on, if it has one run of them.
static std::optional<Term> bytesOf(const ApiCall &Site,
                                   ArrayRef<Value> Arguments, Unknowns &Fresh) {
  auto Bytes = valueFor(Role::Bytes, Site, Arguments).amount();
  if (!Bytes || Site.Api->position(Role::Count) < 0)
    return Bytes;
  const auto Count = valueFor(Role::Count, Site, Arguments).amount();
  return Count ? std::optional(Fresh.product(*Bytes, *Count)) : std::nullopt;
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

Value Interpreter::allocate(const ApiCall &Site, ArrayRef<Value> Arguments) {
  // An allocator from the configuration is known only by its name.
  const bool IsConfigured = Site.Api->Roles.empty();
  Block *Made = Heap.create({Memory::Kind::Allocation,
                             spaceOf(Site.Api->Allocator),
                             IsConfigured ? Family::None : Site.Api->Allocator,
                             Site.Node,
                             nullptr,
                             nullptr,
                             {},
                             Top->Context},
                            bytesOf(Site, Arguments, Heap.Fresh));
  Made->HasEscaped = IsConfigured;
  Made->IsSizedByType = valueFor(Role::Bytes, Site, Arguments).IsInBytes;
  // A pool may hand out host or managed memory.
  if (Site.Api->position(Role::Stream) >= 0 && Arguments.size() > 3)
    Made->Where = Space::Unknown;
  JustAllocated = Made;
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
    store(Arguments[Index], Value::at(Made), TU.AST.VoidPtrTy,
          Place ? Place : Argument);
    break;
  }
  return resultOf(Site.Node);
}

void Interpreter::transfer(const ApiCall &Site, ArrayRef<Value> Arguments) {
  const bool IsAsync = Site.Api->position(Role::Stream) >= 0;
  const bool OnHost = Site.Api->Does == Effect::HostAccess;
  auto SpaceOf = [&](Role Operand) {
    return Heap.readingOf(valueFor(Operand, Site, Arguments)).space();
  };
  const Space Into = SpaceOf(Role::Destination);
  // The host itself does a copy that the GPU has no part in, or cannot finish.
  const bool IsOnHost =
      Site.Api->Does == Effect::Copy &&
      (Into == Space::Host ||
       (Into == Space::Pinned &&
        llvm::is_contained({Space::Host, Space::Pinned},
                           SpaceOf(Role::Source))) ||
       (kindSaysDevice(Site, Role::Source, TU.AST) == false &&
        kindSaysDevice(Site, Role::Destination, TU.AST) == false));
  if (IsAsync ? IsOnHost
              : Site.Api->Does == Effect::Copy ||
                    (Site.Api->Does == Effect::Set && Into != Space::Device))
    Now.Running.waitFor(IsAsync ? valueFor(Role::Stream, Site, Arguments)
                                : Value::number(0));
  const std::optional<Term> Bytes = bytesOf(Site, Arguments, Heap.Fresh);
  for (const auto &[Letter, Argument, Pointer] :
       llvm::zip(Site.Api->Roles, Site.Arguments, Arguments)) {
    const bool Writes = static_cast<Role>(Letter) == Role::Destination;
    if (!Writes && static_cast<Role>(Letter) != Role::Source)
      continue;
    noteAccess(Argument, Pointer,
               OnHost ? Access::By::Host : Access::By::Transfer, Bytes, !Writes,
               Writes, Site.Node);
    const Space Where = Heap.readingOf(Pointer).space();
    if (IsAsync && !IsOnHost &&
        (Where == Space::Pinned || Where == Space::Managed))
      Now.Running.add({Site.Node, Top->Context, Site[Role::Stream], Writes},
                      valueFor(Role::Stream, Site, Arguments), Pointer, Bytes);
  }

  const Value To = destinationOf(Site, Arguments);
  const Value From = valueFor(Role::Source, Site, Arguments);
  // Filling a member with zeros stores no pointer in it.
  if (Site.Api->position(Role::Value) < 0 && Holders::isHolder(To.Names))
    Out.Held.noteStore(To.Names, nullptr);
  if (Bytes && From.Target)
    Heap.copy(To, From, Bytes);
  else
    Heap.forget(To, Bytes);
  // A kernel may get at what was copied to a symbol.
  if (!To.Target && Site.Api->Does == Effect::Copy)
    for (const Value &Inner : Heap.pointersIn(From, std::nullopt))
      giveAway(Inner);
}

Value Interpreter::callRuntime(const ApiCall &Site) {
  const SmallVector<Value, 4> Arguments = argumentsOf(Site);
  auto Given = [&](Role Wanted) { return valueFor(Wanted, Site, Arguments); };
  if (!Now.IsReachable)
    return {};
  JustAllocated = nullptr;
  ApiUse Seen{{eventAt(Site.Node), Site}};
  for (const Value &Each : Arguments) {
    Seen.Arguments.push_back(Heap.readingOf(Each));
    Seen.IsGuarded |= eventAt(Site.Node, Each).IsGuarded;
  }
  Out.Facts.ApiUses.push_back(std::move(Seen));
  // The table leaves out the arguments that receive plain results.
  for (const auto &[Index, Each] : llvm::enumerate(Arguments))
    if (StringRef(Site.Api->Roles).substr(Index).starts_with("_") &&
        Each.Target && Each.Target->Is == Memory::Kind::Object)
      Heap.forget(Each,
                  sizeOf(pointeeOf(Site.Arguments[Index]->getType()), TU.AST));

  const Value Pointer = Given(Role::Pointer);
  switch (Site.Api->Does) {
  case Effect::Allocate:
    return allocate(Site, Arguments);
  case Effect::Free:
    release(Site.Node, Given(Role::Freed), Site.Api->Allocator);
    if (Site.Api->isCuda() && !Site[Role::Stream])
      Now.Running.waitForAll();
    break;
  case Effect::Copy:
  case Effect::Set:
  case Effect::HostAccess:
    transfer(Site, Arguments);
    break;
  case Effect::Register:
    if (Pointer.Target)
      Heap.change(Pointer.Target,
                  [](Condition &Changed) { Changed.IsRegistered = true; });
    break;
  case Effect::Address:
    store(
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
  case Effect::Create: {
    Memory Handle{Memory::Kind::Stream};
    // An event has no ties to the default stream either.
    Handle.IsNonBlockingStream = Given(Role::Flags).constant() == 1 ||
                                 StringRef(Site.Api->Name).contains("Event");
    Heap.write(Given(Role::Handle), Value::at(Heap.create(Handle)));
    break;
  }
  case Effect::Wait:
    Now.Running.waitFor(Given(Site[Role::Event] ? Role::Event : Role::Stream));
    break;
  case Effect::Record:
    Now.Running.order(Given(Role::Stream), Given(Role::Event));
    break;
  case Effect::Follow:
    Now.Running.order(Given(Role::Event), Given(Role::Stream));
    break;
  case Effect::BeginCapture:
  case Effect::EndCapture:
    Now.Running.IsCapturing = Site.Api->Does == Effect::BeginCapture;
    break;
  case Effect::Query:
    if (Pointer.Target)
      Pointer.Target->Where = Space::Unknown;
    break;
  case Effect::Reset:
    Now.Conditions = {};
    Now.Running.waitForAll();
    ReportsLosses = false;
    break;
  case Effect::Inert:
    break;
  }
  return resultOf(Site.Node);
}

} // namespace clang::cudatidy
