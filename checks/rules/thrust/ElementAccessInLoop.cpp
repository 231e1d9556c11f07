#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/Algorithms.h"
#include "checks/cuda/ExecutionSpace.h"
#include "checks/cuda/Handles.h"
#include "checks/cuda/Positions.h"
#include "checks/cuda/Types.h"
#include "checks/rewrite/TypeNames.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {
namespace {

void collect(const Stmt *Node, SmallVectorImpl<const Stmt *> &Into) {
  if (!Node)
    return;
  Into.push_back(Node);
  for (const Stmt *Child : Node->children())
    collect(Child, Into);
}

/// What a host loop does, gathered once.
class Loop {
public:
  Loop(const Stmt *Node, Unit &TU) : Node(Node), TU(TU) {
    collect(Node, Inside);
    for (const Stmt *Each : Inside) {
      if (const auto *Group = dyn_cast<DeclStmt>(Each))
        Declared.insert_range(Group->decls());
      if (const auto *Use = dyn_cast<DeclRefExpr>(Each);
          Use && isWrittenTo(Use, TU) && !isAssigned(Use))
        Stepped.insert(Use->getDecl());
      if (const auto Site = callOf(Each)) {
        const auto Algorithm = algorithmCallOf(*Site);
        UsesDevice |= isKernel(Site->Callee) ||
                      nameOf(Site->Callee).starts_with("cuda") ||
                      (Algorithm && Algorithm->side() != Side::Host);
        CallsUser |= TU.isUsers(Site->Callee->getLocation());
        const ValueDecl *Named =
            Site->Object ? variableOf(Site->Object) : nullptr;
        WritesThroughAlias |= !proxiedElement(Site->Node->getType()).isNull() &&
                              isWrittenTo(Site->Node, TU) &&
                              (!Named || Named->getType()->isReferenceType() ||
                               !containerOf(Named->getType()));
      }
    }
  }

  /// A loop that drives the GPU, or a short one, is no bulk copy in disguise.
  bool isWorthACopy() const {
    constexpr int64_t FewestRounds = 8;
    const auto *For = dyn_cast<ForStmt>(Node);
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(For ? For->getCond() : nullptr);
    const auto Bound = Test && Test->getOpcode() == BO_LT
                           ? constantOf(Test->getRHS(), TU)
                           : std::nullopt;
    return !UsesDevice && Bound.value_or(FewestRounds) >= FewestRounds;
  }

  /// Whether Value moves on with each round.
  bool drives(const Expr *Value, int Depth = 0) const {
    SmallVector<const Stmt *> Parts;
    collect(Value, Parts);
    return llvm::any_of(Parts, [&](const Stmt *Each) {
      const auto *Use = dyn_cast<DeclRefExpr>(Each);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      return Variable && (Stepped.contains(Variable) ||
                          (Depth < 2 && Declared.contains(Variable) &&
                           drives(Variable->getInit(), Depth + 1)));
    });
  }

  /// Has the loop work on a host copy of Vector.
  Claim fix(const Expr *Vector, ArrayRef<const Expr *> Accesses) const {
    Editor Edits(TU, "copy the vector to the host once");
    const ValueDecl *Variable = variableOf(Vector);
    const std::optional<Container> Kind = containerOf(Vector->getType());
    const TokenSpan Span = tokens();
    if (!Variable || !Kind || Declared.contains(Variable) || !Span ||
        !isa<CompoundStmt>(TU.Code.parent(Node)))
      return Edits
          .decline(Vector->getBeginLoc(),
                   "there is no one vector to copy before the loop")
          .finish();

    const FunctionDecl *Function = TU.Code.function(Node);
    const std::string Copy = Edits.freshName(
        nameOf(Variable), "host", patternOf(Function), Node->getBeginLoc());
    renameUses(Edits, Vector, Copy);
    bool Writes = false;
    for (const Expr *Access : Accesses)
      Writes |= writesThrough(Edits, Access);
    const std::string Declaration = formatv(
        "{0}thrust::host_vector<{1}> {2} = {3};",
        Writes || !isa<CXXForRangeStmt>(Node) ? "" : "const ",
        typeNameIn(Edits, Kind->Element, Vector), Copy, Edits.text(Vector));
    Edits.include(Span.First->Loc, "thrust/host_vector.h")
        .addLineBefore(Node, Declaration);
    if (Writes) {
      Edits.surround(Node, {}, {{"", Edits.text(Vector) + " = " + Copy + ";"}});
      for (const Stmt *Each : Inside)
        if (isa<ReturnStmt, GotoStmt, CXXThrowExpr>(Each))
          Edits.decline(Each->getBeginLoc(), "this would skip the copy back");
    }
    // Other code may reach the elements while the loop works on the copy.
    if (CallsUser || Writes || WritesThroughAlias)
      Edits.guess();
    return Edits.finish();
  }

  bool holds(const Stmt *Part) const {
    return llvm::is_contained(Inside, Part);
  }
  bool declares(const Expr *Value) const {
    return Declared.contains(variableOf(Value));
  }

private:
  bool isAssigned(const Expr *Use) const {
    const RawToken *Token = TU.Raw.at(Use->getEndLoc());
    return Token && Token[1].is("=");
  }

  TokenSpan tokens() const {
    TokenSpan Span = TU.Raw.in(Node->getSourceRange());
    if (Span && !Span.Last->isAnyOf({";", "}"}) && Span.Last[1].is(";"))
      ++Span.Last;
    return Span && Node->getBeginLoc().isFileID() ? Span : TokenSpan{};
  }

  void renameUses(Editor &Edits, const Expr *Vector, StringRef Copy) const {
    const ValueDecl *Variable = variableOf(Vector);
    llvm::SmallPtrSet<const RawToken *, 4> Renamed;
    for (const Stmt *Each : Inside) {
      const auto *Use = dyn_cast<Expr>(Each);
      if (!isa<DeclRefExpr, MemberExpr>(Each) || variableOf(Use) != Variable ||
          compareBases({Use, true}, {Vector, true}, TU) != Identity::Same)
        continue;
      const RawToken *At = TU.Raw.at(Use->getEndLoc());
      if ((At[1].isAnyOf({"[", "."}) || At[-1].is(":")) &&
          (!At[1].is(".") ||
           At[2].isAnyOf({"size", "empty", "front", "back", "begin", "end",
                          "cbegin", "cend"})) &&
          !At[-1].is("&") && Renamed.insert(At).second)
        Edits.replace(Use->getSourceRange(), Copy.str());
    }
    for (const RawToken &Token : tokens())
      if (names(TU, Token, Variable) && !Renamed.contains(&Token))
        Edits.decline(Token.Loc, "this use needs the vector on the device");
    for (const Decl *Each : Declared)
      if (const auto *Local = dyn_cast<VarDecl>(Each);
          Local && isOfCudaSystem(Local->getType()) &&
          handleOf(Local->getType()) &&
          !Local->getType()->getContainedAutoType())
        Edits.decline(Node->getBeginLoc(),
                      "the loop spells out the type of a device iterator");
  }

  /// Whether an access changes its element. Declines one that a copy breaks.
  bool writesThrough(Editor &Edits, const Expr *Access) const {
    if (const auto *Range =
            dyn_cast_or_null<CXXForRangeStmt>(TU.Code.writtenParent(Access));
        Range && Access == asWritten(Range->getRangeInit()))
      return writesThrough(Edits, Range->getLoopVariable());
    const Call Site = *callOf(Access);
    if (nameOf(Site.Callee) == "push_back" ||
        !(containerOf(asWritten(Site.Object)->getType()) ||
          declares(Site.Object)))
      Edits.decline(Access->getBeginLoc(),
                    "this does not work on a copy of the vector");
    if (const auto Outer = callOf(TU.Code.writtenParent(Access));
        Outer && !isa<CXXOperatorCallExpr>(Outer->Node) &&
        llvm::any_of(Outer->Callee->parameters(), [](const ParmVarDecl *Each) {
          return !proxiedElement(Each->getType()).isNull();
        }))
      Edits.decline(Access->getBeginLoc(), "this passes the proxy on");
    const VarDecl *Variable = TU.Code.initialized(Access);
    return Variable ? writesThrough(Edits, Variable) : isWrittenTo(Access, TU);
  }

  /// A proxy that is written to must not become a copy of the element.
  bool writesThrough(Editor &Edits, const VarDecl *Proxy) const {
    if (proxiedElement(Proxy->getType()).isNull())
      return false;
    const bool Writes =
        llvm::any_of(TU.Code.references(Proxy),
                     [&](const Expr *Use) { return isWrittenTo(Use, TU); });
    if (Writes && !Proxy->getType()->isReferenceType())
      Edits.insertBefore(Proxy->getLocation(), "&");
    return Writes;
  }

  const Stmt *Node;
  Unit &TU;
  SmallVector<const Stmt *> Inside;
  llvm::SmallPtrSet<const Decl *, 8> Declared;
  llvm::SmallPtrSet<const Decl *, 8> Stepped;
  bool UsesDevice = false;
  bool CallsUser = false;
  bool WritesThroughAlias = false;
};

bool holdsValuesOnDevice(const Expr *Vector) {
  const auto Kind = containerOf(asWritten(Vector)->getType());
  return Kind && Kind->onDevice() && !containerOf(Kind->Element);
}

/// Whether a call moves one element between the host and the device.
bool transfers(const Call &Site, const Unit &TU) {
  if (!Site.Object || !runsOnlyOnHost(TU.Code.function(Site.Node)))
    return false;
  if (nameOf(Site.Callee) == "push_back")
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
    SmallVector<const Stmt *> Parts;
    collect(Site->Arguments[0], Parts);
    if (llvm::any_of(Parts, [](const Stmt *Each) {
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
    const Loop *Around = nullptr;
    const Expr *Vector = nullptr;
    SmallVector<const Expr *> Accesses;
  };

  void inspect(Unit &TU) override {
    llvm::MapVector<std::pair<const Loop *, const ValueDecl *>, Traffic> Found;
    SmallVector<std::pair<const Call *, const Expr *>> Steady;
    auto Add = [&](const Loop &Around, const Expr *Vector, const Expr *Access) {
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
      if (const Loop &Around =
              Loops.try_emplace(Range, Range, TU).first->second;
          Around.isWorthACopy())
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
      if (const Loop *Chosen = loopDriving(TU, Site, Vector))
        Add(*Chosen, Vector, Site.Node);
      else
        Steady.emplace_back(&Site, Vector);
    }

    for (auto &[Key, Entry] : Found) {
      // The copy also serves the accesses that stay on one element.
      for (const auto &[Site, Vector] : Steady)
        if (variableOf(Vector) == Key.second && Entry.Around->holds(Site->Node))
          Entry.Accesses.push_back(Site->Node);
      reportAccess(TU, Entry.Accesses.front(), Entry.Vector)
          .fix(Entry.Around->fix(Entry.Vector, Entry.Accesses));
    }
  }

  /// The outermost loop that takes a call through the elements of Vector.
  const Loop *loopDriving(Unit &TU, const Call &Site, const Expr *Vector) {
    const Loop *Chosen = nullptr;
    for (const Stmt *Up = Site.Node; Up; Up = TU.Code.parent(Up)) {
      if (!isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Up) ||
          TU.Code.function(Up) != TU.Code.function(Site.Node))
        continue;
      const Loop &Around = Loops.try_emplace(Up, Up, TU).first->second;
      if (Around.isWorthACopy() && !Around.declares(Vector) &&
          (nameOf(Site.Callee) == "push_back" || Around.drives(Site.Node)))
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

  std::map<const Stmt *, Loop> Loops;
};

} // namespace

extern const Rule ElementAccessInLoop{
    "thrust-element-access-in-loop", Enabled::OptIn, Fixes::Safe,
    "A host loop transfers the elements of a device_vector one by one.",
    make<ElementAccessInLoopCheck>};

} // namespace clang::cudatidy
