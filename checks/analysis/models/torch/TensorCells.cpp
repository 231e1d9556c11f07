#include "checks/analysis/models/torch/TensorCells.h"
#include "checks/cuda/calls/Tensors.h"

namespace clang::cudatidy {

Value TensorCells::headerOf(const Value &Tensor) {
  auto Discover = [&] { return Value::at(Heap.discover({})); };
  Value Header = Mem.recall(Tensor, Discover);
  // Paths that gave it different headers have met.
  if (!Header.Target || Header.Target->Exposed == Exposure::Lost) {
    Header = Discover();
    Heap.remember(Tensor, Header);
  }
  return Header;
}

Term TensorCells::isCuda(const Value &Object) {
  return Mem
      .recall(at(Object, TensorCell::IsCuda),
              [&] { return Value::number(Fresh.within({0, 1})); })
      .amount()
      .value_or(Fresh.within({0, 1}));
}

Term TensorCells::numberAt(const Value &Cell) {
  return Mem.recall(Cell, [&] { return Value::number(Fresh.count()); })
      .amount()
      .value_or(Fresh.count());
}

void TensorCells::copySizes(const Value &To, const Value &From) {
  Heap.write(at(To, TensorCell::Count),
             Value::number(numberAt(at(From, TensorCell::Count))));
  Heap.copy(at(To, TensorCell::FirstSize), at(From, TensorCell::FirstSize),
            MostSizes);
}

std::optional<Term> TensorCells::deviceIn(const Expr *Argument,
                                          const Value &Given) {
  const QualType Type = Argument->getType();
  if (isTensor(Type))
    return isCuda(headerOf(Given));
  if (isTorchClass(Type, {"Device", "TensorOptions"})) {
    const Term IsCuda = isCuda(Given);
    return IsCuda == Unset ? std::nullopt : std::optional(IsCuda);
  }
  if (nameOf(Type->getAsEnumDecl()) == "DeviceType") {
    // The CPU and CUDA are its first two values.
    std::optional<Term> Known = constantOf(Argument, TU);
    if (!Known)
      Known = (Argument->isGLValue() ? Heap.read(Given) : Given).amount();
    return Known && Interval{0, 1}.contains(Known->values())
               ? *Known
               : Fresh.within({0, 1});
  }
  if (Type->isArithmeticType() || Type->isEnumeralType() ||
      nameOf(Type->getAsCXXRecordDecl()) == "TypeMeta")
    return std::nullopt;
  for (const Stmt *Each : nodesIn(Argument))
    if (const auto *Text = dyn_cast<StringLiteral>(Each);
        Text && Text->isOrdinary() &&
        (Text->getString() == "cpu" || Text->getString().starts_with("cuda")))
      return Text->getString() != "cpu";
  return Fresh.within({0, 1});
}

Value TensorCells::elementsOf(const Value &Header, QualType Element) {
  const Term Count = numberAt(at(Header, TensorCell::Count));
  // An empty tensor stands in for one that is left out, and has a null pointer.
  if (Count == 0)
    return {};
  Value Start = Mem.recall(at(Header, TensorCell::Elements), [&] {
    return Value::at(Heap.discover({Memory::Kind::Tensor}));
  });
  if (!Start.Target)
    return {};
  const bool IsOnDevice = Now.Path.truthOf(isCuda(Header)) == true;
  Heap.change(Start.Target, [&](Condition &Seen) {
    Seen.IsOnDevice |= IsOnDevice;
    if (const std::optional<int64_t> Bytes = sizeOf(Element, TU.AST))
      Seen.Size = Count * *Bytes;
  });
  return Start;
}

Value TensorCells::make(const Value &Tensor, const Term &IsCuda,
                        Block *Elements) {
  const Value Header = Value::at(Heap.create({}));
  Heap.write(at(Header, TensorCell::IsCuda), Value::number(IsCuda));
  Heap.write(at(Header, TensorCell::Elements), Value::at(Elements));
  Heap.write(Tensor, Header);
  return Header;
}

void TensorCells::letGo(const Value &Tensor, const Stmt *At) {
  const Value Header = Heap.read(Tensor);
  Heap.write(Tensor, {});
  if (!Header.Target || !Header.Target->IsUnique || Header.Target->HasEscaped ||
      Heap.isPointedTo(Header.Target))
    return;
  Block *Elements = Heap.read(at(Header, TensorCell::Elements)).Target;
  if (!Elements || !Elements->IsUnique || Elements->HasEscaped)
    return;
  if (Elements->Where == Space::Host)
    return Heap.end(Elements, At, Mem.Context, Condition::Life::Destroyed);
  // PyTorch keeps device memory, and the pointer works until that is used
  // again.
  Heap.change(Elements, [&](Condition &Unused) {
    Unused.EndedBy = At;
    Unused.EndedIn = Mem.Context;
  });
  Cached.push_back(Elements);
}

void TensorCells::noteAllocation() {
  for (Block *Each : std::exchange(Cached, {}))
    if (const Condition Last = Heap.conditionOf(Each);
        Last.EndedBy && Last.State == Condition::Life::Alive)
      Heap.end(Each, Last.EndedBy, Last.EndedIn, Condition::Life::Destroyed);
}

} // namespace clang::cudatidy
