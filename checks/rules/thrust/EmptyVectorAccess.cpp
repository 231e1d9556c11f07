#include "checks/analysis/memory/facts/Faults.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/core/Check.h"
#include "checks/core/Mentions.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/IndexBound.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

bool isPastTheEnd(const Access &Use) {
  const Condition &Vector = Use.Pointer.Now;
  if (!Use.Pointer.is(Memory::Kind::Elements) || !Vector.Size ||
      Vector.hasEnded() || Use.IsGuarded)
    return false;
  // A copy that is too long for a vector with elements is cuda-byte-count's.
  const std::optional<Call> Site = callOf(Use.Site);
  return Vector.Size == Term() ||
         (Use.overruns() && (!Site || algorithmCallOf(*Site)));
}

/// Whether a loop may fill the vector in the rounds before the one that takes
/// the branch with the access.
bool mayComeInLaterRound(const Access &Use, Unit &TU) {
  const ValueDecl *Vector = Use.Pointer.Target->Variable;
  auto IsHandedOn = [&](const RawToken &Name) {
    return Name.is(nameOf(Vector)) && (&Name)[-1].isAnyOf({"(", ","}) &&
           (&Name)[1].isAnyOf({")", ","});
  };
  bool IsInBranch = false;
  const Activation *Context = Use.Context;
  for (const Stmt *Each = Use.Node; Each && Vector;
       Each = TU.Code.parent(Each)) {
    if (!TU.Code.parent(Each) && Context)
      Each = std::exchange(Context, Context->Caller)->Site;
    IsInBranch |= isa<IfStmt, SwitchStmt, ConditionalOperator>(Each);
    if (!IsInBranch || !isLoop(Each))
      continue;
    const TokenSpan Loop = TU.Raw.in(Each->getSourceRange());
    if (mayResize(Loop, nameOf(Vector)) || llvm::any_of(Loop, IsHandedOn))
      return true;
  }
  return false;
}

/// The number of elements that the code at an access expects, and its text.
std::pair<const Expr *, std::string> expectedCount(Editor &Edits,
                                                   const Access &Use) {
  Unit &TU = Edits.TU;
  const std::optional<Call> Site = callOf(Use.Site);
  const Expr *Count =
      Site ? boundAtLaunch(Use.Use, Use.Site, TU) : boundOfIndex(Use.Node, TU);
  if (const auto Algorithm = Site ? algorithmCallOf(*Site) : std::nullopt;
      Algorithm && Use.Bytes && Use.Pointer.Number == Term() &&
      !Algorithm->has(Algorithm::JoinsRanges)) {
    const size_t Range = Algorithm->position(Operand::Answers) < 0 ? 0 : 2;
    const Position First = positionOf(Algorithm->Arguments[Range], TU);
    const Position Last = positionOf(Algorithm->Arguments[Range + 1], TU);
    if (Algorithm->operand(1) == Operand::Count)
      Count = Algorithm->Arguments[1];
    else if (First.InContainer && First.Offset == 0 && Last.FromEnd &&
             Last.Offset == 0)
      return {First.Base, Edits.operand(First.Base) + ".size()"};
  } else if (const ApiFunction *Row =
                 Site ? TU.get<RuntimeApi>().find(Site->Callee) : nullptr) {
    const Expr *Bytes = ApiCall{*Site, Row}[Role::Bytes];
    const auto *Product = dyn_cast_or_null<BinaryOperator>(
        Bytes ? definingValue(Bytes, TU) : nullptr);
    if (Product && Product->getOpcode() == BO_Mul)
      Count = isa<UnaryExprOrTypeTraitExpr>(asWritten(Product->getRHS()))
                  ? Product->getLHS()
              : isa<UnaryExprOrTypeTraitExpr>(asWritten(Product->getLHS()))
                  ? Product->getRHS()
                  : nullptr;
  }
  return {Count, Count ? Edits.text(asWritten(Count)) : ""};
}

Claim resizeInPlaceOfReserve(Unit &TU, const Access &First) {
  Editor Edits(TU, "resize the vector");
  const Expr *Reserve = First.Pointer.Now.ReservedBy;
  const Call Site = *callOf(Reserve);
  for (const Expr *Use : variableOf(Site.Object)
                             ? TU.Code.references(variableOf(Site.Object))
                             : ArrayRef<const Expr *>())
    if (const auto *Member =
            dyn_cast_or_null<MemberExpr>(TU.Code.writtenParent(Use));
        Member && llvm::is_contained({"push_back", "emplace_back", "insert"},
                                     nameOf(Member->getMemberDecl())))
      Edits.decline(Use->getBeginLoc(), "elements are also appended here");
  // Room to spare would become elements, so the code must fill all of it.
  const Expr *Bound = First.Site ? boundAtLaunch(First.Use, First.Site, TU)
                                 : boundOfIndex(First.Node, TU);
  const bool FillsAll =
      First.Writes &&
      ((First.Bytes && First.Bytes == First.Pointer.Now.Capacity) ||
       (Bound && TU.quote(Bound) == TU.quote(Site.Arguments[0]) &&
        holdsAt(Site.Arguments[0], Bound, TU)));
  if (!FillsAll) {
    Editor Trial(TU, "");
    if (const auto [Count, Text] = expectedCount(Trial, First);
        Count && Trial.Share.Vetoes.empty() && First.Writes &&
        holdsAt(Count, Reserve, TU))
      Edits.replace(Site.Arguments[0]->getSourceRange(), Text);
    Edits.guess();
  }
  return Edits.replace(Site.Name->getExprLoc(), "resize")
      .groupAt(Reserve)
      .finish();
}

Claim giveSize(Unit &TU, const Access &Use) {
  Editor Edits(TU, "give the vector a size");
  const ValueDecl *Vector = Use.Pointer.Target->Variable;
  const auto [Count, Text] = expectedCount(Edits, Use);
  // New elements are zero, which is no help to code that reads them.
  if (!Count || !Use.Writes || !Vector || !containerOf(Vector->getType()))
    return Edits
        .decline(Use.Node->getBeginLoc(),
                 "the code does not show what it should hold")
        .finish();
  Edits.guess();
  const auto *Local = dyn_cast<VarDecl>(Vector);
  const Stmt *Declaration = Local && Local->hasInit()
                                ? TU.Code.writtenParent(Local->getInit())
                                : nullptr;
  if (Declaration && Use.Pointer.Target->Origin == Local->getInit() &&
      Local->getEndLoc() == Local->getLocation() &&
      holdsAt(Count, Declaration, TU))
    return Edits.insertAfter(Local->getLocation(), "(" + Text + ")").finish();

  const Stmt *Place = outsideLoops(Use.Node, Vector->getLocation(), TU);
  const bool IsNamed = llvm::any_of(
      TU.Raw.in(Use.Node->getSourceRange()), [&](const RawToken &Token) {
        return names(TU, Token, Vector) && !Token.isQualified();
      });
  if (!IsNamed || !isInScope(Vector, Place, TU) || !holdsAt(Count, Place, TU))
    Edits.decline(Count->getBeginLoc(), "this size is not known early enough");
  return Edits
      .addLineBefore(Place,
                     formatv("{0}.resize({1});",
                             Edits.name(Vector, Place->getBeginLoc()), Text))
      .finish();
}

/// Such as "has 2 elements here, where 4 are needed".
std::string shortfallOf(const Access &Use, const Unit &TU) {
  const Reading &Pointer = Use.Pointer;
  if (Pointer.Now.Size == Term())
    return "is empty here";
  const int64_t Stride = sizeOf(Pointer.Target->Type, TU.AST).value_or(0);
  const std::optional<int64_t> Has = Pointer.Now.Size->constant();
  const std::optional<int64_t> Needs =
      (*Pointer.Number + *Use.Bytes).constant();
  if (!Has || !Needs || Stride == 0)
    return "is too small here";
  return formatv("has {0} element{1} here, where {2} are needed", *Has / Stride,
                 *Has == Stride ? "" : "s", llvm::divideCeil(*Needs, Stride));
}

std::string sizedBy(const Expr *Origin, bool IsEmpty) {
  if (IsEmpty)
    return "it has no elements from here on; give it a size, or add them with "
           "push_back";
  const auto *Made = dyn_cast<CXXConstructExpr>(Origin);
  return Made && Made->isStdInitListInitialization()
             ? "braces list its elements; parentheses would give it a size"
             : "it gets its size here";
}

class EmptyVectorAccessCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    llvm::SmallPtrSet<const Expr *, 8> Reported;
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().Accesses, [&](const Access &Use) {
           return isPastTheEnd(Use) && !mayComeInLaterRound(Use, TU);
         })) {
      const Reading &Pointer = Found.Seen.Pointer;
      if (!Reported.insert(Pointer.Target->Origin).second)
        continue;
      const bool IsEmpty = Pointer.Now.Size == Term();
      const ValueDecl *Vector = Pointer.Target->Variable;
      Report &Entry = report(
          Found.Where,
          formatv("{0} {1}, so {2} refers to elements that do not exist",
                  Vector ? quote(Vector) : "the vector",
                  shortfallOf(Found.Seen, TU), TU.quote(Found.Seen.Node)));
      Entry.notes(traceCalls(TU, Found.Seen, Found.Where));
      if (const Expr *Reserve = Pointer.Now.ReservedBy) {
        Entry.note(Reserve->getExprLoc(),
                   "reserve() makes room, but adds no elements");
        if (IsEmpty)
          Entry.fix(resizeInPlaceOfReserve(TU, Found.Seen));
        continue;
      }
      Entry.note(Pointer.Target->Origin->getBeginLoc(),
                 sizedBy(Pointer.Target->Origin, IsEmpty));
      if (Found.isInPlace())
        Entry.fix(giveSize(TU, Found.Seen));
    }
  }
};

} // namespace

extern const Rule EmptyVectorAccess{
    "thrust-empty-vector-access", Enabled::ByDefault, Fixes::Safe,
    "Code uses elements of a vector that is certainly empty or too small.",
    make<EmptyVectorAccessCheck>};

} // namespace clang::cudatidy
