#include "checks/core/Check.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/containers/HostCopy.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

/// A loop that drives the GPU, or a short one, is no bulk copy in disguise.
bool isWorthACopy(const HostLoop &Loop) {
  constexpr int64_t FewestRounds = 8;
  return !Loop.UsesDevice && Loop.Bound.value_or(FewestRounds) >= FewestRounds;
}

bool holdsValuesOnDevice(const Expr *Vector) {
  const auto Kind = containerOf(asWritten(Vector)->getType());
  return Kind && Kind->onDevice() && !containerOf(Kind->Element);
}

/// Whether a call moves one element between the host and the device.
bool transfers(const Call &Site, const Unit &TU) {
  if (!Site.Object || !runsOnlyOnHost(TU.Code.function(Site.Node)))
    return false;
  if (Site.memberUse() == MemberUse::Append)
    return holdsValuesOnDevice(Site.Object);
  const auto *Outer =
      dyn_cast_or_null<CXXOperatorCallExpr>(TU.Code.writtenParent(Site.Node));
  const QualType Element = proxiedElement(Site.Node->getType());
  return !Element.isNull() && !containerOf(Element) &&
         llvm::is_contained({OO_Subscript, OO_Star},
                            Site.Callee->getOverloadedOperator()) &&
         !(Outer && Outer->getOperator() == OO_Amp);
}

/// The transfer in an accessor, which reaches the element that it is asked for.
std::optional<Call> transferIn(const FunctionDecl *Callee, const Unit &TU) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
  if (!Body || Body->size() != 1 || !isa<Expr, ReturnStmt>(Body->body_front()))
    return std::nullopt;
  for (const Stmt *Node : TU.Code.statementsOf(Callee->getDefinition())) {
    std::optional<Call> Site = callOf(Node);
    if (!Site || !transfers(*Site, TU) || Site->Arguments.empty())
      continue;
    if (llvm::any_of(nodesIn(Site->Arguments[0]), [](const Stmt *Each) {
          const auto *Name = dyn_cast<DeclRefExpr>(Each);
          return Name && isa<ParmVarDecl>(Name->getDecl());
        }))
      return Site;
  }
  return std::nullopt;
}

class ElementAccessInLoopCheck : public Check {
public:
  using Check::Check;

private:
  struct Traffic {
    const HostLoop *Around = nullptr;
    const Expr *Vector = nullptr;
    SmallVector<const Expr *> Accesses;
  };

  void inspect(Unit &TU) override {
    llvm::MapVector<std::pair<const HostLoop *, const ValueDecl *>, Traffic>
        Found;
    std::map<const ValueDecl *, SmallVector<const Expr *>> Steady;
    auto Add = [&](const HostLoop &Around, const Expr *Vector,
                   const Expr *Access) {
      Traffic &Entry = Found[{&Around, variableOf(Vector)}];
      if (Entry.Accesses.empty())
        Entry = {&Around, Vector, {}};
      Entry.Accesses.push_back(Access);
    };
    for (const CXXForRangeStmt *Range : TU.Code.all<CXXForRangeStmt>()) {
      const Expr *Vector = asWritten(Range->getRangeInit());
      if (!holdsValuesOnDevice(Vector) ||
          !runsOnlyOnHost(TU.Code.function(Range)))
        continue;
      if (const HostLoop &Around =
              Loops.try_emplace(Range, Range, TU).first->second;
          isWorthACopy(Around))
        Add(Around, Vector, Vector);
    }
    for (const Call &Site : TU.get<Calls>().All) {
      if (!transfers(Site, TU)) {
        inspectAccessor(TU, Site);
        continue;
      }
      const Expr *Vector = containerOf(asWritten(Site.Object)->getType())
                               ? asWritten(Site.Object)
                               : positionOf(Site.Object, TU).Base;
      if (const HostLoop *Chosen = loopDriving(TU, Site, Vector))
        Add(*Chosen, Vector, Site.Node);
      else
        Steady[variableOf(Vector)].push_back(Site.Node);
    }

    for (auto &[Key, Entry] : Found) {
      // The copy also serves the accesses that stay on one element.
      for (const Expr *Access : Steady[Key.second])
        if (Entry.Around->Inside.contains(Access))
          Entry.Accesses.push_back(Access);
      reportAccess(TU, Entry.Accesses.front(), Entry.Vector)
          .fix(workOnHostCopy(TU, *Entry.Around, Entry.Vector, Entry.Accesses));
    }
  }

  /// The outermost loop that takes a call through the elements of Vector.
  const HostLoop *loopDriving(Unit &TU, const Call &Site, const Expr *Vector) {
    const HostLoop *Chosen = nullptr;
    for (const Stmt *Up = Site.Node; Up; Up = TU.Code.parent(Up)) {
      if (!isLoop(Up) || TU.Code.function(Up) != TU.Code.function(Site.Node))
        continue;
      const HostLoop &Around = Loops.try_emplace(Up, Up, TU).first->second;
      if (isWorthACopy(Around) && !Around.declares(Vector) &&
          (Site.memberUse() == MemberUse::Append || Around.drives(Site.Node)))
        Chosen = &Around;
    }
    return Chosen;
  }

  void inspectAccessor(Unit &TU, const Call &Site) {
    const std::optional<Call> Inner = TU.isUsers(Site.Callee->getLocation())
                                          ? transferIn(Site.Callee, TU)
                                          : std::nullopt;
    if (Inner && loopDriving(TU, Site, Site.Object ? Site.Object : Site.Node))
      reportAccess(TU, Site.Node, Inner->Object)
          .note(Inner->Node->getBeginLoc(),
                quote(Site.Callee) + " makes the transfer here");
  }

  Report &reportAccess(Unit &TU, const Expr *Access, const Expr *Vector) {
    return report(
        Access,
        formatv("this loop reaches {0} one element at a time, and each "
                "access is a separate transfer between host and GPU; copy "
                "all elements at once, or use a Thrust algorithm",
                TU.quote(Vector)));
  }

  std::map<const Stmt *, HostLoop> Loops;
};

} // namespace

extern const Rule ElementAccessInLoop{
    "thrust-element-access-in-loop", Enabled::OptIn, Fixes::Safe,
    "A host loop transfers the elements of a device_vector one by one.",
    make<ElementAccessInLoopCheck>};

} // namespace clang::cudatidy
