#include "checks/analysis/memory/state/Machine.h"
#include "checks/cuda/calls/Status.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

using enum Memory::Kind;

Machine::Machine(Unit &TU, MemoryFacts &Facts, Records &Kept, Holders &Held,
                 const FunctionDecl *Root)
    : TU(TU), Facts(Facts), Kept(Kept), Held(Held), Root(Root), Heap(Kept),
      Lost(Heap, Facts), Steps(TU.Code.statementsOf(Root).size()),
      OtherSteps(Steps), Now(Heap.Now), Fresh(Kept.Numbers) {}

void Machine::reach(Limit Reached, const Stmt *At) const {
  // The function's own run meets the same limits.
  if (!Given)
    TU.get<Limits>().note(Reached, function(),
                          At ? At->getBeginLoc() : function()->getLocation());
}

bool Machine::mayRegister() const {
  return TU.get<RuntimeApi>().registersObjects();
}

bool Machine::isLocal(const Value &Place) const {
  return Place.Target && Place.Target->Is == Object &&
         Place.Target->Exposed == Exposure::Private;
}

Value Machine::makeObject(QualType Type, const Expr *Origin,
                          const ValueDecl *Variable) {
  Value Place = Value::at(
      Heap.create({Object, Device ? Space::Unknown : Space::Host, Family::None,
                   Origin, Variable, nullptr, Type, Context},
                  sizeOf(Type, TU.AST)));
  Place.Names = Variable;
  return Place;
}

Value Machine::globalAt(const VarDecl *Variable) {
  Value &Place = Globals[Variable->getCanonicalDecl()];
  if (Place.Target)
    return Place;
  Memory Described{Object};
  Described.Variable = Variable;
  Described.Type = Variable->getType();
  if (isManagedVariable(Variable)) {
    Described.Where = Space::Managed;
  } else if (isDeviceVariable(Variable)) {
    Described.Is = Symbol;
    Described.Where = Space::Device;
  } else if (Variable->getType()->isReferenceType() || Device) {
    Described = {};
  } else if (!mayRegister()) {
    Described.Where = Space::Host;
  }
  Place = Value::at(Heap.discover(Described));
  Place.Names = Variable->getCanonicalDecl();
  if (Given && Variable->hasGlobalStorage() && Place.Target->Variable)
    Given->adopt(Place, {Provenance::Kind::Global});
  return Place;
}

Value Machine::conjure(QualType Type, const Expr *Node,
                       const ValueDecl *Holder) {
  if (Type->isIntegralOrEnumerationType() && sizeOf(Type, TU.AST))
    return Value::number(Fresh.within(Interval::of(widthOf(Type, TU.AST))));
  if (!Type->isPointerOrReferenceType() && !isHandle(Type))
    return {};
  Memory Unknown{Unseen, !Type->isReferenceType() && isDeviceHandle(Type)
                             ? Space::Device
                             : Space::Unknown};
  Unknown.Origin = Node;
  Unknown.Holder = Holders::isHolder(Holder) ? Holder : nullptr;
  return Value::at(Heap.discover(Unknown));
}

Event Machine::eventAt(const Expr *Node, const Value &Pointer) const {
  const Guard Taken = Now.Guards ? *Now.Guards : Guard();
  const bool RestsOnHolder = Pointer.Target && Pointer.Target->Holder;
  return {Node, Context, RestsOnHolder ? Taken.HasFlag : Taken.HasFlagInHelper,
          Now.Path, Taken.HasBlindFlag};
}

void Machine::noteAccess(const Expr *Node, const Value &Pointer,
                         Access::By Agent, std::optional<Term> Bytes,
                         bool Reads, bool Writes, const Expr *Site,
                         Side Expected) {
  Block *Target = Pointer.Target;
  if (!Target || !Now.IsReachable || Bytes == Term())
    return;
  if (Device) {
    Device->noteUse(Node, Pointer, Reads, Writes);
  } else if (Target->Is != Object || Target->Where != Space::Host ||
             Agent != Access::By::Host || Site || Target->Context != Context ||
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
      Now.Running.compare(Seen, Pointer);
    // The host may be waiting for a flag that the GPU sets.
    else if (Agent == Access::By::Host && Reads && LoopDepth > 0)
      Now.Running.forgetQueued();
    Seen.MayPassEnd =
        mayPassEnd(*Pointer.Number, Seen.Pointer.Now.Size, Now.Path);
    Seen.Expected = Expected;
    Seen.IsDuringCapture = Now.Running.IsCapturing;
    Facts.Accesses.push_back(std::move(Seen));
  }
  if (Writes || !Reads)
    Heap.noteWritten(Target);
}

static bool isOnlyIndexed(const VarDecl *Table, const Unit &TU) {
  return llvm::all_of(TU.Code.references(Table), [&](const Expr *Use) {
    const Stmt *Parent = TU.Code.writtenParent(Use);
    return isa_and_nonnull<UnaryExprOrTypeTraitExpr>(Parent) ||
           (isa_and_nonnull<ArraySubscriptExpr>(Parent) &&
            isa_and_nonnull<ImplicitCastExpr>(TU.Code.parent(Parent)));
  });
}

void Machine::noteSource(const Atom *Unknown, const Value &Place) {
  const auto *Table = dyn_cast_or_null<VarDecl>(Place.Target->Variable);
  if (Place.Number->constant()) {
    const Atom *First =
        FirstReadings
            .try_emplace({Place.Target, Place.Number->fixedPart()}, Unknown)
            .first->second;
    if (First != Unknown && (isa_and_nonnull<FieldDecl>(Place.Names) ||
                             (Table && Table->hasGlobalStorage())))
      Facts.Rereadings[Unknown] = First;
  } else if (Table && Table->getType()->isConstantArrayType() &&
             Table->hasInit() && isOnlyIndexed(Table, TU)) {
    Facts.Choices[Unknown] =
        dyn_cast<InitListExpr>(Table->getInit()->IgnoreImplicit());
  }
}

Value Machine::recall(const Value &Place, llvm::function_ref<Value()> Conjure) {
  if (const Value Held = Heap.read(Place); Held.isKnown())
    return Held;
  const std::optional<Value> Initial =
      Given ? Given->initialAt(Place, Conjure) : std::nullopt;
  Value Found = Initial ? *Initial : Conjure();
  Heap.remember(Place, Found);
  if (Place.Target && Found.Target && !Initial)
    Place.Target->IsSearched = true;
  if (Found.amount() && Found.Number->soleAtom() && Place.Target)
    noteSource(Found.Number->soleAtom(), Place);
  return Found;
}

Value Machine::load(const Value &Place, QualType Type, const Expr *Node) {
  noteAccess(Node, Place, Access::By::Host, sizeOf(Type, TU.AST), true, false);
  if (Type->isRealFloatingType())
    return {};
  auto Conjure = [&] { return conjure(Type, Node, Place.Names); };
  if (Type.isVolatileQualified())
    return Conjure();
  Value Found = recall(Place, Conjure);
  if (!Found.Target || !Type->isIntegralOrEnumerationType())
    return Found;
  const Value Address = convert(Found, Type);
  return Address.isKnown() ? Address : Conjure();
}

void Machine::store(const Value &Place, Value Stored, QualType Type,
                    const Expr *Node) {
  if (!Now.IsReachable)
    return;
  noteAccess(Node, Place, Access::By::Host, sizeOf(Type, TU.AST), false, true);
  put(Place, Stored.isKnown() ? std::move(Stored) : conjure(Type, Node), Node,
      !Device && Type->isPointerType());
}

void Machine::put(const Value &Place, Value Stored, const Expr *Node,
                  bool MayLose) {
  const bool IsFixed = Place.Target && Place.Number->constant();
  if (IsFixed)
    FirstReadings.erase({Place.Target, Place.Number->fixedPart()});
  if (Holders::isHolder(Place.Names) && !Stored.isNull())
    Held.noteStore(Place.Names, Stored.Target);
  if (Stored.Target && Node && Place.Names && !Place.Names->isImplicit() &&
      !nameOf(Place.Names).empty() && !isa<ParmVarDecl>(Place.Names))
    Stored.Trail = new (Kept.Arena) Step{Stored.Trail, Place.Names, Node};
  if (Device && !isLocal(Place))
    Device->noteKept(Stored);

  const Value Dropped = MayLose && IsFixed ? Heap.read(Place) : Value();
  Heap.write(Place, Stored);
  Lost.check(Dropped, Node, function(), Place.Names);
}

void Machine::giveAway(const Value &Pointer, Exposure Level) {
  if (Holders::isHolder(Pointer.Names))
    Held.noteStore(Pointer.Names, nullptr);
  Heap.expose(Pointer.Target, Level);
}

void Machine::copyObject(const Value &To, const Value &From, QualType Type,
                         const Expr *Node) {
  const std::optional<int64_t> Bytes = sizeOf(Type, TU.AST);
  noteAccess(Node, From, Access::By::Host, Bytes, true, false);
  if (Type.isDestructedType())
    for (const Value &Owned : Heap.pointersIn(From, Bytes))
      Heap.change(Owned.Target,
                  [&](Condition &Changed) { Changed.CopiedBy = Node; });
  if (Device && !isLocal(To))
    for (const Value &Inner : Heap.pointersIn(From, Bytes))
      Device->noteKept(Inner);
  Heap.copy(To, From, Bytes);
}

void Machine::overwrite(const Value &Place, const std::optional<Term> &Bytes) {
  if (Holders::isHolder(Place.Names))
    Held.noteStore(Place.Names, nullptr);
  Heap.forget(Place, Bytes);
}

void Machine::release(const Expr *Node, const Value &Pointer, Family By) {
  if (!Pointer.Target || Device || !Now.IsReachable)
    return;
  Facts.Releases.push_back(
      {eventAt(Node, Pointer), Heap.readingOf(Pointer), By});
  if (Pointer.Target->Is != Allocation && Pointer.Target->Is != Unseen)
    return;
  Heap.forget(Value::at(Pointer.Target), std::nullopt);
  Heap.end(Pointer.Target, Node, Context);
}

void Machine::drop(const Value &Pointer, const Stmt *At,
                   const ValueDecl *Holder) {
  const llvm::SaveAndRestore Exiting(
      Lost.IsAtExit, Lost.IsAtExit || (LoopDepth == 0 && Root->isMain()));
  // A helper's own run finds its losses.
  if (depth() == 0)
    Lost.check(Pointer, At, Root, Holder);
}

bool Machine::mayRace(const Value &Pointer, const Expr *Site) const {
  const Space Where = Heap.readingOf(Pointer).space();
  // A copy is done with ordinary memory when it returns.
  if (Where == Space::Host)
    return Facts.DeviceReadsHostMemory && launchOf(Site, TU);
  if (!Pointer.Target || Where != Space::Unknown)
    return Where == Space::Managed || Where == Space::Pinned;
  // A copy may finish at once, but a kernel cannot.
  const QualType Object = Pointer.Target->GivenAs;
  return Pointer.Target->From ||
         (Pointer.Target->Is == Unseen && !Pointer.Target->IsQueried &&
          launchOf(Site, TU) &&
          (Object.isNull() || !Object->getPointeeCXXRecordDecl()));
}

void Machine::noteQuery(Block *Target) {
  Target->Where = Space::Unknown;
  Target->IsQueried = true;
}

void Machine::start(Task Started, const Value &Stream) {
  const Expr *Site = Started.Started.Site;
  if (!Now.Running.add(std::move(Started), Stream))
    reach(Limit::WorkInFlight, Site);
}

void Machine::loseStatuses(const Expr *Node, ArrayRef<Value> Arguments) {
  if (!Node->getType()->isVoidType() && !Node->getType()->isPointerType())
    for (const Value &Each : Arguments)
      if (Each.StatusOf && !isDiscarded(Node, TU))
        Each.StatusOf->HasEscaped = true;
}

Value Machine::resultOf(const Expr *Node, ArrayRef<Value> Arguments) {
  if (!Node)
    return {};
  loseStatuses(Node, Arguments);
  if (Node->isGLValue())
    return conjure(TU.AST.getLValueReferenceType(Node->getType()), Node);
  // An unsigned result may be -1 in disguise, as std::string::npos is.
  if (Node->getType()->isUnsignedIntegerType() &&
      !Node->getType()->isEnumeralType() &&
      sizeOf(Node->getType(), TU.AST) >= 4)
    return Value::number(Fresh.any());
  return isLibraryStatus(Node->getType(), TU) ? Value::number(0)
                                              : conjure(Node->getType(), Node);
}

Value Machine::callUnseen(const Expr *Node, ArrayRef<Value> Arguments) {
  for (const Value &Each : Arguments) {
    if (Device)
      Device->noteUse(nullptr, Each, false, false);
    giveAway(Each);
  }
  Heap.forgetShared();
  Now.Running.waitForAll();
  return resultOf(Node, Arguments);
}

void Machine::forgetEverything() {
  Now.Private = {};
  Heap.forgetShared();
  Now.Running.waitForAll();
  Lost.AreReported = false;
}

} // namespace clang::cudatidy
