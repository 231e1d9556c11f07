#include "checks/analysis/Interpreter.h"

namespace clang::cudatidy {

static Access::By agentOf(const AlgorithmCall &Site, const Expr *Iterator) {
  const Side Runs = Site.side();
  if (Runs == Side::Host && sideOfIterator(Iterator->getType()) == Side::Host)
    return Access::By::HostAlgorithm;
  return Runs == Side::Device &&
                 (Site.Policy || !Site.has(Algorithm::CrossesSystems))
             ? Access::By::Device
             : Access::By::Transfer;
}

Value Interpreter::callAlgorithm(const AlgorithmCall &Site) {
  eval(Site.Policy);
  AlgorithmUse Seen{eventAt(Site.Node), Site};
  SmallVector<Value, 6> Values;
  for (const Expr *Argument : Site.Arguments) {
    Values.push_back(valueOf(Argument));
    Seen.Arguments.push_back(Heap.readingOf(Values.back()));
    Seen.IsGuarded |= eventAt(Site.Node, Values.back()).IsGuarded;
  }
  if (!Now.IsReachable)
    return {};
  if (!Device)
    Out.Facts.Algorithms.push_back(std::move(Seen));
  if (Site.side() != Side::Host)
    Now.Running.waitForAll();

  auto LengthFrom = [&](size_t Index) {
    return Site.operand(Index + 1) == Operand::Count
               ? Values[Index + 1]
               : arithmetic(BO_Sub, Values[Index + 1], Values[Index],
                            Site.Arguments[Index]->getType(), TU.AST.LongTy);
  };
  const Value Length = Values.size() > 1 ? LengthFrom(0) : Value();
  Value Result;
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Site.Arguments, Values)) {
    const Operand Use = Site.operand(Index);
    const QualType Type = Argument->getType();
    if (!Site.isIterator(Index) || pointeeOf(Type).isNull()) {
      const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      if (!Class || !Class->hasDefinition() ||
          !TU.isUsers(Class->getLocation()))
        continue;
      if (Site.side() == Side::Device && !Device)
        runFunctor(Site.Node, Argument, Given);
      else
        callUnseen(nullptr, Given);
      continue;
    }
    if (Use == Operand::Last)
      continue;
    const bool IsRange = Use == Operand::First || Use == Operand::FirstChanged;
    const bool IsOutput = Use == Operand::Output || Use == Operand::SomeOutput;
    const Value Count =
        IsRange && Index + 1 < Values.size() ? LengthFrom(Index)
        : (Use == Operand::SomeOutput || Use == Operand::Lookup) &&
                !Length.isNull()
            ? Value()
            : Length;
    const std::optional<int64_t> Stride = sizeOf(pointeeOf(Type), TU.AST);
    const bool Writes = Site.writes(Index);

    noteAccess(Argument, Given, agentOf(Site, Argument),
               Count.amount() && Stride ? std::optional(*Count.Number * *Stride)
                                        : std::nullopt,
               !Writes, Writes, Site.Node);
    if (Writes)
      Heap.forget(Given, std::nullopt);
    if (IsOutput ? Site.has(Algorithm::ReturnsOutput)
                 : Index == 0 && Site.has(Algorithm::ReturnsInput))
      Result = Given.plus(
          Length.isNull() ? 0 : Heap.Fresh.any() * Stride.value_or(1));
  }
  return Result.Target && isScalar(Site.Node->getType()) ? Result
                                                         : resultOf(Site.Node);
}

} // namespace clang::cudatidy
