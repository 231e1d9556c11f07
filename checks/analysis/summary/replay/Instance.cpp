#include "checks/analysis/summary/replay/Instance.h"

namespace clang::cudatidy::summary {

Instance::Instance(Machine &Mem, Loaded &Callee, const Activation *Call,
                   const Operands &Given)
    : MachineUser(Mem), Does(Callee.Does), Nodes(*Callee.Nodes), Call(Call),
      Numbers(Fresh) {
  for (const Region &Each : Does.Regions) {
    const Value &Start = Starts.emplace_back(bind(Each, Given));
    if (const Atom *IsSet = Each.IsSet.soleAtom())
      if (const std::optional<Term> Known = Mem.truthOf(Start))
        Numbers.bind(IsSet, *Known);
  }
  for (const GivenNumber &Each : Does.Numbers)
    bind(Each, Given);
  for (const auto &[Said, Start] : llvm::zip(Does.Regions, Starts))
    if (!Said.From && Said.IsUnique) {
      Heap.change(Start.Target, [&](Condition &New) {
        New.Size = termOf(Said.After.Size);
        New.IsFresh = Said.After.IsFresh;
      });
      Start.Target->IsSizedByType |= hasBytesIn(Said.After.Size);
    }
}

Value Instance::find(const Provenance &From, const Operands &Given,
                     llvm::function_ref<Value()> Conjure) {
  using enum Provenance::Kind;
  Value Found;
  if (From.Is == This) {
    Found = Given.This;
  } else if (From.Is == Result) {
    Found = Given.Place;
  } else if (From.Is == Argument && From.Index < Given.Arguments.size()) {
    Found = Given.Arguments[From.Index];
  } else if (const Value Owner = From.Is >= Cell ? Starts[From.Index] : Value();
             Owner.Target && From.Is == Size) {
    if (const std::optional<Term> Bytes = Heap.conditionOf(Owner.Target).Size)
      Found = Value::number(Bytes->dividedBy(From.Offset));
  } else if (Owner.Target &&
             (!From.IsLate || Owner.Target->Exposed == Exposure::Private)) {
    return Mem.recall(Owner.plus(From.Offset), Conjure);
  }
  return Found.isKnown() ? Found : Conjure();
}

Memory Instance::describe(const Region &Said) {
  Memory Described{Said.Is, Said.Where, Said.Allocator,
                   Nodes.expression(Said.Origin),
                   Nodes.declaration(Said.Variable)};
  if (const ValueDecl *Holder = Nodes.declaration(Said.Holder);
      Holder && !Nodes.isStandIn(Holder))
    Described.Holder = Holder;
  Described.Context = Said.IsUnique ? Call : nullptr;
  Described.IsNonBlockingStream = Said.IsNonBlockingStream;
  Described.IsSizedByType = Said.IsSizedByType;
  return Described;
}

Value Instance::bind(const Region &Said, const Operands &Given) {
  auto Conjure = [&] {
    Memory Described = describe(Said);
    // It may be null, and someone else owns it.
    if (Described.Is != Memory::Kind::Elements)
      Described.Is = Memory::Kind::Unseen;
    return Value::at(Heap.discover(Described));
  };
  if (!Said.From)
    return Said.IsUnique ? Value::at(Heap.create(describe(Said))) : Conjure();
  if (Said.From->Is != Provenance::Kind::Global) {
    const Value Found = find(*Said.From, Given, Conjure);
    return Found.Target || Found.isNull() ? Found : Conjure();
  }
  const auto *Variable = cast<VarDecl>(Nodes.declaration(Said.Variable));
  const Value Place = Mem.globalAt(Variable);
  if (Nodes.isStandIn(Variable)) {
    Place.Target->Is = Said.Is;
    Place.Target->Where = Said.Where;
    Place.Target->Type = {};
  }
  return Place;
}

void Instance::bind(const GivenNumber &Said, const Operands &Given) {
  const Value Found = find(Said.From, Given, [&] {
    return Value::number(Fresh.within(Said.Is->Values));
  });
  // An integer may hold an address, and the summary does not follow that.
  if (Found.Target)
    return Mem.giveAway(Found, Exposure::Lost);
  Numbers.bind(Said.Is, *Found.Number);
  if (Found.IsInBytes)
    InBytes.push_back(Said.Is);
}

bool Instance::hasBytesIn(const std::optional<Term> &Said) const {
  return Said && llvm::any_of(Said->unknowns(), [&](const Atom *Each) {
           return llvm::is_contained(InBytes, Each);
         });
}

Value Instance::valueOf(const Datum &Said) {
  if (Said.Region == 0) {
    Value Number = Value::number(termOf(Said.Number));
    Number.IsInBytes = Said.IsInBytes || hasBytesIn(Said.Number);
    return Number;
  }
  const Value &Start = Starts[Said.Region - 1];
  Value Pointer =
      Said.Number == Term() ? Start : Start.plus(*termOf(Said.Number));
  Pointer.MayBeNull |= Said.MayBeNull;
  return Pointer;
}

} // namespace clang::cudatidy::summary
