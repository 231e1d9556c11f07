#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "checks/cuda/DeviceCode.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

/// A join makes new blocks, which still tell where the old ones came from.
static bool isLike(const Block *Left, const Block *Right) {
  return Left == Right ||
         (Right->Exposed == Block::Exposure::Lost &&
          Left->Where == Right->Where && (Left->Origin || Left->Variable) &&
          Left->Origin == Right->Origin && Left->Variable == Right->Variable &&
          Left->Context == Right->Context);
}

void Interpreter::addRoutes(const Expr *Argument, const Value &Pointer,
                            bool IsIndirect) {
  if (!Pointer.Target || llvm::any_of(Device->Routes, [&](const auto &Known) {
        return Known.Pointer.Target == Pointer.Target;
      }))
    return;
  Device->Routes.push_back({Argument, Pointer, IsIndirect});
  for (const Value &Inner :
       Heap.pointersIn(Value::at(Pointer.Target), std::nullopt))
    addRoutes(Argument, Inner, true);
}

void Interpreter::noteDeviceAccess(const Expr *Use, const Value &Pointer,
                                   bool Reads, bool Writes) {
  if (!Pointer.Target)
    return;
  if (Pointer.Target->Is == Memory::Kind::Object &&
      Pointer.Target->Where == Space::Managed)
    addRoutes(Device->Site, Value::at(Pointer.Target), true);
  if (Pointer.Target->Is == Memory::Kind::Symbol)
    for (const Value &Inner : Heap.pointersIn(Value::at(Pointer.Target), {}))
      addRoutes(Device->Site, Inner, true);
  auto Route = llvm::find_if(Device->Routes, [&](const auto &Each) {
    return Each.Pointer.Target == Pointer.Target;
  });
  if (Route == Device->Routes.end())
    Route = llvm::find_if(Device->Routes, [&](const auto &Each) {
      return isLike(Each.Pointer.Target, Pointer.Target);
    });
  if (Route == Device->Routes.end())
    return;

  if (Writes && Route->Written && Pointer.Number->constant())
    Route->Written->push_back(*Pointer.Number->constant());
  else if (Writes)
    Route->Written.reset();
  Route->MayBeWritten |= Writes || !Reads;
  // The first read and the first write stand for the rest.
  if (std::exchange(Writes ? Route->WasWritten : Route->WasRead, true))
    return;
  Access Seen{eventAt(Route->Argument, Pointer),
              Access::By::Device,
              Heap.readingOf(Route->Pointer),
              std::nullopt,
              Reads,
              Writes,
              Device->Site,
              Use,
              Route->IsIndirect};
  Seen.Context = Device->Context;
  Out.Facts.Accesses.push_back(std::move(Seen));
}

Value Interpreter::copyToDevice(const Value &Object, QualType Type,
                                const Expr *Site) {
  const Value Copy = makeObject(Type, Site);
  Copy.Target->Where = Space::Unknown;
  Heap.copy(Copy, Object, sizeOf(Type, TU.AST));
  return Copy;
}

void Interpreter::runOnDevice(const Expr *Site,
                              ArrayRef<const Expr *> Arguments,
                              ArrayRef<Value> Values, const Value &Stream,
                              const Expr *StreamNode,
                              llvm::function_ref<void()> Body) {
  DeviceRun Run{Site, Top->Context};
  const State Before = Now;
  {
    const llvm::SaveAndRestore OnDevice(Device, &Run);
    // An object passed by value is copied, so only what it points to counts.
    for (const bool IsObject : {false, true})
      for (const auto &[Argument, Given] : llvm::zip(Arguments, Values)) {
        if (!IsObject && Given.Target && Given.Target->Origin != Site)
          addRoutes(Argument, Given, false);
        else if (IsObject)
          for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
            addRoutes(Argument, Inner, true);
      }
    const llvm::SaveAndRestore Outside(LoopDepth, 0U);
    const llvm::SaveAndRestore KeepsReporting(ReportsLosses);
    // Where nothing is known of the memory, nothing could come of it.
    if (Out.HasManagedVariables ||
        llvm::any_of(Run.Routes, [&](const DeviceRun::Route &Each) {
          const Block *Target = Each.Pointer.Target;
          return Target->Is != Memory::Kind::Unseen || Target->Holder ||
                 Heap.conditionOf(Target).hasEnded();
        }))
      Body();
  }
  // Library code may have filled memory through a reference, with no event.
  for (DeviceRun::Route &Each : Run.Routes)
    Each.MayBeWritten |=
        Before.Conditions.find(Each.Pointer.Target->Id) &&
        Before.Conditions.find(Each.Pointer.Target->Id)->IsFresh &&
        !Heap.conditionOf(Each.Pointer.Target).IsFresh;
  Now = Before;
  for (const Value &Given : Values)
    if (Given.Target && Given.Target->Origin == Site)
      Heap.discard(Given.Target);

  for (const DeviceRun::Route &Each : Run.Routes) {
    const Value Whole = Value::at(Each.Pointer.Target);
    if (Each.MayBeWritten)
      Heap.forget(Whole, std::nullopt);
    const Space Where = Heap.readingOf(Whole).space();
    if (!Each.WasWritten || (Where != Space::Managed && Where != Space::Pinned))
      continue;
    const Work Started{Site, Top->Context, StreamNode, true};
    if (!Each.Written)
      Now.Running.add(Started, Stream, Each.Pointer, std::nullopt);
    else
      for (const int64_t Offset : *Each.Written)
        Now.Running.add(Started, Stream, Whole.plus(Offset), 1);
  }
}

void Interpreter::launch(const Launch &Start) {
  LaunchUse Seen{{eventAt(Start.Node), Start}};
  for (const auto &[Node, Sizes] : {std::pair(Start.Grid, &Seen.Grid),
                                    std::pair(Start.Block, &Seen.Block)}) {
    const Value Dimensions = eval(Node);
    for (const auto &[Index, Size] : llvm::enumerate(*Sizes))
      Size = Heap.read(Dimensions.plus(Index * sizeof(uint32_t))).amount();
  }
  Seen.SharedBytes =
      Start.SharedBytes ? valueOf(Start.SharedBytes).amount() : Term();
  // A launch that does not compile, or has a configuration object, hides it.
  const Value Stream = Start.Stream ? valueOf(Start.Stream)
                       : Start.Grid ? Value::number(0)
                                    : Value();
  SmallVector<Value, 4> Values = argumentsOf(Start);
  for (const Value &Each : Values)
    Seen.Arguments.push_back(Heap.readingOf(Each));
  for (const auto &[Index, Argument] : llvm::enumerate(Start.Arguments))
    if (const RecordDecl *Struct = Argument->getType()->getAsRecordDecl())
      for (const FieldDecl *Field : Struct->fields())
        if (const auto Offset = offsetOf(Field);
            Offset && Field->getType()->isIntegerType())
          if (const auto Number =
                  Heap.read(Values[Index].plus(*Offset)).constant())
            Seen.Members.push_back({Index, *Offset, *Number});
  Out.Facts.Launches.push_back(std::move(Seen));
  if (Values.size() != Start.Callee->getNumParams()) {
    // The arguments are in an array that cannot be read.
    const Call Written = *callOf(Start.Node);
    for (const Expr *Argument : Written.Arguments)
      giveAway(Start.HasChevrons ? Value() : valueOf(Argument));
    callUnseen(nullptr, Values);
    return;
  }

  for (const auto &[Given, Argument, Parameter] :
       llvm::zip(Values, Start.Arguments, Start.Callee->parameters())) {
    QualType Type = Parameter->getType();
    // In a launch that does not compile, a template's types are not deduced.
    if (Type->isDependentType() && !Type->isPointerOrReferenceType())
      Type = Argument->getType();
    if (Type->isRecordType() && !isScalar(Type))
      Given = copyToDevice(Given, Type, Start.Node);
  }
  const FunctionDecl *Kernel =
      Start.isRejected() ? nullptr : bodyToFollow(Start.Callee);
  runOnDevice(Start.Node, Start.Arguments, Values, Stream, Start.Stream, [&] {
    if (Kernel) {
      follow(Kernel, Start.Node, {}, Values);
      return;
    }
    for (DeviceRun::Route &Each : Device->Routes) {
      Each.MayBeWritten = true;
      if (!Each.IsIndirect)
        noteDeviceAccess(nullptr, Each.Pointer, false, false);
    }
  });
  // A pointer that a helper has just returned may be kept nowhere else.
  for (const auto &[Argument, Given] : llvm::zip(Start.Arguments, Values))
    if (Top->Depth == 0 && isa<CallExpr>(asWritten(Argument)) &&
        (LoopDepth > 0 || !Top->Function->isMain()))
      checkLoss(Given, asWritten(Argument), nullptr);
}

void Interpreter::runFunctor(const Expr *Site, const Expr *Functor,
                             const Value &Original) {
  const CXXRecordDecl *Class = Functor->getType()->getAsCXXRecordDecl();
  const Value Object = copyToDevice(Original, Functor->getType(), Site);
  runOnDevice(Site, Functor, Object, {}, nullptr, [&] {
    if (const FunctionDecl *Body = callOperatorOf(Functor->getType())) {
      follow(Body, Site, Object, {});
      return;
    }
    CallTree Tree(TU);
    Tree.addCallOperators(Functor->getType());
    for (const FieldDecl *Field : Class->fields())
      if (Field->getType()->isPointerOrReferenceType() &&
          (Class->isLambda() || !Tree.mentions(Field).empty()))
        noteDeviceAccess(nullptr, Heap.read(fieldOf(Object, Field)), false,
                         false);
    for (DeviceRun::Route &Each : Device->Routes)
      Each.MayBeWritten = true;
  });
}

} // namespace clang::cudatidy
