#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"

namespace clang::cudatidy {
namespace {

bool isThrustContainer(QualType Type) {
  const std::optional<Container> Kind = containerBehind(Type);
  return Kind && Kind->IsThrust;
}

/// Comparing two addresses, or two starts, asks whether the storage is shared.
bool testsForAliasing(const Call &Site, Unit &TU) {
  return Site.Node->getType()->isBooleanType() &&
         llvm::all_of(Site.Arguments, [&](const Expr *Each) {
           const std::optional<Handle> Pointer =
               handleOf(asWritten(Each)->getType());
           const Position At = positionOf(Each, TU);
           return (Pointer && Pointer->Is != Handle::Form::Iterator) ||
                  (!At.FromEnd && At.Offset == 0);
         });
}

/// The position of an end that lies in another vector than its start, or zero.
size_t strayEnd(const AlgorithmUse &Use) {
  auto IsInVector = [](const Reading &At) {
    return At.is(Memory::Kind::Elements) && At.Target->IsUnique &&
           At.Target->Variable && At.Now.State == Condition::Life::Alive;
  };
  for (size_t Index = 1; Index < Use.Arguments.size() && !Use.IsGuarded;
       ++Index)
    if (const Reading &First = Use.Arguments[Index - 1],
        &Last = Use.Arguments[Index];
        Use.Site.operand(Index) == Operand::Last && !Use.Site.IsStd &&
        IsInVector(First) && IsInVector(Last) &&
        First.Target->Variable != Last.Target->Variable)
      return Index;
  return 0;
}

class MismatchedRangeCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (size_t Index = 1; Index < Site.Arguments.size(); ++Index)
        if (Site.operand(Index) == Operand::Last)
          inspectPair(TU, Site.Arguments[Index - 1], Site.Arguments[Index],
                      Site.name() + " runs past the end of its memory",
                      !Site.IsStd);
    for (const CXXConstructExpr *Made : TU.Code.all<CXXConstructExpr>())
      if (Made->getNumArgs() >= 2 && containerOf(Made->getType()))
        inspectPair(TU, Made->getArg(0), Made->getArg(1),
                    "the new container is filled from beyond its source");
    for (const Call &Site : TU.get<Calls>().All)
      if (!TU.isUsers(Site.Callee->getLocation()))
        inspectLibraryCall(TU, Site);
    for (const auto &Found : faults(TU.get<MemoryFacts>().Algorithms, strayEnd))
      reportFlow(TU, Found);
  }

  /// For iterators that the text alone does not place, as after an assignment.
  void reportFlow(Unit &TU, const Fault<AlgorithmUse> &Found) {
    const AlgorithmUse &Use = Found.Seen;
    const size_t Index = strayEnd(Use);
    if (Paired.contains(Use.Site.Arguments[Index]))
      return;
    report(Found.isInPlace() ? Use.Site.Arguments[Index] : Found.Where,
           formatv("a position in {0} is paired with one in {1}, which is "
                   "another container, so {2} runs past the end of its memory",
                   quote(Use.Arguments[Index - 1].Target->Variable),
                   quote(Use.Arguments[Index].Target->Variable),
                   Use.Site.name()))
        .notes(traceCalls(TU, Use, Found.Where));
  }

  void inspectLibraryCall(Unit &TU, const Call &Site) {
    const StringRef Name = nameOf(Site.Callee);
    const ArrayRef<const Expr *> Given = Site.Arguments;
    const bool IsRelation =
        llvm::is_contained({OO_Minus, OO_EqualEqual, OO_ExclaimEqual, OO_Less},
                           Site.Callee->getOverloadedOperator());
    if ((IsRelation || Name == "distance") && Given.size() == 2 &&
        !testsForAliasing(Site, TU))
      inspectPair(TU, Given[0], Given[1], "the result means nothing");
    if (!Site.Object || !isThrustContainer(asWritten(Site.Object)->getType()) ||
        !llvm::is_contained({"assign", "insert", "erase"}, Name) ||
        Given.empty())
      return;
    const std::string Effect =
        quote(Site.Callee) + " works on the wrong memory";
    if (Name != "assign")
      compare(TU, {asWritten(Site.Object), true}, positionOf(Given[0], TU),
              Given[0], Effect);
    if (Given.size() >= (Name == "insert" ? 3 : 2))
      inspectPair(TU, Given.drop_back().back(), Given.back(), Effect);
  }

  void inspectPair(Unit &TU, const Expr *First, const Expr *Last,
                   StringRef Effect, bool ForThrust = false) {
    const Position Begin = positionOf(First, TU);
    const Position End = positionOf(Last, TU);
    if (compare(TU, Begin, End, Last, Effect, ForThrust))
      Paired.insert(Last);
    if (Begin.InContainer || End.InContainer)
      return;
    for (const Call *Outer : callsDeciding(Begin, TU)) {
      const auto From = positionAtCall(Begin, *Outer, TU);
      const auto To = positionAtCall(End, *Outer, TU);
      if (Report *Found = From && To ? compare(TU, *From, *To, Outer->Node,
                                               Effect, ForThrust)
                                     : nullptr) {
        Found->note(First->getBeginLoc(), "they are used together here");
        Paired.insert(Last);
      }
    }
  }

  Report *compare(Unit &TU, const Position &Begin, const Position &End,
                  const Expr *Place, StringRef Effect, bool ForThrust = false) {
    if (!Begin.InContainer || !End.InContainer ||
        !(ForThrust || isThrustContainer(Begin.Base->getType())) ||
        compareBases(Begin, End, TU) != Identity::Different)
      return nullptr;
    return &report(Place,
                   formatv("a position in {0} is paired with one in {1}, which "
                           "is another container, so {2}",
                           TU.quote(Begin.Base), TU.quote(End.Base), Effect));
  }

  /// The ends of the ranges that have been reported.
  llvm::SmallPtrSet<const Expr *, 4> Paired;
};

} // namespace

extern const Rule MismatchedRange{
    "thrust-mismatched-range", Enabled::ByDefault, Fixes::None,
    "A range begins in one container and ends in another.",
    make<MismatchedRangeCheck>};

} // namespace clang::cudatidy
