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

/// Whether a policy lets the call return before its work is done.
static bool returnsEarly(const Expr *Policy) {
  return Policy && nameOf(asWritten(Policy)->getType()->getAsCXXRecordDecl())
                       .contains("nosync");
}

Value Interpreter::callAlgorithm(const AlgorithmCall &Site,
                                 const Value &Place) {
  const std::optional<Call> On =
      Site.Policy ? callOf(definingValue(Site.Policy, TU)) : std::nullopt;
  const Expr *StreamNode =
      On && nameOf(On->Callee) == "on" ? On->argument(0) : nullptr;
  const Value Stream = StreamNode ? valueOf(StreamNode) : Value();
  AlgorithmUse Seen{eventAt(Site.Node), Site};
  SmallVector<Value, 6> Values;
  for (const Expr *Argument : Site.Arguments) {
    Values.push_back(valueOf(Argument));
    // For an object, such as a counting iterator, the value is its own address.
    Seen.Arguments.push_back(pointeeOf(Argument->getType()).isNull()
                                 ? Reading()
                                 : Heap.readingOf(Values.back()));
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
      if (Site.side() == Side::Device && !Device) {
        runFunctor(Site.Node, Argument, Given);
        continue;
      }
      // The first call is seen as it is; the others may change anything.
      if (const FunctionDecl *Body =
              Site.side() == Side::Host && !Length.isNull()
                  ? callOperatorOf(Type)
                  : nullptr) {
        const State Before = Now;
        follow(Body, Site.Node, Given, {});
        Heap.join(Before);
      }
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
    if (const Space Where = Heap.readingOf(Given).space();
        Writes && returnsEarly(Site.Policy) &&
        Site.Node->getType()->isVoidType() &&
        (Where == Space::Managed || Where == Space::Pinned))
      Now.Running.add({Site.Node, Top->Context, StreamNode, true},
                      StreamNode ? Stream : Value::number(0), Given,
                      std::nullopt);
    // This returns a pair of iterators.
    if (Index == 0 && Site.Row->Name == "minmax_element")
      for (const int64_t Offset :
           {int64_t{0}, sizeOf(Type, TU.AST).value_or(0)})
        Heap.write(Place.plus(Offset),
                   Given.plus(Heap.Fresh.any() * Stride.value_or(1)));
    if (IsOutput ? Site.has(Algorithm::ReturnsOutput)
                 : Index == 0 && Site.has(Algorithm::ReturnsInput))
      Result = Given.plus(
          Length.isNull() ? 0 : Heap.Fresh.any() * Stride.value_or(1));
  }
  return Result.Target && isScalar(Site.Node->getType()) ? Result
                                                         : resultOf(Site.Node);
}

} // namespace clang::cudatidy
