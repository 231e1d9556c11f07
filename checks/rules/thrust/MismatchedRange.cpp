#include "checks/core/Check.h"
#include "checks/cuda/Algorithms.h"
#include "checks/cuda/Handles.h"
#include "checks/cuda/Positions.h"
#include "checks/cuda/Types.h"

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
    compare(TU, Begin, End, Last, Effect, ForThrust);
    if (Begin.InContainer || End.InContainer)
      return;
    for (const Call *Outer : callsDeciding(Begin, TU)) {
      const auto From = positionAtCall(Begin, *Outer, TU);
      const auto To = positionAtCall(End, *Outer, TU);
      if (Report *Found = From && To ? compare(TU, *From, *To, Outer->Node,
                                               Effect, ForThrust)
                                     : nullptr)
        Found->note(First->getBeginLoc(), "they are used together here");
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
};

} // namespace

extern const Rule MismatchedRange{
    "thrust-mismatched-range", Enabled::ByDefault, Fixes::None,
    "A range begins in one container and ends in another.",
    make<MismatchedRangeCheck>};

} // namespace clang::cudatidy
