// What describes a tensor: TensorOptions, a Device, and a list of sizes.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/torch/TensorCells.h"
#include "checks/cuda/calls/Tensors.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

namespace {
class TensorOptionsModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;

private:
  void set(const Value &Object, TensorCell Which, const Term &Number,
           int64_t Index = 0) {
    Heap.write(TensorCells::at(Object, Which, Index), Value::number(Number));
  }
  void describe(const Value &Place, const Call &Site, bool NamesDevice);
  std::optional<Value> listSizes(const Call &Site, const Value &Place);

  TensorCells Cells{Mem};
};
} // namespace

/// Evaluates the arguments, and takes the device from the first.
void TensorOptionsModel::describe(const Value &Place, const Call &Site,
                                  bool NamesDevice) {
  const SmallVector<Value, 4> Given = Code.argumentsOf(Site);
  if (Given.empty())
    return;
  if (nameOf(Site.Callee) == "pinned_memory")
    Heap.write(TensorCells::at(Place, TensorCell::IsPinned),
               Value::number(constantOf(Site.Arguments[0], TU)));
  else if (nameOf(Site.Callee) == "device_index")
    set(Place, TensorCell::IsCuda, 1);
  else if (const auto IsCuda = NamesDevice
                                   ? Cells.deviceIn(Site.Arguments[0], Given[0])
                                   : std::nullopt)
    set(Place, TensorCell::IsCuda, *IsCuda);
}

std::optional<Value> TensorOptionsModel::listSizes(const Call &Site,
                                                   const Value &Place) {
  if (Site.Arguments.size() != 1)
    return std::nullopt;
  SmallVector<const Expr *> Items{Site.Arguments[0]};
  if (const auto *Braces =
          dyn_cast<CXXStdInitializerListExpr>(Items[0]->IgnoreImplicit()))
    if (const auto *List =
            dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit()))
      Items.assign(List->inits().begin(), List->inits().end());
  if (Items.size() > TensorCells::MostSizes ||
      llvm::any_of(Items, [](const Expr *Each) {
        return !Each->getType()->isIntegerType();
      }))
    return std::nullopt;
  Term Count = 1;
  for (const auto &[Index, Item] : llvm::enumerate(Items)) {
    const Term Size = Code.valueOf(Item).amount().value_or(Fresh.count());
    set(Place, TensorCell::FirstSize, Size, static_cast<int64_t>(Index));
    Count = Fresh.product(Count, Size);
  }
  set(Place, TensorCell::Count, Count);
  return Place;
}

std::optional<Value> TensorOptionsModel::construct(const Call &Site,
                                                   const Value &Place) {
  const QualType Type = Site.Node->getType();
  if (isTorchClass(Type, {"ArrayRef"}))
    return listSizes(Site, Place);
  if (!isTorchClass(Type, {"Device", "TensorOptions"}))
    return std::nullopt;
  if (isTorchClass(Type, {"TensorOptions"})) {
    set(Place, TensorCell::IsCuda, TensorCells::Unset);
    set(Place, TensorCell::IsPinned, 0);
  }
  describe(Place, Site, true);
  return Place;
}

std::optional<Value> TensorOptionsModel::call(const Call &Site,
                                              const Value &Object,
                                              const Value &Place) {
  if (!isInTorch(Site.Callee) || Mem.Device)
    return std::nullopt;
  const StringRef Name = nameOf(Site.Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const bool HasDevice =
      Method && Site.Object &&
      isTorchClass(Method->getFunctionObjectParameterType(),
                   {"Device", "TensorOptions", "DeprecatedTypeProperties"});
  if (isTorchClass(Site.Node->getType(), {"TensorOptions"}) &&
      Site.Node->isPRValue() && (HasDevice || !Method) &&
      llvm::is_contained({"device", "device_index", "dtype", "layout",
                          "memory_format", "pinned_memory", "requires_grad"},
                         Name)) {
    set(Place, TensorCell::IsCuda,
        HasDevice ? Cells.isCuda(Object) : TensorCells::Unset);
    Heap.write(TensorCells::at(Place, TensorCell::IsPinned),
               HasDevice
                   ? Heap.read(TensorCells::at(Object, TensorCell::IsPinned))
                   : Value::number(0));
    describe(Place, Site, Name == "device");
    return Place;
  }
  if (!HasDevice || !Site.Arguments.empty())
    return std::nullopt;
  const Term IsCuda =
      Cells.isCuda(Object) == TensorCells::Unset ? 0 : Cells.isCuda(Object);
  if (Name == "device") {
    set(Place, TensorCell::IsCuda, IsCuda);
    return Place;
  }
  if (Name == "is_cuda" || Name == "is_cpu" ||
      (Name == "type" && Site.Node->getType()->isEnumeralType()))
    return Value::number(Name == "is_cpu" ? Term(1) - IsCuda : IsCuda);
  return std::nullopt;
}

std::unique_ptr<Model> makeTensorOptionsModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<TensorOptionsModel>(Mem, Code);
}

} // namespace clang::cudatidy
