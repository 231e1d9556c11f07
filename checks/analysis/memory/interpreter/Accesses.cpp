#include "checks/analysis/memory/interpreter/Interpreter.h"

namespace clang::cudatidy {

using enum Memory::Kind;

Event Interpreter::eventAt(const Expr *Node, const Value &Pointer) const {
  const Guard Taken = Now.Guards ? *Now.Guards : Guard();
  const bool RestsOnHolder = Pointer.Target && Pointer.Target->Holder;
  return {Node, Top->Context,
          RestsOnHolder ? Taken.HasFlag : Taken.HasFlagInHelper};
}

void Interpreter::noteAccess(const Expr *Node, const Value &Pointer,
                             Access::By Agent, std::optional<Term> Bytes,
                             bool Reads, bool Writes, const Expr *Site) {
  Block *Target = Pointer.Target;
  if (!Target || !Now.IsReachable || Bytes == Term())
    return;
  if (Device) {
    noteDeviceAccess(Node, Pointer, Reads, Writes);
  } else if (Target->Is != Object || Target->Where != Space::Host ||
             Agent != Access::By::Host || Site ||
             Target->Context != Top->Context ||
             (!Target->Type.isNull() && Target->Type->isArrayType())) {
    Access Seen{eventAt(Node, Pointer),
                Agent,
                Heap.readingOf(Pointer),
                std::move(Bytes),
                Reads,
                Writes,
                Site};
    if (Agent <= Access::By::HostAlgorithm &&
        !Node->getType().isVolatileQualified())
      Seen.Racing = Now.Running.racingWith(Pointer, Writes);
    Seen.IsDuringCapture = Now.Running.IsCapturing;
    Out.Facts.Accesses.push_back(std::move(Seen));
  }
  if ((Writes || !Reads) && Heap.conditionOf(Target).IsFresh)
    Heap.change(Target, [](Condition &Changed) { Changed.IsFresh = false; });
}

/// A device_ptr says where it points even when nothing else is known.
static Space spaceImpliedBy(QualType Type) {
  if (const auto *Iterator = thrustInstance(Type, "normal_iterator"))
    Type = typeArgument(Iterator, 0);
  return thrustInstance(Type, "device_ptr") && isOfCudaSystem(Type)
             ? Space::Device
             : Space::Unknown;
}

Value Interpreter::conjure(QualType Type, const Expr *Node,
                           const ValueDecl *Holder) {
  if (Type->isIntegralOrEnumerationType())
    return Value::number(Type->isUnsignedIntegerType() ? Heap.Fresh.count()
                                                       : Heap.Fresh.any());
  if (!Type->isPointerOrReferenceType() && !isHandle(Type))
    return {};
  Memory Unknown{Unseen, Type->isReferenceType() ? Space::Unknown
                                                 : spaceImpliedBy(Type)};
  Unknown.Origin = Node;
  Unknown.Holder = Holders::isHolder(Holder) ? Holder : nullptr;
  return Value::at(Heap.discover(Unknown));
}

Value Interpreter::load(const Value &Place, QualType Type, const Expr *Node) {
  noteAccess(Node, Place, Access::By::Host, sizeOf(Type, TU.AST), true, false);
  LoadedFrom = Place;
  if (Type->isRealFloatingType())
    return {};
  Value Held = Type.isVolatileQualified() ? Value() : Heap.read(Place);
  if (Held.Target && Type->isIntegralOrEnumerationType())
    giveAway(std::exchange(Held, {}), Block::Exposure::Lost);
  if (!Held.isKnown()) {
    Held = conjure(Type, Node, Place.Names);
    Heap.remember(Place, Held);
  }
  return Held;
}

void Interpreter::store(const Value &Place, Value Stored, QualType Type,
                        const Expr *Node) {
  if (!Now.IsReachable)
    return;
  noteAccess(Node, Place, Access::By::Host, sizeOf(Type, TU.AST), false, true);
  if (!Stored.isKnown())
    Stored = conjure(Type, Node);
  if (Holders::isHolder(Place.Names) && !Stored.isNull())
    Out.Held.noteStore(Place.Names, Stored.Target);
  if (Stored.Target && Place.Names && !Place.Names->isImplicit() &&
      !nameOf(Place.Names).empty() && !isa<ParmVarDecl>(Place.Names))
    Stored.Trail = new (Out.Arena) Step{Stored.Trail, Place.Names, Node};

  const bool MayLose = !Device && Type->isPointerType() && Place.Target &&
                       Place.Number->constant();
  const Value Dropped = MayLose ? Heap.read(Place) : Value();
  Heap.write(Place, Stored);
  checkLoss(Dropped, Node, Place.Names);
}

void Interpreter::giveAway(const Value &Pointer, Block::Exposure Level) {
  if (Holders::isHolder(Pointer.Names))
    Out.Held.noteStore(Pointer.Names, nullptr);
  Heap.expose(Pointer.Target, Level);
}

void Interpreter::copyObject(const Value &To, const Value &From, QualType Type,
                             const Expr *Node) {
  const std::optional<int64_t> Bytes = sizeOf(Type, TU.AST);
  noteAccess(Node, From, Access::By::Host, Bytes, true, false);
  if (Type.isDestructedType())
    for (const Value &Owned : Heap.pointersIn(From, Bytes))
      Heap.change(Owned.Target,
                  [&](Condition &Changed) { Changed.CopiedBy = Node; });
  Heap.copy(To, From, Bytes);
}

void Interpreter::overwrite(const Value &Place,
                            const std::optional<Term> &Bytes) {
  if (Holders::isHolder(Place.Names))
    Out.Held.noteStore(Place.Names, nullptr);
  Heap.forget(Place, Bytes);
}

void Interpreter::release(const Expr *Node, const Value &Pointer, Family By) {
  if (!Pointer.Target || Device || !Now.IsReachable)
    return;
  Out.Facts.Releases.push_back(
      {eventAt(Node, Pointer), Heap.readingOf(Pointer), By});
  if (Pointer.Target->Is != Allocation && Pointer.Target->Is != Unseen)
    return;
  Heap.forget(Value::at(Pointer.Target), std::nullopt);
  Heap.change(Pointer.Target, [&](Condition &Changed) {
    if (Changed.hasEnded())
      return;
    Changed.State = Condition::Life::Freed;
    Changed.EndedBy = Node;
    Changed.EndedIn = Top->Context;
  });
}

void Interpreter::checkLoss(const Value &Dropped, const Stmt *At,
                            const ValueDecl *Holder) {
  Block *Target = Dropped.Target;
  if (!Target || Target->Is != Allocation || Target->Where == Space::Host ||
      Target->HasEscaped || !ReportsLosses || !Now.IsReachable ||
      Heap.conditionOf(Target).State != Condition::Life::Alive ||
      Heap.isPointedTo(Target))
    return;
  Out.Facts.Losses.push_back(
      {Target, At, Top->Function, Holder, Dropped.Number == Term()});
}

} // namespace clang::cudatidy
