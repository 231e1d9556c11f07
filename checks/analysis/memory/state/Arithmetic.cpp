// The part of the machine that computes numbers and addresses.

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

Value Machine::convert(const Value &Number, QualType Type) {
  if (!Type->isIntegralOrEnumerationType() || !sizeOf(Type, TU.AST))
    return {};
  // An integer that is as wide as a pointer may hold one, and any a handle.
  if (Number.Target && Number.Target->Is != Memory::Kind::Stream &&
      sizeOf(Type, TU.AST) != sizeOf(TU.AST.VoidPtrTy, TU.AST)) {
    giveAway(Number, Exposure::Lost);
    return {};
  }
  Value Converted = Number;
  if (Number.amount())
    Converted.Number = Fresh.convert(*Number.Number, widthOf(Type, TU.AST));
  return Converted;
}

void Machine::noteResult(const Expr *Node, std::optional<int64_t> Exact) {
  if (Exact > INT32_MAX && !Device && Now.IsReachable &&
      overflows32Bits(*Exact, Node->getType(), TU.AST))
    Facts.Overflows.push_back({eventAt(Node), *Exact});
}

Value Machine::advance(const Value &Pointer, QualType Type,
                       const Value &Count) {
  const QualType Pointee = pointeeOf(Type);
  const std::optional<int64_t> Stride =
      !Pointee.isNull() && Pointee->isVoidType() ? 1 : sizeOf(Pointee, TU.AST);
  return Pointer.plus(Stride && Count.amount() ? *Count.Number * *Stride
                                               : Fresh.any());
}

std::optional<Term> Machine::truthOf(const Value &Pointer) const {
  const Block *Target = Pointer.Target;
  if (!Target)
    return Pointer.Number;
  // A container that has never had room for an element has no storage.
  if (Target->Is == Memory::Kind::Elements)
    return Heap.conditionOf(Target).Capacity == Term() ? std::optional(Term())
                                                       : std::nullopt;
  if (Pointer.MayBeNull ||
      (Target->Is == Memory::Kind::Unseen && !Target->From))
    return std::nullopt;
  return Target->From ? Target->IsSet : 1;
}

Value Machine::fieldOf(const Value &Object, const FieldDecl *Field) {
  const std::optional<int64_t> Offset = offsetOf(Field);
  // A bit-field is left alone; a member of a broken class could be anywhere.
  if (!Offset && !Field->isBitField())
    giveAway(Object, Exposure::Lost);
  Value Place = Offset ? Object.plus(*Offset) : Value();
  Place.Names = Field;
  return Place;
}

Value Machine::arithmetic(BinaryOperatorKind Operator, const Value &Left,
                          const Value &Right, QualType LeftType,
                          QualType Result) {
  const Value Step = Operator == BO_Sub && Right.amount()
                         ? Value::number(*Right.Number * -1)
                         : Right;
  if (!pointeeOf(Result).isNull())
    return pointeeOf(LeftType).isNull() ? advance(Right, Result, Left)
                                        : advance(Left, Result, Step);
  if (pointeeOf(LeftType).isNull() && (Left.Target || Right.Target)) {
    if (BinaryOperator::isAdditiveOp(Operator) && !Right.Target &&
        Left.Target->Exposed != Exposure::Lost)
      return advance(Left, TU.AST.VoidPtrTy, Step);
    giveAway(Left, Exposure::Lost);
    giveAway(Right, Exposure::Lost);
    return {};
  }
  if (Left.Target != Right.Target || !Left.Number || !Right.Number)
    return {};
  if (Left.Target)
    return Value::number(
        (*Left.Number - *Right.Number)
            .dividedBy(sizeOf(pointeeOf(LeftType), TU.AST).value_or(0)));

  Value Computed =
      Value::number(Fresh.apply(Operator, *Left.Number, *Right.Number));
  Computed.IsInBytes = Operator == BO_Div ? Left.IsInBytes && !Right.IsInBytes
                                          : Left.IsInBytes || Right.IsInBytes;
  return convert(Computed, Result);
}

} // namespace clang::cudatidy
