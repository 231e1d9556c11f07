// The classes that are no more than a pointer: iterators, smart pointers,
// spans, and Thrust's pointers and references.

#include "checks/analysis/models/Models.h"
#include "checks/analysis/models/shared/Foreign.h"
#include "checks/analysis/models/shared/Storage.h"

namespace clang::cudatidy {

namespace {
class HandleModel : public Model {
public:
  using Model::Model;

  std::optional<Value> call(const Call &Site, const Value &Object,
                            const Value &Place) override;
  std::optional<Value> construct(const Call &Site, const Value &Place) override;
  void destroy(const Value &Place, QualType Type, const Stmt *At) override;

private:
  /// An operand's value, and where that is kept if it has an address.
  struct Loaded {
    Value Place;
    Value Held;
  };

  Loaded read(const Expr *Source);
  void takeOwnership(QualType Handle, const Expr *Node, const Value &Pointer,
                     bool HasDeleter);

  Storage Elements{Mem};
};
} // namespace

HandleModel::Loaded HandleModel::read(const Expr *Source) {
  if (!Source->isGLValue() || !isHandle(Source->getType()))
    return {{}, Code.valueOf(Source)};
  const Value Place = Code.eval(Source);
  return {Place, Mem.load(Place, Source->getType(), Source)};
}

void HandleModel::takeOwnership(QualType Handle, const Expr *Node,
                                const Value &Pointer, bool HasDeleter) {
  const auto *Unique = stdInstance(Handle, "unique_ptr");
  if (!Pointer.Target || isInThrust(Handle->getAsCXXRecordDecl()) ||
      stdInstance(Handle, "span") || stdInstance(Handle, "__normal_iterator"))
    return;
  Pointer.Target->HasEscaped = true;
  const auto *Owner = Unique ? Unique : stdInstance(Handle, "shared_ptr");
  if (Owner && !Mem.Device &&
      (Unique
           ? stdInstance(typeArgument(Unique, 1), "default_delete") != nullptr
           : !HasDeleter))
    Facts.Releases.push_back(
        {Mem.eventAt(Node, Pointer), Heap.readingOf(Pointer),
         typeArgument(Owner, 0)->isArrayType() ? Family::NewArray
                                               : Family::New});
}

void HandleModel::destroy(const Value &Place, QualType Type, const Stmt *At) {
  const QualType Deleter = typeArgument(stdInstance(Type, "unique_ptr"), 1);
  const Value Pointer = Heap.read(Place);
  if (const FunctionDecl *Body = Deleter.isNull() || !Pointer.Target
                                     ? nullptr
                                     : Code.callOperatorOf(Deleter, At))
    Code.follow(Body, At, {}, Pointer);
}

std::optional<Value> HandleModel::construct(const Call &Site, const Value &) {
  const auto *Made = cast<CXXConstructExpr>(Site.Node);
  if (!isHandle(TU.AST.getBaseElementType(Made->getType())))
    return std::nullopt;
  if (Made->getNumArgs() == 0)
    return Value::number(0);
  const Expr *Source = wholeObject(Made->getArg(0));
  const QualType Type = Source->getType();
  for (const Expr *Other : llvm::drop_begin(Made->arguments()))
    Mem.giveAway(Other->getType()->isRecordType() ? Code.eval(Other) : Value());
  if (const auto Kind = containerOf(Type); Kind && Kind->IsVector)
    return Elements.of(Code.eval(Source), *Kind, Source);
  const auto [Place, Pointer] = read(Source);
  if (Source->isXValue() && stdInstance(Type, "unique_ptr"))
    Heap.write(Place, Value::number(0));
  if (Type->isPointerType())
    takeOwnership(Made->getType(), Made, Pointer, Made->getNumArgs() > 1);
  return pointeeOf(Type).isNull() && !Pointer.isNull() ? Value() : Pointer;
}

/// A member of a handle, or an operator whose first operand is one.
std::optional<Value> HandleModel::call(const Call &Site, const Value &Object,
                                       const Value &) {
  const OverloadedOperatorKind Operator = Site.Callee->getOverloadedOperator();
  ArrayRef<const Expr *> Rest = Site.Arguments;
  if (!Site.Object && (Operator == OO_None || Rest.empty()))
    return std::nullopt;
  const Expr *Own =
      wholeObject(Site.Object ? Site.Object : Rest.consume_front());
  const QualType Type = Own->getType();
  if (!isHandle(Type))
    return std::nullopt;
  const Value Place = Site.Object ? Object : Code.eval(Own);
  const Value Pointer = Own->isGLValue() ? Mem.load(Place, Type, Own) : Place;
  const Expr *Operand = Rest.empty() ? nullptr : wholeObject(Rest.front());
  const auto [OtherPlace, Other] =
      Operand ? read(Operand) : Loaded{{}, Value::number(0)};
  const StringRef Name = nameOf(Site.Callee);

  if (isProxy(Type) && Operator != OO_Amp) {
    const bool Writes = !isa<CXXConversionDecl>(Site.Callee);
    const auto Bytes = sizeOf(pointeeOf(Type), TU.AST);
    Now.Running.waitForAll();
    Mem.noteAccess(Own, Pointer, Access::By::Transfer, Bytes,
                   Operator != OO_Equal, Writes);
    if (Operand && isProxy(Operand->getType()))
      Mem.noteAccess(Operand, Other, Access::By::Transfer, Bytes, true, false);
    else if (Operand)
      Elements.put(Pointer, pointeeOf(Type), asWritten(Operand),
                   Operand->getType()->isPointerType() ? Value() : Other,
                   false);
    if (Operand && Operand->getType()->isPointerType())
      Heap.write(Pointer, Other);
    return Site.Node->isGLValue() ? Place : Mem.resultOf(Site.Node);
  }
  switch (Operator) {
  case OO_Star:
  case OO_Arrow:
  case OO_Amp:
  case OO_Subscript:
    return Mem.advance(Pointer, Type, Other);
  case OO_Plus:
  case OO_Minus:
    return Mem.arithmetic(Operator == OO_Plus ? BO_Add : BO_Sub, Pointer, Other,
                          Type, Site.Node->getType());
  case OO_PlusPlus:
  case OO_MinusMinus:
  case OO_PlusEqual:
  case OO_MinusEqual:
    Heap.write(Place,
               Mem.arithmetic(
                   Operator == OO_PlusPlus || Operator == OO_PlusEqual ? BO_Add
                                                                       : BO_Sub,
                   Pointer,
                   Operator == OO_PlusPlus || Operator == OO_MinusMinus
                       ? Value::number(1)
                       : Other,
                   Type, Type));
    return Site.Node->isGLValue() ? Place : Pointer;
  default:
    break;
  }
  if (Operator == OO_Equal || Name == "reset" || Name == "release") {
    if (Operand && Operand->getType()->isPointerType())
      takeOwnership(Type, Site.Node, Other, Rest.size() > 1);
    if (Operand && Operand->isGLValue() &&
        stdInstance(Operand->getType(), "unique_ptr"))
      Heap.write(OtherPlace, Value::number(0));
    Mem.store(Place, Other, Type, Own);
    return Name == "release" ? Pointer : Place;
  }
  if (Name == "swap") {
    Heap.write(OtherPlace, Pointer);
    Heap.write(Place, Other);
  }
  return llvm::is_contained({"get", "data", "begin", "base"}, Name) &&
                 !Site.Node->isGLValue()
             ? Pointer
             : Mem.resultOf(Site.Node);
}

std::unique_ptr<Model> makeHandleModel(Machine &Mem, Evaluator &Code) {
  return std::make_unique<HandleModel>(Mem, Code);
}

} // namespace clang::cudatidy
