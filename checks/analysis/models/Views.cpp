// The spans and mdspans of `cuda::std`, and the accessors of tensors.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Foreign.h"
#include "checks/analysis/models/shared/Storage.h"

namespace clang::cudatidy {

namespace {
class ViewModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;

private:
  Value startOf(const Value &Object, const View &Kind);
  Value countOf(const Value &Object, const View &Kind);
  Value make(const Value &Place, const View &Kind, const Value &Start,
             const Value &Count);
  Value advance(const Value &Start, const View &Kind, const Value &Count) {
    return Mem.advance(Start, TU.AST.getPointerType(Kind.Element), Count);
  }

  Storage Elements{Mem};
};
} // namespace

Value ViewModel::startOf(const Value &Object, const View &Kind) {
  return Mem.recall(Object.plus(Kind.Offset),
                    [&] { return Mem.conjure(TU.AST.VoidPtrTy, nullptr); });
}

Value ViewModel::countOf(const Value &Object, const View &Kind) {
  if (!Kind.IsSpan || Kind.Extent)
    return Value::number(Kind.Extent);
  return Mem.recall(Object.plus(View::SizeOffset),
                    [&] { return Value::number(Fresh.count()); });
}

Value ViewModel::make(const Value &Place, const View &Kind, const Value &Start,
                      const Value &Count) {
  Heap.write(Place.plus(Kind.Offset), Start);
  if (Kind.IsSpan && !Kind.Extent)
    Heap.write(Place.plus(View::SizeOffset), Value::number(Count.amount()));
  return Place;
}

std::optional<Value> ViewModel::construct(const Call &Site,
                                          const Value &Place) {
  const std::optional<View> Kind =
      viewOf(TU.AST.getBaseElementType(Site.Node->getType()));
  if (!Kind || Site.Arguments.empty())
    return std::nullopt;
  const Expr *First = Site.Arguments[0];
  const QualType Type = First->getType();
  const std::optional<Container> Vector = containerOf(Type);
  const std::optional<View> Other = viewOf(Type);
  if (!Other && !(Vector && Vector->IsVector) && pointeeOf(Type).isNull())
    return std::nullopt;
  Value Start = Code.valueOf(First);
  Value Count;
  if (Other) {
    Count = countOf(Start, *Other);
    Start = startOf(Start, *Other);
  } else if (Vector) {
    Start = Elements.of(Start, *Vector, First);
    Count = Elements.countOf(Start);
  } else if (const auto *Array = TU.AST.getAsConstantArrayType(Type)) {
    Count = Value::number(Array->getSExtSize());
  }
  for (const Expr *Each : llvm::drop_begin(Site.Arguments)) {
    Count = Code.valueOf(Each);
    if (Count.Target && !pointeeOf(Each->getType()).isNull())
      Count = Mem.arithmetic(BO_Sub, Count, Start, Type, TU.AST.LongTy);
  }
  return make(Place, *Kind, Start, Count);
}

std::optional<Value> ViewModel::call(const Call &Site, const Value &Object,
                                     const Value &Place) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const std::optional<View> Kind =
      Method && Site.Object ? viewOf(Method->getFunctionObjectParameterType())
                            : std::nullopt;
  if (!Kind || Method->getOverloadedOperator() == OO_Equal)
    return std::nullopt;
  const StringRef Name = nameOf(Method);
  SmallVector<Value, 2> Given;
  for (const Expr *Each : Site.Arguments)
    Given.push_back(Code.valueOf(Each));
  if (Kind->IsSpan && Name == "size")
    return countOf(Object, *Kind);
  const QualType Result = Site.Node->getType();
  const bool IsElement =
      Site.Node->isGLValue() &&
      ASTContext::hasSameUnqualifiedType(Result, Kind->Element) &&
      (Method->isOverloadedOperator() ||
       llvm::is_contained({"front", "back", "at"}, Name));
  const std::optional<View> Part = viewOf(Result);
  if (!IsElement && !Part && Name != "data" && Name != "data_handle" &&
      !Result->isPointerType()) {
    // An iterator of its own may lead to any element.
    if (!Result->isScalarType())
      Mem.giveAway(startOf(Object, *Kind), Exposure::Lost);
    return Mem.resultOf(Site.Node);
  }
  Value Index;
  if (llvm::is_contained({"data", "data_handle", "begin", "front", "first"},
                         Name))
    Index = Value::number(0);
  else if (Kind->IsSpan && !Given.empty() && Name != "last")
    Index = Given[0];
  Value Start = advance(startOf(Object, *Kind), *Kind, Index);
  if (Part)
    return make(Place, *Part, Start,
                Name == "subspan" || Given.empty() ? Value() : Given[0]);
  if (!Site.Node->isGLValue() || IsElement)
    return Start;
  Value Handle = Mem.makeObject(Result, Site.Node);
  Heap.write(Handle, Start);
  return Handle;
}

std::unique_ptr<Model> makeViewModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<ViewModel>(Mem, Code);
}

} // namespace clang::cudatidy
