// std::vector, and Thrust's vectors.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Storage.h"
#include "checks/cuda/types/Members.h"

namespace clang::cudatidy {

namespace {
class VectorModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;
  void destroy(const Value &Place, QualType Type, const Stmt *At) override;

private:
  void fill(const Value &Vector, const Container &Kind, const Expr *Node,
            ArrayRef<const Expr *> Sources, bool IsNew);
  Value change(const Call &Site, MemberUse Use, const Value &Vector,
               const Container &Kind);
  Value inspect(const Call &Site, MemberUse Use, const Value &Vector,
                const Container &Kind);

  Storage Elements{Mem};
};
} // namespace

static std::optional<Container> vectorOf(QualType Type) {
  const std::optional<Container> Kind = containerOf(Type);
  return Kind && Kind->IsVector ? Kind : std::nullopt;
}

/// Constructs or assigns from a count, a range, a list or another vector.
void VectorModel::fill(const Value &Vector, const Container &Kind,
                       const Expr *Node, ArrayRef<const Expr *> Sources,
                       bool IsNew) {
  auto Size = [&](const Value &Count) {
    if (IsNew)
      return Elements.replace(Vector, Kind, Node, Count);
    const Value Start = Elements.resize(Vector, Kind, Node, Count);
    Heap.forget(Start, std::nullopt);
    return Start;
  };
  if (Kind.reachableFromDevice())
    Now.Running.waitForAll();
  if (Sources.empty() || isa<CXXDefaultArgExpr>(Sources[0])) {
    Size(Value::number(0));
    return;
  }
  const Expr *First = Sources[0];
  const QualType Type = First->getType();
  if (const auto *Braces =
          dyn_cast<CXXStdInitializerListExpr>(First->IgnoreImplicit()))
    if (const auto *List =
            dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit())) {
      const Value Start = Size(Value::number(List->getNumInits()));
      for (const auto &[Index, Item] : llvm::enumerate(List->inits()))
        Elements.put(Start.plus(Index * Elements.strideOf(Start)), Kind.Element,
                     Item, Code.eval(Item));
      return;
    }

  const Value Given = Code.valueOf(First);
  if (const auto Other = vectorOf(Type)) {
    const Value From = Elements.of(Given, *Other, First);
    if (First->isXValue() && Other->Name == Kind.Name) {
      Elements.end(IsNew ? Value() : Vector, Node,
                   Condition::Life::Reallocated);
      Heap.write(Given, {});
      return Heap.write(Vector, From);
    }
    if (Other->reachableFromDevice())
      Now.Running.waitForAll();
    const Value Start = Size(Elements.countOf(From));
    if (Kind.Element.isTriviallyCopyableType(TU.AST))
      Heap.copy(Start, From, std::nullopt);
  } else if (!pointeeOf(Type).isNull() && Sources.size() > 1) {
    const Value Count = Mem.arithmetic(BO_Sub, Code.valueOf(Sources[1]), Given,
                                       Type, TU.AST.LongTy);
    const bool OnHost = sideOfIterator(Type) == Side::Host && !Kind.onDevice();
    if (!OnHost)
      Now.Running.waitForAll();
    if (!Count.isNull())
      Mem.noteAccess(First, Given,
                     OnHost ? Access::By::Host : Access::By::Transfer,
                     std::nullopt, true, false);
    for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
      Mem.giveAway(Inner);
    Size(Count);
  } else {
    const Value Start =
        Size(Type->isIntegralOrEnumerationType() ? Given : Value());
    if (Sources.size() > 1 && !isa<CXXDefaultArgExpr>(Sources[1]))
      Elements.put(Start, Kind.Element, Sources[1], Code.eval(Sources[1]));
    else if (const auto Row = containerOf(Kind.Element);
             Row && Row->IsVector && Given.amount())
      Elements.replace(Start, *Row, Node, Value::number(0));
  }
}

Value VectorModel::change(const Call &Site, MemberUse Use, const Value &Vector,
                          const Container &Kind) {
  const SmallVector<Value, 4> Arguments = Code.argumentsOf(Site);
  const Value Old = Elements.of(Vector, Kind, Site.Object);
  const Term Count = Elements.countOf(Old).Number.value_or(Fresh.count());
  const int64_t Stride = Elements.strideOf(Old);
  auto Resize = [&](const Term &To) {
    return Elements.resize(Vector, Kind, Site.Node, Value::number(To));
  };
  switch (Use) {
  case MemberUse::Resize:
  case MemberUse::Reserve:
    Elements.resize(Vector, Kind, Site.Node, Arguments[0],
                    Use == MemberUse::Reserve);
    if (Arguments.size() > 1 && !Kind.Element->isArithmeticType())
      Mem.giveAway(Arguments[1]);
    break;
  case MemberUse::Append: {
    const Value Last = Resize(Count + 1).plus(Count * Stride);
    for (const auto &[Source, Given] : llvm::zip(Site.Arguments, Arguments))
      Elements.put(Last, Kind.Element, Source, Given);
    return Last;
  }
  case MemberUse::Insert:
    for (const Value &Each : llvm::drop_begin(Arguments))
      Mem.giveAway(Each);
    Heap.forget(Resize(Count + Fresh.count()), std::nullopt);
    break;
  case MemberUse::Clear:
  case MemberUse::RemoveLast:
    Heap.forget(Resize(Use == MemberUse::Clear ? 0 : Count - 1), std::nullopt);
    break;
  case MemberUse::Shrink:
    if (const auto Room = Heap.conditionOf(Old.Target).Capacity;
        Room && Room->exceeds(Count * Stride)) {
      Elements.end(Vector, Site.Node, Condition::Life::Reallocated);
      Elements.replace(Vector, Kind, Site.Node, Value::number(Count));
    }
    break;
  case MemberUse::Swap:
    Heap.write(Vector, Elements.of(Arguments[0], Kind, Site.Arguments[0]));
    Heap.write(Arguments[0], Old);
    break;
  default:
    if (!cast<CXXMethodDecl>(Site.Callee)->isConst() && !reachesElements(Use))
      Heap.forget(Resize(Fresh.any()), std::nullopt);
  }
  return Mem.resultOf(Site.Node);
}

Value VectorModel::inspect(const Call &Site, MemberUse Use, const Value &Vector,
                           const Container &Kind) {
  using enum MemberUse;
  const Value Index =
      Use == At ? Code.valueOf(Site.Arguments[0]) : Value::number(0);
  const Value Start = Elements.of(Vector, Kind, Site.Object);
  const Term Count = Elements.countOf(Start).Number.value_or(Fresh.count());
  if (Use == Size)
    return Value::number(Count);
  if (Use == Empty)
    return Value::number(Fresh.apply(BO_EQ, Count, 0));
  // Thrust's device may be the CPU, as with its OpenMP system.
  if (Kind.onDevice() && (Use == Data || Use == Begin) &&
      sideOfIterator(Site.Node->getType()) != Side::Device)
    Start.Target->Where = Space::Unknown;
  const Term Position = Use == Back  ? Count - 1
                        : Use == End ? Count
                                     : Index.amount().value_or(Fresh.any());
  return Start.plus(Position * Elements.strideOf(Start));
}

std::optional<Value> VectorModel::call(const Call &Site, const Value &Object,
                                       const Value &) {
  using enum MemberUse;
  const OverloadedOperatorKind Operator = Site.Callee->getOverloadedOperator();
  const MemberUse Use = Operator == OO_Equal ? Assign
                        : Operator == OO_Subscript
                            ? At
                            : memberUseOf(nameOf(Site.Callee));
  const bool Inspects =
      llvm::is_contained({Size, Empty, Data, Begin, End, Front, Back, At}, Use);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  // A free function such as std::begin does what the member does.
  if (!Method && Inspects && Use != At && Site.Arguments.size() == 1)
    if (const Expr *Whole = Site.Arguments[0];
        const auto Kind = vectorOf(Whole->getType()))
      return inspect({Site.Node, Site.Name, Site.Callee, Whole}, Use,
                     Code.eval(Whole), *Kind);
  const auto Kind = Method && Site.Object
                        ? vectorOf(Method->getFunctionObjectParameterType())
                        : std::nullopt;
  if (!Kind)
    return std::nullopt;
  if (Use != Assign)
    return Inspects ? inspect(Site, Use, Object, *Kind)
                    : change(Site, Use, Object, *Kind);
  fill(Object, *Kind, Site.Node, Site.Arguments, false);
  return Object;
}

std::optional<Value> VectorModel::construct(const Call &Site,
                                            const Value &Place) {
  const auto Kind = vectorOf(TU.AST.getBaseElementType(Site.Node->getType()));
  if (!Kind)
    return std::nullopt;
  fill(Place, *Kind, Site.Node, Site.Arguments, true);
  return Place;
}

void VectorModel::destroy(const Value &Place, QualType Type, const Stmt *At) {
  if (vectorOf(Type))
    Elements.end(Place, At, Condition::Life::Destroyed);
}

std::unique_ptr<Model> makeVectorModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<VectorModel>(Mem, Code);
}

} // namespace clang::cudatidy
