#include "checks/analysis/kernel/lowering/Builder.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy::kernel {

Place Builder::placeOf(const Stmt *Node) {
  if (isTrial())
    return 0;
  Out.Origins.push_back({Node, top().Function, top().Call});
  return Out.Origins.size() - 1;
}

/// A helper that gets an element by reference has no say in which it is.
Place Builder::placeOfElement(const Expr *Node) {
  const Expr *Whole = Node;
  while (const auto *Member = dyn_cast_or_null<MemberExpr>(Whole))
    Whole = Member->getBase()->IgnoreParenImpCasts();
  if (top().Call == 0 || !isa_and_nonnull<DeclRefExpr>(Whole) ||
      !isa<ParmVarDecl>(cast<DeclRefExpr>(Whole)->getDecl()) ||
      !cast<DeclRefExpr>(Whole)->getDecl()->getType()->isReferenceType())
    return placeOf(Node);
  Out.Origins.push_back(Out.Origins[top().Call]);
  return Out.Origins.size() - 1;
}

bool Builder::proceed() {
  constexpr unsigned MostSteps = 30000;
  constexpr unsigned DeepestNesting = 250;
  HasGivenUp |= ++Out.Effort > MostSteps || Nesting > DeepestNesting;
  Out.IsCut |= HasGivenUp;
  if (HasGivenUp)
    halt();
  return Now.IsLive;
}

bool Builder::mayFollowCalls() {
  constexpr unsigned MostSteps = 15000;
  Out.IsCut |= Out.Effort > MostSteps;
  return !Out.IsCut;
}

void Builder::halt(bool IsTrap) {
  emit(Halt{IsTrap});
  Kernel.HasGaps |= !IsTrap;
  if (IsTrap)
    leave(0);
  Now.IsLive = false;
}

void Builder::wait(Wait Call) {
  Kernel.Waits |= Call.Is != Wait::Kind::Unseen;
  for (unsigned Loop = innermostLoop(); Loop != 0;
       Loop = Kernel.Regions[Loop].OuterLoop)
    Kernel.Regions[Loop].Waits = true;
  emit(std::move(Call));
}

Term Builder::coordinate(Coordinate::Of Is, unsigned Axis) {
  Kernel.Read[llvm::to_underlying(Is)][Axis] = true;
  return Kernel.coordinate(Is, Axis);
}

int64_t Builder::bytesOf(QualType Type) const {
  if (Type->isReferenceType())
    Type = TU.AST.VoidPtrTy;
  return std::clamp<int64_t>(sizeOf(Type, TU.AST).value_or(1), 1, INT32_MAX);
}

Term Builder::numberOf(const Value &Given) {
  if (Given.Is == Value::Kind::Number)
    return Given.Number;
  expose(Given);
  return Given.Is == Value::Kind::Local
             ? unclear()
             : Kernel.Buffers[Given.Target].Address + Given.Number;
}

Term Builder::truthOf(const Value &Given) {
  if (Given.Is == Value::Kind::Local ||
      (Given.Is == Value::Kind::Memory &&
       Kernel.Buffers[Given.Target].Is != Buffer::Kind::Global))
    return 1;
  const Term &Number = Given.Is == Value::Kind::Memory
                           ? Kernel.Buffers[Given.Target].Address
                           : Given.Number;
  return Interval{0, 1}.contains(Number.values())
             ? Number
             : arithmetic(BO_NE, Number, 0, TU.AST.LongTy);
}

Term Builder::arithmetic(BinaryOperatorKind Is, Term Left, Term Right,
                         QualType Type) {
  if (Is == BO_GT || Is == BO_GE) {
    std::swap(Left, Right);
    Is = Is == BO_GT ? BO_LT : BO_LE;
  }
  const bool Compares = BinaryOperator::isComparisonOp(Is);
  if (!Type->isIntegralOrEnumerationType())
    return Compares ? Kernel.Terms.opaque(Is, mix(Left, 0), mix(Right, 0))
                    : mix(Left + Is, Right);
  // Sums and products wrap alike whenever it is done, so it waits until here.
  const Width Bits = widthOf(Type, TU.AST);
  if (!Bits.IsSigned &&
      (Compares || Is == BO_Div || Is == BO_Rem || Is == BO_Shr))
    for (Term *Each : {&Left, &Right})
      if (const Interval Held = Interval::of(Bits);
          !Held.contains(Each->values()))
        *Each = Each->constant()
                    ? Each->fixedPart() & Held.High
                    : Kernel.Terms.opaque(BO_And, *Each, Held.High);
  if (Left.constant() && Right.constant())
    if (const auto Known = fold(Is, Left.fixedPart(), Right.fixedPart()))
      return Compares ? *Known : Bits.wrap(*Known);
  return Kernel.Terms.apply(Is, Left, Right);
}

Term Builder::convert(const Term &Number, QualType From, QualType To) {
  // A number that is only stored as a floating one may be exact.
  if (From->isRealFloatingType() && To->isIntegerType() && Number.operation())
    return mix(Number, Kernel.Rounding);
  if (!To->isIntegralOrEnumerationType() ||
      !From->isIntegralOrEnumerationType())
    return From->isRealFloatingType() && To->isRealFloatingType()
               ? Number
               : mix(Number, To->isRealFloatingType());
  const Width Bits = widthOf(To, TU.AST);
  const Interval Held = Interval::of(Bits);
  if (Number.constant() || Bits.Bits >= TU.AST.getIntWidth(TU.AST.IntTy) ||
      Held.contains(Number.values()))
    return Kernel.Terms.convert(Number, Bits);
  return Kernel.Terms.opaque(BO_And, Number - Held.Low, Held.High - Held.Low) +
         Held.Low;
}

Term Builder::addInput(std::string Name, std::optional<Slot> Given,
                       QualType Type) {
  const bool IsInteger = Type->isIntegralOrEnumerationType();
  Term Made = Kernel.unknown(
      {Meaning::Kind::Input, static_cast<unsigned>(Kernel.Inputs.size())},
      IsInteger ? Interval::of(widthOf(Type, TU.AST)) : Interval());
  Kernel.Inputs.push_back(
      {std::move(Name), Given, Made.soleAtom(), false,
       IsInteger && !Type->isBooleanType() && !Type->isEnumeralType()});
  return Made;
}

Value Builder::addBuffer(Buffer Made) {
  Made.Address = addInput(Made.Name, Made.Pointer, TU.AST.VoidPtrTy);
  Kernel.Buffers.push_back(std::move(Made));
  return {Value::Kind::Memory,
          static_cast<unsigned>(Kernel.Buffers.size() - 1)};
}

Value Builder::argument(const ParmVarDecl *Parameter) {
  const Value Made = newObject();
  const Leaves Parts = leavesOf(Parameter->getType(), TU.AST);
  if (!Parts.AreAll)
    Now.Held.fill(Made, 1, Kernel.unknown({Meaning::Kind::Common}), Kernel);
  for (const auto &[Offset, Type, Path] : Parts.All) {
    const Slot Given{Parameter->getFunctionScopeIndex(), Offset};
    std::string Name = nameOf(Parameter).str() + Path;
    Now.Held.write(Made.plus(Offset), bytesOf(Type),
                   Type->isPointerOrReferenceType() || isHandle(Type)
                       ? addBuffer({Buffer::Kind::Global, Name, {}, Given})
                       : addInput(Name, Given, Type),
                   Kernel);
  }
  return Made;
}

Value Builder::newVariable(const VarDecl *Variable) {
  Value Made = newObject();
  if (Variable->getType()->isConstantArrayType() && !isTrial()) {
    LocalArrays[Made.Target] = Kernel.Buffers.size();
    Kernel.Buffers.push_back({Buffer::Kind::Local, nameOf(Variable).str(),
                              sizeOf(Variable->getType(), TU.AST)});
  }
  return Made;
}

Value Builder::addressOfGlobal(const VarDecl *Variable) {
  const bool IsDynamic = isSharedVariable(Variable) &&
                         Variable->hasExternalStorage() &&
                         Variable->getType()->isIncompleteArrayType();
  // All the dynamic arrays start at one address.
  const auto [Known, IsNew] =
      Globals.try_emplace(IsDynamic ? nullptr : Variable->getCanonicalDecl());
  if (IsNew)
    Known->second = addBuffer(
        {IsDynamic                    ? Buffer::Kind::Dynamic
         : isSharedVariable(Variable) ? Buffer::Kind::Shared
         : Variable->hasAttr<CUDAConstantAttr>() ||
                 Variable->getType().isConstant(TU.AST)
             ? Buffer::Kind::Constant
             : Buffer::Kind::Global,
         nameOf(Variable).str(), sizeOf(Variable->getType(), TU.AST)});
  return Known->second;
}

bool Builder::restsOnOldValue(const Access &Store) const {
  return llvm::any_of(Store.Value.unknowns(), [&](const Atom *Each) {
    const Meaning Means = Kernel.meaningOf(Each);
    return Means.Is == Meaning::Kind::Loaded &&
           Kernel.Accesses[Means.Index].Buffer == Store.Buffer &&
           Kernel.Accesses[Means.Index].Offset == Store.Offset;
  });
}

Term Builder::access(const Value &Address, QualType Type, Access::Use How,
                     const Expr *Node, const Term &Stored) {
  if (Address.Is == Value::Kind::Memory && !Node && How != Access::Use::Read)
    expose(Address);
  if (Address.Is != Value::Kind::Memory || isTrial() || !Now.IsLive || !Node)
    return How == Access::Use::Read
               ? mix(Address.Number, Kernel.unknown({Meaning::Kind::Common}))
               : unclear();
  const unsigned Index = Kernel.Accesses.size();
  Access Made{placeOfElement(Node),
              Address.Target,
              Address.Number,
              bytesOf(Type),
              How,
              Stored,
              Type.isVolatileQualified(),
              Now.Guards,
              innermostLoop()};
  if (How == Access::Use::Read || How == Access::Use::Atomic)
    Made.Value =
        Kernel.unknown({How == Access::Use::Read ? Meaning::Kind::Loaded
                                                 : Meaning::Kind::Drawn,
                        Index},
                       Type->isIntegralOrEnumerationType()
                           ? Interval::of(widthOf(Type, TU.AST))
                           : Interval());
  else if (How == Access::Use::Write && restsOnOldValue(Made))
    Made.How = Access::Use::Update;
  Kernel.Buffers[Address.Target].IsWritten |= Made.writes();
  Kernel.Accesses.push_back(std::move(Made));
  emit(Touch{Index});
  return Kernel.Accesses.back().Value;
}

/// Only the bounds of a thread's own arrays are of interest.
void Builder::checkLocal(const Value &Address, QualType Type, Access::Use How,
                         const Expr *Node) {
  const auto Array = LocalArrays.find(Address.Target);
  if (Array == LocalArrays.end() || !Node)
    return;
  const Interval Allowed{0, Kernel.Buffers[Array->second].Bytes.value_or(0) -
                                bytesOf(Type)};
  if (!Allowed.contains(Address.Number.values()))
    access({Value::Kind::Memory, Array->second, Address.Number}, Type, How,
           Node);
}

/// A constant integer, or a pointer at a fixed place, is like an argument.
std::optional<Value> Builder::setByHost(const Value &Address, QualType Type) {
  if (Address.Is != Value::Kind::Memory || !Address.Number.constant())
    return std::nullopt;
  const Buffer Source = Kernel.Buffers[Address.Target];
  const bool IsPointer =
      Type->isPointerType() && !Source.isShared() && !Source.IsWritten;
  if (!IsPointer &&
      (!Type->isIntegerType() || Source.Is != Buffer::Kind::Constant ||
       Source.Bytes != bytesOf(Type)))
    return std::nullopt;
  const auto [Known, IsNew] =
      Constants.try_emplace({Address.Target, Address.Number.fixedPart()});
  if (IsNew)
    Known->second = IsPointer ? addBuffer({Buffer::Kind::Global, Source.Name})
                              : addInput(Source.Name, std::nullopt, Type);
  return Known->second;
}

Value Builder::load(const Value &Address, QualType Type, const Expr *Node) {
  if (Address.Is == Value::Kind::Local) {
    checkLocal(Address, Type, Access::Use::Read, Node);
    if (isTrial() && Type->isIntegralOrEnumerationType())
      return unclear();
    return Now.Held.read(Address, bytesOf(Type), Kernel);
  }
  if (const std::optional<Value> Set = setByHost(Address, Type))
    return *Set;
  return access(Address, Type, Access::Use::Read, Node);
}

void Builder::store(const Value &Address, QualType Type, const Value &Held,
                    const Expr *Node) {
  if (Address.Is != Value::Kind::Local) {
    access(Address, Type, Access::Use::Write, Node, numberOf(Held));
    return;
  }
  checkLocal(Address, Type, Access::Use::Write, Node);
  if (!Address.Number.constant() && Held.Is == Value::Kind::Memory)
    expose(Held);
  Now.Held.write(Address, bytesOf(Type), Held, Kernel);
}

void Builder::copy(const Value &To, const Expr *ToNode, const Value &From,
                   const Expr *FromNode, QualType Type) {
  if (const auto *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->isEmpty())
    return;
  const Leaves Parts = leavesOf(Type, TU.AST);
  const bool IsFromLocal = From.Is == Value::Kind::Local;
  Term Whole;
  SmallVector<Value> Held;
  if (IsFromLocal)
    checkLocal(From, Type, Access::Use::Read, FromNode);
  else
    Whole = access(From, FromNode ? FromNode->getType() : Type,
                   Access::Use::Read, FromNode);
  if (IsFromLocal && !Parts.AreAll)
    Whole = Now.Held.digest(From.Target, Kernel);
  for (const Leaf &Each : Parts.All)
    Held.push_back(IsFromLocal
                       ? load(From.plus(Each.Offset), Each.Type, nullptr)
                       : mix(Whole, Each.Offset));
  if (To.Is != Value::Kind::Local) {
    for (const Value &Each : Held)
      Whole = mix(Whole, numberOf(Each));
    access(To, Type, Access::Use::Write, ToNode, Whole);
    return;
  }
  checkLocal(To, Type, Access::Use::Write, ToNode);
  if (!Parts.AreAll)
    Now.Held.fill(To, bytesOf(Type), Whole, Kernel);
  for (const auto &[Each, Part] : llvm::zip(Parts.All, Held))
    store(To.plus(Each.Offset), Each.Type, Part, nullptr);
}

void Builder::expose(const Value &Pointer, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  if (Pointer.Is == Value::Kind::Memory)
    Kernel.Buffers[Pointer.Target].IsLost = true;
  Object *Whole = Pointer.Is == Value::Kind::Local && Depth < Deepest
                      ? Now.Held.change(Pointer.Target)
                      : nullptr;
  if (!Whole)
    return;
  for (const auto &[Offset, Each] :
       std::exchange(*Whole, {{}, unclear()}).Cells)
    expose(Each.Held, Depth + 1);
}

} // namespace clang::cudatidy::kernel
