// To the analysis, a vector object is one cell, which points to its elements.

#include "checks/analysis/memory/interpreter/Interpreter.h"

namespace clang::cudatidy {

using Life = Condition::Life;

static Memory elementsOf(const Value &Vector, const Container &Kind,
                         const Expr *Node, const Activation *Context) {
  static constexpr Space Spaces[] = {Space::Host, Space::Pinned, Space::Managed,
                                     Space::Device, Space::Unknown};
  return {Memory::Kind::Elements, Spaces[llvm::to_underlying(Kind.Elements)],
          Family::None,           Node,
          Vector.Names,           nullptr,
          Kind.Element,           Context};
}

static int64_t strideOf(const Block *Elements, const ASTContext &AST) {
  return std::max<int64_t>(sizeOf(Elements->Type, AST).value_or(1), 1);
}

Value Interpreter::storageOf(const Value &Vector, const Container &Kind,
                             const Expr *Node) {
  Value Storage = Heap.read(Vector);
  if (Storage.Target && Storage.Target->Is == Memory::Kind::Elements &&
      !Storage.Target->Type.isNull())
    return Storage;
  Storage =
      Value::at(Heap.discover(elementsOf(Vector, Kind, Node, Top->Context)));
  if (Out.MayRegister && Storage.Target->Where == Space::Host)
    Storage.Target->Where = Space::Unknown;
  Heap.remember(Vector, Storage);
  if (!Out.MayReserve) {
    countOf(Storage);
    Heap.change(Storage.Target,
                [](Condition &Seen) { Seen.Capacity = Seen.Size; });
  }
  return Storage;
}

Value Interpreter::countOf(const Value &Storage) {
  const int64_t Stride = strideOf(Storage.Target, TU.AST);
  if (!Heap.conditionOf(Storage.Target).Size)
    Heap.change(Storage.Target, [&](Condition &Seen) {
      Seen.Size = Heap.Fresh.count() * Stride;
    });
  return Value::number(
      Heap.conditionOf(Storage.Target).Size->dividedBy(Stride));
}

void Interpreter::endStorage(const Value &Vector, const Stmt *At, Life How) {
  Block *Old = Heap.read(Vector).Target;
  if (!Old || Old->Is != Memory::Kind::Elements)
    return;
  Heap.change(Old, [&](Condition &Ended) {
    Ended.State = How;
    Ended.EndedBy = At;
    Ended.EndedIn = Top->Context;
  });
}

Value Interpreter::replaceStorage(const Value &Vector, const Container &Kind,
                                  const Expr *Node, const Value &Count) {
  const Value Storage =
      Value::at(Heap.create(elementsOf(Vector, Kind, Node, Top->Context)));
  if (Count.amount())
    Heap.change(Storage.Target, [&](Condition &New) {
      New.Size = New.Capacity =
          *Count.Number * strideOf(Storage.Target, TU.AST);
    });
  Heap.write(Vector, Storage);
  return Storage;
}

Value Interpreter::resizeVector(const Value &Vector, const Container &Kind,
                                const Expr *Node, const Value &Count,
                                bool IsReserve) {
  Value Storage = storageOf(Vector, Kind, Node);
  const Condition Old = Heap.conditionOf(Storage.Target);
  const Term Bytes = Count.amount().value_or(Heap.Fresh.count()) *
                     strideOf(Storage.Target, TU.AST);
  const bool Grows = Old.Capacity && Bytes.exceeds(*Old.Capacity);
  if (Grows) {
    endStorage(Vector, Node, Life::Reallocated);
    const Value Before =
        std::exchange(Storage, replaceStorage(Vector, Kind, Node, {}));
    Heap.copy(Storage, Before, std::nullopt);
  }
  Heap.change(Storage.Target, [&](Condition &New) {
    New.Size = IsReserve ? Old.Size : Bytes;
    New.ReservedBy = IsReserve ? Node : nullptr;
    if (Grows)
      New.Capacity = Bytes;
    else if (Old.Capacity && !(*Old.Capacity + 1).exceeds(Bytes))
      New.Capacity.reset();
  });
  // Other elements of an array of vectors may be this very one.
  Heap.write(Vector, Storage);
  return Storage;
}

void Interpreter::putElement(const Value &Place, QualType Type,
                             const Expr *Source, const Value &Given,
                             bool IsNew) {
  if (Type->isArithmeticType() ||
      !ASTContext::hasSameUnqualifiedType(Type, Source->getType())) {
    if (Source->isGLValue() && Source->getType()->isArithmeticType())
      noteAccess(Source, Given, Access::By::Host,
                 sizeOf(Source->getType(), TU.AST), true, false);
    else
      giveAway(Given, Block::Exposure::Lost);
    Heap.forget(Place, sizeOf(Type, TU.AST));
  } else if (Type->isPointerType()) {
    Heap.write(Place, Source->isGLValue() ? load(Given, Type, Source) : Given,
               IsNew);
  } else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
             Class && Class->hasDefinition() &&
             Class->hasTrivialCopyConstructor() &&
             !Class->hasNonTrivialMoveConstructor() && !isHandle(Type)) {
    copyObject(Place, Given, Type, Source);
  } else {
    giveAway(Given);
  }
}

/// Constructs or assigns from a count, a range, a list or another vector.
void Interpreter::fillVector(const Value &Vector, const Container &Kind,
                             const Expr *Node, ArrayRef<const Expr *> Sources,
                             bool IsNew) {
  auto Size = [&](const Value &Count) {
    if (IsNew)
      return replaceStorage(Vector, Kind, Node, Count);
    const Value Storage = resizeVector(Vector, Kind, Node, Count);
    Heap.forget(Storage, std::nullopt);
    return Storage;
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
      const Value Storage = Size(Value::number(List->getNumInits()));
      for (const auto &[Index, Item] : llvm::enumerate(List->inits()))
        putElement(Storage.plus(Index * strideOf(Storage.Target, TU.AST)),
                   Kind.Element, Item, eval(Item));
      return;
    }

  const Value Given = valueOf(First);
  if (const auto Other = containerOf(Type); Other && Other->IsVector) {
    const Value From = storageOf(Given, *Other, First);
    if (First->isXValue() && Other->Name == Kind.Name) {
      endStorage(IsNew ? Value() : Vector, Node, Life::Reallocated);
      Heap.write(Given, {});
      return Heap.write(Vector, From);
    }
    if (Other->reachableFromDevice())
      Now.Running.waitForAll();
    const Value Storage = Size(countOf(From));
    if (Kind.Element.isTriviallyCopyableType(TU.AST))
      Heap.copy(Storage, From, std::nullopt);
  } else if (!pointeeOf(Type).isNull() && Sources.size() > 1) {
    const Value Count =
        arithmetic(BO_Sub, valueOf(Sources[1]), Given, Type, TU.AST.LongTy);
    const bool OnHost = sideOfIterator(Type) == Side::Host && !Kind.onDevice();
    if (!OnHost)
      Now.Running.waitForAll();
    if (!Count.isNull())
      noteAccess(First, Given, OnHost ? Access::By::Host : Access::By::Transfer,
                 std::nullopt, true, false);
    Size(Count);
  } else {
    const Value Storage =
        Size(Type->isIntegralOrEnumerationType() ? Given : Value());
    if (Sources.size() > 1 && !isa<CXXDefaultArgExpr>(Sources[1]))
      putElement(Storage, Kind.Element, Sources[1], eval(Sources[1]));
    else if (const auto Row = containerOf(Kind.Element);
             Row && Row->IsVector && Given.amount())
      replaceStorage(Storage, *Row, Node, Value::number(0));
  }
}

/// The members that change a vector's size.
Value Interpreter::growVector(const Call &Site, const Value &Vector,
                              const Container &Kind) {
  const StringRef Name = nameOf(Site.Callee);
  const SmallVector<Value, 4> Arguments = argumentsOf(Site);
  const Value Old = storageOf(Vector, Kind, Site.Object);
  const Term Count = countOf(Old).Number.value_or(Heap.Fresh.count());
  const int64_t Stride = strideOf(Old.Target, TU.AST);
  auto Resize = [&](const Term &To) {
    return resizeVector(Vector, Kind, Site.Node, Value::number(To));
  };
  if (Name == "resize" || Name == "reserve") {
    resizeVector(Vector, Kind, Site.Node, Arguments[0], Name == "reserve");
  } else if (Name == "push_back" || Name == "emplace_back") {
    const Value Last = Resize(Count + 1).plus(Count * Stride);
    for (const auto &[Source, Given] : llvm::zip(Site.Arguments, Arguments))
      putElement(Last, Kind.Element, Source, Given);
    return Last;
  } else if (Name == "insert" || Name == "emplace") {
    for (const Value &Each : llvm::drop_begin(Arguments))
      giveAway(Each);
    Heap.forget(Resize(Count + Heap.Fresh.count()), std::nullopt);
  } else if (Name == "clear") {
    Heap.forget(Resize(0), std::nullopt);
  } else if (Name == "shrink_to_fit") {
    if (const auto Room = Heap.conditionOf(Old.Target).Capacity;
        Room && Room->exceeds(Count * Stride)) {
      endStorage(Vector, Site.Node, Life::Reallocated);
      replaceStorage(Vector, Kind, Site.Node, Value::number(Count));
    }
  } else if (Name == "swap") {
    const Value Other = storageOf(Arguments[0], Kind, Site.Arguments[0]);
    Heap.write(Arguments[0], Old);
    Heap.write(Vector, Other);
  } else if (!cast<CXXMethodDecl>(Site.Callee)->isConst() &&
             !Name.starts_with("r")) {
    Heap.forget(Resize(Name == "pop_back" ? Count - 1 : Heap.Fresh.any()),
                std::nullopt);
  }
  return resultOf(Site.Node);
}

Value Interpreter::callVector(const Call &Site, const Value &Vector,
                              const Container &Kind) {
  const StringRef Name = nameOf(Site.Callee);
  const OverloadedOperatorKind Operator = Site.Callee->getOverloadedOperator();
  if (Operator == OO_Equal || Name == "assign") {
    fillVector(Vector, Kind, Site.Node, Site.Arguments, false);
    return Vector;
  }
  const bool IsIndexed = Operator == OO_Subscript || Name == "at";
  if (!IsIndexed &&
      !llvm::is_contained({"data", "begin", "cbegin", "front", "end", "cend",
                           "back", "size", "empty"},
                          Name))
    return growVector(Site, Vector, Kind);

  const Value Index = IsIndexed ? valueOf(Site.Arguments[0]) : Value::number(0);
  const Value Storage = storageOf(Vector, Kind, Site.Object);
  const Term Count = countOf(Storage).Number.value_or(Heap.Fresh.count());
  if (Name == "size")
    return Value::number(Count);
  if (Name == "empty")
    return Value::number(Count == 0 ? 1
                         : Count.minimum() > 0
                             ? 0
                             : Heap.Fresh.result(BO_EQ, Count, 0));
  // Thrust's device may be the CPU, as with its OpenMP system.
  if (Kind.onDevice() && (Name == "data" || Name == "begin") &&
      sideOfIterator(Site.Node->getType()) != Side::Device)
    Storage.Target->Where = Space::Unknown;
  const Term Position = Name == "back" ? Count - 1
                        : Name.ends_with("end")
                            ? Count
                            : Index.amount().value_or(Heap.Fresh.any());
  return Storage.plus(Position * strideOf(Storage.Target, TU.AST));
}

} // namespace clang::cudatidy
