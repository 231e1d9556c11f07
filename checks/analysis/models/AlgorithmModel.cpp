#include "checks/analysis/memory/interpreter/Interpreter.h"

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

void Interpreter::makeAdaptor(const Call &Site, ArrayRef<Value> Arguments,
                              const Value &Place) {
  const StringRef Name = nameOf(Site.Callee);
  if (!Place.Target || isInStd(Site.Callee) ||
      !llvm::is_contained({"make_transform_iterator", "make_reverse_iterator",
                           "make_permutation_iterator", "make_zip_iterator",
                           "make_tuple"},
                          Name))
    return;
  // No code reads these cells by offset, so any that are inside it will do.
  int64_t Offset = 0;
  for (const auto &[Argument, Given] : llvm::zip(Site.Arguments, Arguments)) {
    const QualType Type = Argument->getType();
    SmallVector<Value> Inner{Given};
    if (pointeeOf(Type).isNull())
      Inner = Heap.pointersIn(Given, sizeOf(Type, TU.AST));
    else if (Argument->isGLValue() && !Type->isArrayType())
      Inner = {Heap.read(Given)};
    for (const Value &Each : Inner)
      Heap.write(Place.plus(++Offset), Each);
    // The other argument is a function object.
    if (Name == "make_transform_iterator")
      break;
  }
}

/// For an adaptor, that of an iterator inside it that is on the wrong side.
Reading Interpreter::readingOfIterator(const Value &Iterator, QualType Type,
                                       Side Runs) {
  if (!pointeeOf(Type).isNull())
    return Heap.readingOf(Iterator);
  if (isInThrust(Type->getAsCXXRecordDecl()))
    for (const Value &Inner : Heap.pointersIn(Iterator, sizeOf(Type, TU.AST)))
      if (const Reading Seen = Heap.readingOf(Inner);
          Seen.space() == (Runs == Side::Device ? Space::Host : Space::Device))
        return Seen;
  return {};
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
    Seen.Arguments.push_back(
        readingOfIterator(Values.back(), Argument->getType(), Site.side()));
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
  Value Length = Values.size() > 1 ? LengthFrom(0) : Value();
  if (Site.has(Algorithm::JoinsRanges))
    Length =
        arithmetic(BO_Add, Length, LengthFrom(2), TU.AST.LongTy, TU.AST.LongTy);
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
        Writes && Site.returnsEarly() && Site.Node->getType()->isVoidType() &&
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
