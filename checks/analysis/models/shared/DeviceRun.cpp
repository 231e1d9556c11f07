#include "checks/analysis/models/shared/DeviceRun.h"
#include "checks/analysis/models/shared/Streams.h"
#include "checks/cuda/calls/Intrinsics.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// A join makes new blocks, which still tell where the old ones came from.
static bool isLike(const Block *Left, const Block *Right) {
  return Left == Right ||
         (Right->Exposed == Exposure::Lost && Left->Where == Right->Where &&
          (Left->Origin || Left->Variable) && Left->Origin == Right->Origin &&
          Left->Variable == Right->Variable && Left->Context == Right->Context);
}

DeviceRun::Route *DeviceRun::routeTo(const Block *Target) {
  auto Found = llvm::find_if(
      Routes, [&](const Route &Each) { return Each.Pointer.Target == Target; });
  if (Found == Routes.end())
    Found = llvm::find_if(Routes, [&](const Route &Each) {
      return isLike(Each.Pointer.Target, Target);
    });
  return Found == Routes.end() ? nullptr : &*Found;
}

void DeviceRun::addRoutes(const Expr *Argument, const Value &Pointer,
                          bool IsIndirect) {
  if (!Pointer.Target || llvm::any_of(Routes, [&](const Route &Known) {
        return Known.Pointer.Target == Pointer.Target;
      }))
    return;
  Routes.push_back({Argument, Pointer, IsIndirect, Pointer.Target->HasEscaped});
  for (const Value &Inner :
       Heap.pointersIn(Value::at(Pointer.Target), std::nullopt))
    addRoutes(Argument, Inner, true);
}

std::optional<Value> DeviceRun::builtin(const Expr *Node) {
  using enum Coordinate::Of;
  const std::optional<Coordinate> Which =
      isa<PseudoObjectExpr>(Node) ? coordinateOf(Node) : std::nullopt;
  if (!Which)
    return std::nullopt;
  std::optional<Term> &Known =
      Coordinates[llvm::to_underlying(Which->Is)][Which->Axis];
  const bool InBlock = Which->Is == Thread || Which->Is == BlockSize;
  const std::optional<Term> &Size = (InBlock ? Threads : Grid)[Which->Axis];
  // A launch that cannot run says nothing about its kernel.
  const int64_t Fixed = Size ? Size->constant().value_or(0) : 0;
  const int64_t Most = Fixed > 0 ? Fixed : InBlock ? LargestBlock : INT32_MAX;
  if (Known)
    return Value::number(Known);
  if (Which->Is != BlockSize && Which->Is != GridSize)
    Known = Fresh.within({0, Most - 1});
  else
    Known = Size && Size != Term() ? *Size : Fresh.within({1, Most});
  return Value::number(Known);
}

void DeviceRun::noteKept(const Value &Pointer) {
  if (Route *Taken = Pointer.Target ? routeTo(Pointer.Target) : nullptr)
    Taken->HasEscaped = true;
}

void DeviceRun::noteUse(const Expr *Use, const Value &Pointer, bool Reads,
                        bool Writes) {
  constexpr size_t MostSpans = 16;
  if (!Pointer.Target)
    return;
  if (Pointer.Target->Is == Memory::Kind::Object &&
      Pointer.Target->Where == Space::Managed)
    addRoutes(Site, Value::at(Pointer.Target), true);
  if (Pointer.Target->Is == Memory::Kind::Symbol)
    for (const Value &Inner : Heap.pointersIn(Value::at(Pointer.Target), {}))
      addRoutes(Site, Inner, true);
  Route *Taken = routeTo(Pointer.Target);
  // A pointer in the caller's memory shows only when the device code reads it.
  if (const auto &From = Pointer.Target->From;
      !Taken && From && From->Is == Provenance::Kind::Cell)
    if (const Route *Outer = routeTo(Mem.Given->Blocks[From->Index])) {
      addRoutes(Outer->Argument, Value::at(Pointer.Target), true);
      Taken = routeTo(Pointer.Target);
    }
  if (!Taken)
    return;

  if (Writes && Taken->Written.size() <= MostSpans) {
    Span Used;
    if (Pointer.Target == Taken->Pointer.Target &&
        Taken->Written.size() < MostSpans) {
      Used.Last = Now.Path.upperBound(*Pointer.Number, HostAtoms);
      if (const auto Least =
              Now.Path.upperBound(*Pointer.Number * -1, HostAtoms))
        Used.First = *Least * -1;
    }
    if (!llvm::is_contained(Taken->Written, Used))
      Taken->Written.push_back(std::move(Used));
  }
  if ((Reads || Writes) && Use && !Use->getType().isVolatileQualified() &&
      Pointer.Target == Taken->Pointer.Target && Streams(Mem).areSeveral())
    noteStart(*Taken, Pointer, Writes);
  Taken->MayBeWritten |= Writes || !Reads;
  // The first read and the first write stand for the rest.
  std::optional<size_t> &First = Writes ? Taken->FirstWrite : Taken->FirstRead;
  const bool PassesEnd = mayPassEnd(
      *Pointer.Number, Heap.conditionOf(Pointer.Target).Size, Now.Path);
  if (First) {
    Facts.Accesses[*First].MayPassEnd |= PassesEnd;
    return;
  }
  First = Facts.Accesses.size();
  Access Seen{Mem.eventAt(Taken->Argument, Pointer),
              Access::By::Device,
              Heap.readingOf(Taken->Pointer),
              std::nullopt,
              Reads,
              Writes,
              Site,
              Use,
              Taken->IsIndirect};
  Seen.Context = Context;
  Seen.MayPassEnd = PassesEnd;
  Facts.Accesses.push_back(std::move(Seen));
}

void DeviceRun::noteStart(Route &Taken, const Value &Pointer, bool Writes) {
  constexpr size_t MostStarts = 4;
  // Past a guard, branches may keep each launch to a part of its own.
  const std::optional<Term> Least =
      (Now.Guards ? Now.Guards->Length : 0) <= HostBranches + 1
          ? Now.Path.upperBound(*Pointer.Number * -1, HostAtoms)
          : std::nullopt;
  // The least value of a loaded index says nothing of where the work starts.
  const std::pair Start(
      Least && Least->constant() <= 0 ? *Least * -1 : Fresh.any(), Writes);
  if (Taken.Starts.size() < MostStarts &&
      !llvm::is_contained(Taken.Starts, Start))
    Taken.Starts.push_back(Start);
}

void DeviceRun::mayWriteAll() {
  for (Route &Each : Routes)
    Each.MayBeWritten = true;
}

Value DeviceRun::copyOf(const Value &Object, QualType Type) {
  const Value Copy = Mem.makeObject(Type, Site);
  Copy.Target->Where = Space::Unknown;
  Heap.copy(Copy, Object, sizeOf(Type, TU.AST));
  return Copy;
}

namespace {
struct ManagedVariables {
  explicit ManagedVariables(Unit &TU)
      : Exist(llvm::any_of(TU.Code.declared<VarDecl>(), isManagedVariable)) {}

  bool Exist;
};
} // namespace

void DeviceRun::finish(const Route &Each) {
  const Value Whole = Value::at(Each.Pointer.Target);
  if (Each.MayBeWritten)
    Heap.forget(Whole, std::nullopt);
  for (const auto &[Offset, Writes] : Each.Starts)
    Streams(Mem).queue({{Site, Context, StreamNode, Writes},
                        Whole.plus(Offset),
                        std::nullopt,
                        {},
                        true},
                       Each.Argument, Stream);
  if (!Each.FirstWrite || !Mem.mayRace(Whole, Site))
    return;
  const Work Started{Site, Context, StreamNode, true};
  if (llvm::any_of(Each.Written, [](const Span &Used) {
        return !Used.First || Used.First != Used.Last ||
               !Used.First->constant();
      }))
    return Mem.start({Started, Each.Pointer, std::nullopt, Each.Written},
                     Stream);
  for (const Span &Used : Each.Written)
    Mem.start({Started, Whole.plus(*Used.First), 1}, Stream);
}

void DeviceRun::follow(ArrayRef<const Expr *> Arguments, ArrayRef<Value> Values,
                       llvm::function_ref<void()> Body) {
  assert(!Mem.Device && "device code starts no run of its own");
  // An object passed by value is copied, so only what it points to counts.
  for (const auto &[Argument, Given] : llvm::zip(Arguments, Values))
    if (Given.Target && Given.Target->Origin != Site)
      addRoutes(Argument, Given, false);
  for (const auto &[Argument, Given] : llvm::zip(Arguments, Values))
    for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
      addRoutes(Argument, Inner, true);

  const State Before = Now;
  HostAtoms = Fresh.latest();
  HostBranches = Now.Guards ? Now.Guards->Length : 0;
  if (!Routes.empty() || TU.get<ManagedVariables>().Exist) {
    const llvm::SaveAndRestore<DeviceWatcher *> OnDevice(Mem.Device, this);
    const llvm::SaveAndRestore Outside(Mem.LoopDepth, 0U);
    const llvm::SaveAndRestore KeepsReporting(Mem.Lost.AreReported);
    std::swap(Mem.Steps, Mem.OtherSteps);
    Mem.Steps.startCall();
    Body();
    std::swap(Mem.Steps, Mem.OtherSteps);
  }
  for (Route &Each : Routes) {
    Block *Target = Each.Pointer.Target;
    // Code may have filled the memory in a way that made no event.
    const Condition *Old = Before.Conditions.find(Target->Id);
    Each.MayBeWritten |=
        Old && Old->IsFresh && !Heap.readingOf(Each.Pointer).Now.IsFresh;
    // Device code cannot release it, so only a stored pointer keeps it in use.
    if (Target->Is == Memory::Kind::Allocation || Target->From)
      Target->HasEscaped &= Each.HasEscaped;
  }
  Now = Before;
  for (const Value &Given : Values)
    if (Given.Target && Given.Target->Origin == Site)
      Heap.discard(Given.Target);
  for (const Route &Each : Routes)
    finish(Each);
}

} // namespace clang::cudatidy
