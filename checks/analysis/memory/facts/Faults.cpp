#include "checks/analysis/memory/facts/Faults.h"
#include "llvm/ADT/MapVector.h"

namespace clang::cudatidy {

/// The sites of the calls that lead somewhere, innermost first.
using Chain = SmallVector<const Stmt *, 4>;

static Chain chainOf(const Activation *Context) {
  Chain Sites;
  for (; Context; Context = Context->Caller)
    Sites.push_back(Context->Site);
  return Sites;
}

static bool startsWith(const Chain &Whole, const Chain &Start) {
  return ArrayRef(Whole).take_front(Start.size()) == ArrayRef(Start);
}

std::vector<std::pair<size_t, const Expr *>> blame(ArrayRef<Verdict> All) {
  struct Visits {
    std::vector<std::pair<Chain, size_t>> Faulty;
    std::vector<Chain> Sound;
  };
  llvm::MapVector<const Expr *, Visits> ByNode;
  for (const auto &[Index, Each] : llvm::enumerate(All))
    if (Each.IsFault)
      ByNode[Each.Seen->Node].Faulty.emplace_back(chainOf(Each.Seen->Context),
                                                  Index);
  for (const Verdict &Each : All)
    if (auto *const Known = ByNode.find(Each.Seen->Node);
        !Each.IsFault && Known != ByNode.end())
      Known->second.Sound.push_back(chainOf(Each.Seen->Context));

  std::vector<std::pair<size_t, const Expr *>> Blamed;
  for (auto &[Node, Seen] : ByNode) {
    llvm::stable_sort(Seen.Faulty, [](const auto &Left, const auto &Right) {
      return Left.first.size() < Right.first.size();
    });
    std::vector<std::pair<Chain, size_t>> Shortest;
    for (const auto &Each : Seen.Faulty)
      if (llvm::none_of(Shortest, [&](const auto &Known) {
            return startsWith(Each.first, Known.first);
          }))
        Shortest.push_back(Each);
    // A sound visit on the way to a faulty one only lacked the facts.
    if (llvm::all_of(Seen.Sound, [&](const Chain &Sound) {
          return llvm::any_of(Shortest, [&](const auto &Each) {
            return startsWith(Each.first, Sound) ||
                   startsWith(Sound, Each.first);
          });
        })) {
      // Code in another unit may have callers that are right.
      if (!All[Shortest.front().second].Seen->isElsewhere()) {
        Blamed.emplace_back(Shortest.front().second, Node);
        continue;
      }
      Shortest.resize(1);
    }
    for (const auto &[Sites, Index] : Shortest) {
      const auto *Outermost = dyn_cast<Expr>(Sites.back());
      Blamed.emplace_back(Index, Outermost ? Outermost : Node);
    }
  }
  return Blamed;
}

StringRef describe(Space Where) {
  switch (Where) {
  case Space::Host:
    return "host memory";
  case Space::Pinned:
    return "pinned host memory";
  case Space::Managed:
    return "managed memory";
  case Space::Device:
    return "device memory";
  case Space::Unknown:
    break;
  }
  return "memory";
}

StringRef releaserOf(Family Allocator) {
  static constexpr StringRef Names[] = {
      "", "cudaFree", "cudaFree", "cudaFreeHost", "free", "delete", "delete[]"};
  return Names[llvm::to_underlying(Allocator)];
}

static std::optional<Note> originOf(Unit &TU, const Memory &Target) {
  const StringRef What = describe(Target.Where);
  if (Target.Variable && Target.Is != Memory::Kind::Allocation)
    return Note{TU.locate(Target.Variable->getLocation()),
                formatv(Target.Is == Memory::Kind::Elements
                            ? "the elements of {0} are in {1}"
                            : "{0} is in {1}",
                        quote(Target.Variable), What)};
  if (!Target.Origin)
    return std::nullopt;
  const Location Where = TU.locate(Target.Origin->getBeginLoc());
  if (Target.Is == Memory::Kind::Tensor)
    return Note{Where, Target.Where == Space::Unknown
                           ? "the tensor is made here"
                           : "the tensor is made here, in " + What.str()};
  if (Target.Is != Memory::Kind::Allocation)
    return Note{Where, formatv(Target.Is == Memory::Kind::Elements
                                   ? "the elements of this vector are in {0}"
                                   : "this is in {0}",
                               What)};
  const std::optional<Call> Site = callOf(Target.Origin);
  return Note{Where,
              formatv("{0} allocates {1} here",
                      Site ? Site->Callee->getNameAsString() : "new", What)};
}

std::vector<Note> trace(Unit &TU, const Reading &Pointer) {
  constexpr size_t MostSteps = 3;
  std::vector<Note> Notes;
  if (!Pointer.Target)
    return Notes;
  const std::optional<Note> Origin = originOf(TU, *Pointer.Target);
  for (const Step *Each = Pointer.Trail; Each && Notes.size() < MostSteps;
       Each = Each->Before) {
    const Location Where = TU.locate(Each->Stored->getBeginLoc());
    if (!Origin || Where.Line != Origin->Where.Line)
      Notes.push_back({Where, quote(Each->Holder) + " gets the pointer here"});
  }
  if (Origin)
    Notes.push_back(*Origin);
  return Notes;
}

Evidence traceCalls(Unit &TU, const Event &Seen, const Expr *Where) {
  Evidence Facts;
  auto &[Notes, Helpers] = Facts;
  if (Where != Seen.Node)
    Notes.push_back({TU.locate(Seen.Node->getBeginLoc()),
                     "this call leads to the use here"});
  for (const Activation *Each = Seen.Context; Each; Each = Each->Caller)
    if (Each->Site != Where)
      Notes.push_back(
          {TU.locate(isa<CompoundStmt>(Each->Site) ? Each->Site->getEndLoc()
                                                   : Each->Site->getBeginLoc()),
           quote(Each->Callee) + " is called here"});
  for (const Activation *Each = Seen.Context; Each && Where == Seen.Node;
       Each = Each->Caller)
    Helpers.push_back(Each->Callee);
  return Facts;
}

Note traceEnd(Unit &TU, const Reading &Pointer) {
  const Stmt *End = Pointer.Now.EndedBy;
  const std::string Owner = Pointer.Target->Variable
                                ? quote(Pointer.Target->Variable)
                            : Pointer.is(Memory::Kind::Tensor) ? "the tensor"
                                                               : "the vector";
  if (Pointer.Now.State == Condition::Life::Freed)
    return {TU.locate(End->getBeginLoc()), "the memory is freed here"};
  if (Pointer.Now.State == Condition::Life::Reallocated)
    return {TU.locate(End->getBeginLoc()),
            Owner + " gives up its old elements here"};
  return {TU.locate(End->getEndLoc()), Owner + " is destroyed here"};
}

const Expr *pointerIn(const Expr *Place) {
  for (const Expr *Inner = asWritten(Place);;) {
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Inner)) {
      Inner = asWritten(Subscript->getBase());
      if (!Inner->getType()->isArrayType())
        return Inner;
    } else if (const auto *Member = dyn_cast<MemberExpr>(Inner)) {
      Inner = asWritten(Member->getBase());
      if (Member->isArrow())
        return Member->isImplicitAccess() ? Place
               : isa<CXXOperatorCallExpr>(Inner) &&
                       cast<CXXOperatorCallExpr>(Inner)->getOperator() ==
                           OO_Arrow
                   ? pointerIn(Inner)
                   : Inner;
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
               Unary && Unary->getOpcode() == UO_Deref) {
      return asWritten(Unary->getSubExpr());
    } else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Inner);
               Operator && llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow},
                                              Operator->getOperator())) {
      return asWritten(Operator->getArg(0));
    } else {
      return Place;
    }
  }
}

} // namespace clang::cudatidy
