#include "checks/analysis/models/shared/Storage.h"
#include "checks/cuda/types/Members.h"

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

namespace {
/// Whether any vector in the unit may have room beyond its size.
struct Reservations {
  explicit Reservations(Unit &TU)
      : Exist(llvm::any_of(TU.get<Calls>().All, [](const Call &Site) {
          return memberUseOf(nameOf(Site.Callee)) == MemberUse::Reserve;
        })) {}

  bool Exist;
};
} // namespace

int64_t Storage::strideOf(const Value &Start) const {
  return std::max<int64_t>(sizeOf(Start.Target->Type, TU.AST).value_or(1), 1);
}

Value Storage::of(const Value &Vector, const Container &Kind,
                  const Expr *Node) {
  Value Start = Heap.read(Vector);
  if (Start.Target && Start.Target->Is == Memory::Kind::Elements &&
      !Start.Target->Type.isNull())
    return Start;
  auto Discover = [&] { return Value::at(Heap.discover({})); };
  Start = Mem.Given ? Mem.Given->initialAt(Vector, Discover).value_or(Value())
                    : Value();
  if (!Start.Target)
    Start = Discover();
  static_cast<Memory &>(*Start.Target) =
      elementsOf(Vector, Kind, Node, Mem.Context);
  if (Mem.mayRegister() && Start.Target->Where == Space::Host)
    Start.Target->Where = Space::Unknown;
  Heap.remember(Vector, Start);
  if (!TU.get<Reservations>().Exist) {
    countOf(Start);
    Heap.change(Start.Target,
                [](Condition &Seen) { Seen.Capacity = Seen.Size; });
  }
  return Start;
}

Value Storage::countOf(const Value &Start) {
  const int64_t Stride = strideOf(Start);
  if (!Heap.conditionOf(Start.Target).Size) {
    const Term Count = Fresh.count();
    if (Start.Target->From && !Start.Target->IsResized)
      Mem.Given->adopt(Value::number(Count),
                       {Provenance::Kind::Size, Start.Target->Id, Stride});
    Heap.change(Start.Target,
                [&](Condition &Seen) { Seen.Size = Count * Stride; });
  }
  return Value::number(Heap.conditionOf(Start.Target).Size->dividedBy(Stride));
}

void Storage::end(const Value &Vector, const Stmt *At, Life How) {
  Block *Old = Heap.read(Vector).Target;
  if (!Old || Old->Is != Memory::Kind::Elements)
    return;
  // The vector frees what a reset of the device has freed.
  if (Heap.conditionOf(Old).State == Life::Freed)
    Mem.noteAccess(Old->Origin, Value::at(Old), Access::By::Transfer,
                   std::nullopt, false, false);
  Heap.change(Old, [&](Condition &Ended) {
    Ended.State = How;
    Ended.EndedBy = At;
    Ended.EndedIn = Mem.Context;
  });
}

Value Storage::replace(const Value &Vector, const Container &Kind,
                       const Expr *Node, const Value &Count) {
  const Value Start =
      Value::at(Heap.create(elementsOf(Vector, Kind, Node, Mem.Context)));
  if (Count.amount())
    Heap.change(Start.Target, [&](Condition &New) {
      New.Size = New.Capacity = *Count.Number * strideOf(Start);
    });
  Heap.write(Vector, Start);
  return Start;
}

Value Storage::resize(const Value &Vector, const Container &Kind,
                      const Expr *Node, const Value &Count, bool IsReserve) {
  Value Start = of(Vector, Kind, Node);
  Start.Target->IsResized = true;
  const Condition Old = Heap.conditionOf(Start.Target);
  const Term Bytes = Count.amount().value_or(Fresh.count()) * strideOf(Start);
  const bool Grows = Old.Capacity && Bytes.exceeds(*Old.Capacity);
  if (Grows) {
    end(Vector, Node, Life::Reallocated);
    const Value Before = std::exchange(Start, replace(Vector, Kind, Node, {}));
    Heap.copy(Start, Before, std::nullopt);
  }
  Heap.change(Start.Target, [&](Condition &New) {
    New.Size = IsReserve ? Old.Size : Bytes;
    New.ReservedBy = IsReserve ? Node : nullptr;
    if (Grows)
      New.Capacity = Bytes;
    else if (Old.Capacity && !(*Old.Capacity + 1).exceeds(Bytes))
      New.Capacity.reset();
  });
  // Other elements of an array of vectors may be this very one.
  Heap.write(Vector, Start);
  return Start;
}

void Storage::put(const Value &Place, QualType Type, const Expr *Source,
                  const Value &Given, bool IsNew) {
  if (Type->isArithmeticType() ||
      !ASTContext::hasSameUnqualifiedType(Type, Source->getType())) {
    if (Source->isGLValue() && Source->getType()->isArithmeticType())
      Mem.noteAccess(Source, Given, Access::By::Host,
                     sizeOf(Source->getType(), TU.AST), true, false);
    else
      Mem.giveAway(Given, Exposure::Lost);
    Heap.forget(Place, sizeOf(Type, TU.AST));
  } else if (Type->isPointerType()) {
    Heap.write(Place,
               Source->isGLValue() ? Mem.load(Given, Type, Source) : Given,
               IsNew);
  } else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
             Class && Class->hasDefinition() &&
             Class->hasTrivialCopyConstructor() &&
             !Class->hasNonTrivialMoveConstructor() && !isHandle(Type)) {
    Mem.copyObject(Place, Given, Type, Source);
  } else {
    Mem.giveAway(Given);
  }
}

} // namespace clang::cudatidy
