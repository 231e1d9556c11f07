// The small functions and classes that only pass values on, such as std::move,
// std::array and dim3.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Foreign.h"
#include "checks/cuda/types/Types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

namespace {
class UtilityModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;
};
} // namespace

std::optional<Value> UtilityModel::construct(const Call &Site,
                                             const Value &Place) {
  const QualType Type = TU.AST.getBaseElementType(Site.Node->getType());
  const size_t Members = nameOf(Type->getAsCXXRecordDecl()) == "dim3" ? 3
                         : stdInstance(Type, "pair")                  ? 2
                                                                      : 0;
  if (Members == 0 || Site.Arguments.size() != Members ||
      llvm::any_of(Site.Arguments, [](const Expr *Each) {
        return !Each->getType()->isScalarType();
      }))
    return std::nullopt;
  Code.initialiseList(Place, Type, Site.Arguments);
  return Place;
}

std::optional<Value> UtilityModel::call(const Call &Site, const Value &Object,
                                        const Value &Place) {
  const StringRef Name = nameOf(Site.Callee);
  const ArrayRef<const Expr *> Arguments = Site.Arguments;
  auto IsAnyOf = [&](std::initializer_list<StringRef> Names, size_t Count) {
    return !Site.Object && Arguments.size() == Count &&
           llvm::is_contained(Names, Name);
  };
  if (IsAnyOf(
          {"move", "forward", "as_const", "addressof", "__builtin_addressof"},
          1))
    return Code.eval(Arguments[0]);
  if (IsAnyOf({"raw_pointer_cast", "device_pointer_cast", "raw_reference_cast"},
              1) ||
      IsAnyOf({"__builtin_expect", "__builtin_assume_aligned"}, 2))
    return Code.valueOf(wholeObject(Arguments[0]));
  if (IsAnyOf({"begin", "cbegin", "data"}, 1) &&
      Arguments[0]->getType()->isArrayType())
    return Code.eval(Arguments[0]);
  if (IsAnyOf({"make_cudaPitchedPtr"}, 4) ||
      IsAnyOf({"make_cudaExtent", "make_cudaPos"}, 3)) {
    Code.initialiseList(Place, Site.Node->getType(), Arguments);
    return Place;
  }
  if (IsAnyOf({"swap", "exchange"}, 2) && !isProxy(Arguments[0]->getType())) {
    const QualType Type = Arguments[0]->getType();
    const auto Bytes = sizeOf(Type, TU.AST);
    const Value Left = Code.eval(Arguments[0]);
    const Value Right = Code.eval(Arguments[1]);
    Value Old = isScalar(Type) ? Mem.load(Left, Type, Arguments[0])
                               : Mem.makeObject(Type, nullptr);
    if (!isScalar(Type)) {
      Heap.copy(Old, Left, Bytes);
      Heap.copy(Left, Right, Bytes);
      Heap.copy(Name == "swap" ? Right : Value(), Old, Bytes);
      return Value();
    }
    const Value New = Mem.load(Right, Arguments[1]->getType(), Arguments[1]);
    // Neither pointer is lost while it is on its way.
    const llvm::SaveAndRestore Quiet(Mem.Lost.AreReported, false);
    Mem.store(Left, New, Type, Arguments[0]);
    if (Name == "swap")
      Mem.store(Right, Old, Type, Arguments[1]);
    return Old;
  }
  if (IsAnyOf({"make_unique", "make_shared"}, Arguments.size()) &&
      isHandle(Site.Node->getType()) &&
      pointeeOf(Site.Node->getType())->isScalarType()) {
    for (const Value &Given : Code.argumentsOf(Site))
      for (const Value &Inner : Heap.pointersIn(Given, std::nullopt))
        Mem.giveAway(Inner);
    return Value::at(Heap.create(
        {Memory::Kind::Allocation, Space::Host, Family::None, Site.Node}));
  }

  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  const QualType Owner = Method && Site.Object
                             ? Method->getFunctionObjectParameterType()
                             : QualType();
  const bool IsIndexed =
      Site.Callee->getOverloadedOperator() == OO_Subscript || Name == "at";
  if (const auto *Fixed = stdInstance(Owner, "array");
      Fixed && (IsIndexed || Name == "data" || Name == "begin"))
    return Mem.advance(Object.startOfArray(sizeOf(Owner, TU.AST)),
                       TU.AST.getPointerType(typeArgument(Fixed, 0)),
                       IsIndexed ? Code.valueOf(Arguments[0])
                                 : Value::number(0));
  if (stdInstance(Owner, "basic_string") &&
      (Name == "data" || Name == "c_str") && !Mem.mayRegister())
    return Value::at(Heap.discover({Memory::Kind::Elements, Space::Host,
                                    Family::None, Site.Object, Object.Names}));
  return std::nullopt;
}

std::unique_ptr<Model> makeUtilityModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<UtilityModel>(Mem, Code);
}

} // namespace clang::cudatidy
