#include "checks/analysis/memory/facts/Faults.h"
#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

/// The size of a local vector that keeps the one that it was made with.
std::optional<int64_t> fixedSize(const Expr *Vector, Unit &TU) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Vector));
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
      mayResize(TU.Raw.in({Variable->getEndLoc(), Vector->getEndLoc()}),
                nameOf(Variable)))
    return std::nullopt;
  const auto *Made =
      dyn_cast<CXXConstructExpr>(Variable->getInit()->IgnoreImplicit());
  if (!Made || Made->getNumArgs() == 0)
    return std::nullopt;
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(
          Made->getArg(0)->IgnoreImplicit()))
    return TU.AST.getAsConstantArrayType(List->getSubExpr()->getType())
        ->getSExtSize();
  return constantOf(Made->getArg(0), TU);
}

/// The number of elements that a call's first range has.
std::optional<int64_t> lengthOf(const AlgorithmCall &Site, Unit &TU) {
  if (Site.operand(1) == Operand::Count)
    return Site.argument(1) ? constantOf(Site.argument(1), TU) : std::nullopt;
  const Position First = positionOf(Site.Arguments[0], TU);
  const Position Last = positionOf(Site.Arguments[1], TU);
  const std::optional<int64_t> Between =
      First.FromEnd == Last.FromEnd ? 0 : fixedSize(Last.Base, TU);
  if (!First.Offset || !Last.Offset || !Between ||
      compareBases(First, Last, TU) != Identity::Same)
    return std::nullopt;
  return *Between + *Last.Offset - *First.Offset;
}

/// Whether writing from Output destroys what is read or written from Other.
bool clash(const AlgorithmCall &Site, const Position &Output,
           const Position &Other, bool InStep, Unit &TU) {
  if (!Output.Offset || !Other.Offset || Output.FromEnd || Other.FromEnd ||
      compareBases(Output, Other, TU) != Identity::Same)
    return false;
  const int64_t Shift = std::abs(*Output.Offset - *Other.Offset);
  if (Output.Reversed != Other.Reversed) {
    const Position Last = positionOf(Site.Arguments[1], TU);
    return InStep && Last.FromEnd && Last.Offset == 0;
  }
  if (Shift == 0)
    return Site.has(Algorithm::NeverInPlace) ||
           Site.position(Operand::Answers) >= 0;
  // One thread may shift elements to the left. Many at once may not.
  if (!InStep || (Site.side() == Side::Host && Output.Offset < Other.Offset))
    return false;
  const std::optional<int64_t> Length = lengthOf(Site, TU);
  return Length ? Shift < *Length : Shift == 1;
}

bool isWritten(Operand Role) {
  return Role == Operand::Output || Role == Operand::SomeOutput ||
         Role == Operand::Answers || Role == Operand::InputChanged;
}

/// An adaptor may read other memory than the iterator that it is compared by.
bool isDirect(const Expr *Iterator) {
  return !thrustInstance(Iterator->getType(), "permutation_iterator");
}

/// The output of a CUB sort that starts where an input does, or null.
const Expr *sortedInPlace(const CubUse &Use) {
  const CubCall &Site = Use.Site;
  if (!Site.family().ends_with("Sort") || !Use.Arguments[0].Target)
    return nullptr;
  for (const auto &[Out, Output] : llvm::enumerate(Use.Arguments))
    for (const auto &[In, Input] : llvm::enumerate(Use.Arguments))
      if (Site.isOutput(Out) && Site.isInput(In) && Output.Target &&
          Output.Target == Input.Target && Output.Number == Input.Number)
        return Site.Arguments[Out];
  return nullptr;
}

class OverlappingRangesCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const auto &Found :
         faults(TU.get<MemoryFacts>().CubUses, sortedInPlace))
      report(Found.Where, formatv("{0} writes to {1} while it still reads it; "
                                  "give it a second buffer",
                                  Found.Seen.Site.name(),
                                  TU.quote(sortedInPlace(Found.Seen))))
          .notes(traceCalls(TU, Found.Seen, Found.Where));
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (size_t Out = 0; !Site.IsStd && Out < Site.Arguments.size(); ++Out)
        for (size_t In = 0; isWritten(Site.operand(Out)) && In < Out; ++In)
          if (Site.isIterator(In) && Site.operand(In) != Operand::Last &&
              (Site.operand(Out) != Operand::Answers || In == 0) &&
              isDirect(Site.Arguments[Out]))
            inspectPair(TU, Site, In, Out);
  }

  void inspectPair(Unit &TU, const AlgorithmCall &Site, size_t In, size_t Out) {
    const Position Output = positionOf(Site.Arguments[Out], TU);
    const Position Other = positionOf(Site.Arguments[In], TU);
    const bool InStep = Site.operand(Out) != Operand::SomeOutput &&
                        Site.operand(Out) != Operand::Answers &&
                        (In == 0 || Site.operand(In) == Operand::Input);
    auto Message = [&](const Position &Shared) {
      return formatv("{0} writes to a part of {1} that it also {2}; the ranges "
                     "must not overlap, or elements are overwritten while "
                     "they are needed",
                     Site.name(), TU.quote(Shared.Base),
                     isWritten(Site.operand(In)) ? "uses for its other output"
                                                 : "reads")
          .str();
    };
    if (clash(Site, Output, Other, InStep, TU)) {
      report(Site.Arguments[Out], Message(Output))
          .note(Site.Arguments[In]->getBeginLoc(),
                "the other range starts here; write to a second vector");
      return;
    }
    for (const Call *Outer : callsDeciding(Output, TU)) {
      const auto To = positionAtCall(Output, *Outer, TU);
      const auto From = positionAtCall(Other, *Outer, TU);
      if (To && From && clash(Site, *To, *From, InStep, TU) &&
          !comparesAddresses(Site.Node, TU))
        report(Outer->Node, Message(*To))
            .note(Site.Node->getBeginLoc(),
                  quote(Outer->Callee) + " calls it here");
    }
  }

  /// A helper may test for the overlap, and take another way.
  static bool comparesAddresses(const Expr *Node, Unit &TU) {
    return llvm::any_of(
        TU.Code.statementsOf(TU.Code.function(Node)), [&](const Stmt *Each) {
          const auto *Test = dyn_cast<BinaryOperator>(Each);
          const auto *Site = dyn_cast<CXXOperatorCallExpr>(Each);
          return (Test && Test->isEqualityOp() &&
                  Test->getLHS()->getType()->isPointerType()) ||
                 (Site && Site->isComparisonOp());
        });
  }
};

} // namespace

extern const Rule OverlappingRanges{
    "thrust-overlapping-ranges", Enabled::ByDefault, Fixes::None,
    "An algorithm writes over its own input where that is not allowed.",
    make<OverlappingRangesCheck>};

} // namespace clang::cudatidy
