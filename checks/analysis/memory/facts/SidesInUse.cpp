#include "checks/analysis/memory/facts/SidesInUse.h"
#include "checks/analysis/memory/facts/Faults.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

Side sideOf(const Access &Use) {
  if (Use.Agent == Access::By::Transfer)
    return Side::Unknown;
  return Use.Agent == Access::By::Device ? Side::Device : Side::Host;
}

/// The branch that a statement is of its parent, or null if it always runs.
static const Stmt *branchOf(const Stmt *Child, const Stmt *Parent,
                            const Unit &TU) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child == If->getThen() || Child == If->getElse() ? Child : nullptr;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent))
    return Child == Choice->getCond() ? nullptr : Child;
  if (const auto *Logic = dyn_cast<BinaryOperator>(Parent))
    return Logic->isLogicalOp() && Child == Logic->getRHS() ? Child : nullptr;
  const Stmt *Label = nullptr;
  if (isa_and_nonnull<SwitchStmt>(TU.Code.parent(Parent)))
    for (const Stmt *Each : Parent->children()) {
      if (isa_and_nonnull<SwitchCase>(Each))
        Label = Each;
      if (Each == Child)
        break;
    }
  return Label;
}

using Branches = SmallVector<std::pair<const Activation *, const Stmt *>>;

static bool isWithin(const Activation *Inner, const Activation *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Caller;
  return Inner == Outer;
}

/// The branches around an event. Nothing if they cannot be told, as when it is
/// in a helper that Other is not in, and that may have returned before.
static std::optional<Branches> branchesOf(const Event &Seen, const Event &Other,
                                          const Unit &TU) {
  Branches Found;
  const Stmt *Node = Seen.Node;
  for (const Activation *In = Seen.Context;; Node = In->Site, In = In->Caller) {
    const FunctionDecl *Function = TU.Code.function(Node);
    if (!Function)
      return std::nullopt;
    if (!isWithin(Other.Context, In))
      for (const Stmt *Each : TU.Code.statementsOf(Function)) {
        if (isa<ReturnStmt>(Each) &&
            TU.Sources.isBeforeInTranslationUnit(Each->getEndLoc(),
                                                 Node->getBeginLoc()))
          return std::nullopt;
      }
    for (; const Stmt *Parent = TU.Code.parent(Node); Node = Parent)
      if (const Stmt *Branch = branchOf(Node, Parent, TU))
        Found.emplace_back(In, Branch);
    if (!In)
      return Found;
  }
}

const Stmt *outermostSite(const Stmt *Node, const Activation *Context) {
  for (; Context; Context = Context->Caller)
    Node = Context->Site;
  return Node;
}

const Stmt *siteBeside(const Stmt *Other, const Stmt *Node,
                       const Activation *Context, const Unit &TU) {
  for (; Context && TU.Code.owner(Node) != TU.Code.owner(Other);
       Context = Context->Caller)
    Node = Context->Site;
  return Node;
}

bool happenTogether(const Event &Left, const Event &Right, const Unit &TU) {
  const std::optional<Branches> Mine = branchesOf(Left, Right, TU);
  return Mine && Mine == branchesOf(Right, Left, TU);
}

SidesInUse::SidesInUse(Unit &TU)
    : TU(TU),
      MayShare(TU.get<MemoryFacts>().DeviceReadsHostMemory ||
               llvm::any_of(TU.Code.declared<VarDecl>(), isManagedVariable)) {
  llvm::DenseSet<const Expr *> OnDevice;
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls()) {
    // Those that map, register, prefetch or ask about memory take a Pointer.
    MayShare |= Site.Api->Allocator == Family::Managed ||
                (Site.Api->isCuda() && Site[Role::Pointer]);
    for (const Role Operand : {Role::Destination, Role::Source})
      if (Site[Operand] && kindSaysDevice(Site, Operand, TU.AST) == true)
        OnDevice.insert(Site[Operand]);
  }
  for (const Access &Use : TU.get<MemoryFacts>().Accesses) {
    ByTarget[Use.Pointer.Target].push_back(&Use);
    if (OnDevice.contains(Use.Node))
      Copies[Use.Pointer.Target].push_back(&Use);
  }
}

ArrayRef<const Access *> SidesInUse::of(const Memory *Target) const {
  const auto Found = ByTarget.find(Target);
  return Found == ByTarget.end() ? ArrayRef<const Access *>() : Found->second;
}

const Access *SidesInUse::dereference(Side Wanted, const Memory *Target,
                                      const Event &At) const {
  for (const Access *Use : of(Target))
    // A kernel that is not seen may ignore the pointers in a struct.
    if (sideOf(*Use) == Wanted &&
        (Use->Reads || Use->Writes ||
         (Wanted == Side::Device && !Use->IsIndirect)) &&
        happenTogether(*Use, At, TU))
      return Use;
  return nullptr;
}

const Access *SidesInUse::onlyOn(Side Wanted, const Memory *Target,
                                 const Event &At) const {
  return llvm::all_of(of(Target),
                      [&](const Access *Use) {
                        return llvm::is_contained({Wanted, Side::Unknown},
                                                  sideOf(*Use));
                      })
             ? dereference(Wanted, Target, At)
             : nullptr;
}

const Access *SidesInUse::copyOnDevice(const Memory *Target,
                                       const Event &At) const {
  for (const Access *Use : Copies.lookup(Target))
    if (Use->Site != At.Node && happenTogether(*Use, At, TU))
      return Use;
  return nullptr;
}

Note traceUse(Unit &TU, const Access &Use) {
  const Side By = sideOf(Use);
  return {TU.locate(Use.Node->getBeginLoc()),
          formatv(By == Side::Device ? "the GPU uses the memory at {0} here"
                  : By == Side::Host
                      ? "the host uses the memory at {0} here"
                      : "the kind of this copy says that {0} is on the device",
                  TU.quote(By == Side::Host && !Use.Site ? pointerIn(Use.Node)
                                                         : Use.Node))};
}

} // namespace clang::cudatidy
