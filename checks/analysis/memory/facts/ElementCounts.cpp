#include "checks/analysis/memory/facts/ElementCounts.h"
#include "checks/analysis/memory/facts/CountUses.h"
#include "checks/analysis/memory/facts/Facts.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/types/Types.h"

namespace clang::cudatidy {

/// Whether a sizeof may go into a number, and is not divided out again.
static bool mayHoldSizeOf(const Expr *Number, Unit &TU) {
  llvm::SmallPtrSet<const Stmt *, 16> Visited;
  for (SmallVector<const Stmt *> Pending{Number}; !Pending.empty();) {
    const auto *Part = dyn_cast_or_null<Expr>(Pending.pop_back_val());
    if (!Part || !Part->getType()->isArithmeticType() ||
        !Visited.insert(Part).second)
      continue;
    if (isa<UnaryExprOrTypeTraitExpr, OffsetOfExpr>(Part))
      return true;
    if (const auto *Quotient = dyn_cast<BinaryOperator>(Part);
        Quotient && Quotient->getOpcode() == BO_Div &&
        restsOnSizeOf(Quotient->getRHS()))
      continue;
    llvm::append_range(Pending, Part->children());
    if (Part == withoutCasts(Part))
      llvm::append_range(Pending, TU.get<CountUses>().sourcesOf(Part));
  }
  return false;
}

/// Whether a variable may count one thing at first and another later.
static bool mayChangeUnit(const ValueDecl *Variable, int64_t ElementSize,
                          const Unit &TU) {
  auto IsComputed = [](const Expr *Value) {
    return Value && !isa<IntegerLiteral>(withoutCasts(Value));
  };
  const auto *Plain = dyn_cast<VarDecl>(Variable);
  int Values = isa<ParmVarDecl>(Variable) ||
               (Plain && IsComputed(Plain->getAnyInitializer()));
  for (const Expr *Use : TU.Code.references(Variable)) {
    const auto *Store = dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Use));
    if (!Store || Store->getLHS() != Use)
      continue;
    if (Store->isShiftAssignOp() ||
        (llvm::is_contained({BO_MulAssign, BO_DivAssign}, Store->getOpcode()) &&
         constantOf(Store->getRHS(), TU).value_or(0) <= ElementSize))
      return true;
    Values += Store->getOpcode() == BO_Assign && IsComputed(Store->getRHS());
  }
  return Plain && Values > 1;
}

namespace {
/// Looks for the use as a count of each number that a size is made of.
struct CountProof {
  Unit &TU;
  QualType Element;
  int64_t ElementSize;
  CountUses &Uses = TU.get<CountUses>();
  /// The first number that was shown to be a count, and its use.
  const Expr *Shown = nullptr;
  CountUse By = {};
  /// Definitions may be circular.
  int StepsLeft = 64;

  /// Words and records often hold bytes, bits or pixels.
  bool mayBePacked() const {
    return Element->isUnsignedIntegerType() || Element->isRecordType();
  }
  bool isLiteral(const Expr *Number) const {
    return isa<IntegerLiteral>(withoutCasts(Number)) && !Uses.isNamed(Number);
  }
  bool suggestsBytes(const CountUse &Use) const {
    if (!Use.Of.isNull())
      return Element->isUnsignedIntegerType() && sizeOf(Use.Of, TU.AST) == 1;
    return Use.Divisor == 0 ||
           (Use.Divisor == ElementSize && !Element->isFloatingType());
  }

  bool holdsFor(const Expr *Number);
  bool holdsForFactor(const Expr *Factor, bool IsAlone);
};
} // namespace

bool CountProof::holdsFor(const Expr *Number) {
  auto Factors = factorsOf(Number);
  int64_t Scale = 1;
  for (const Expr *Factor : Factors)
    if (isLiteral(Factor)) {
      const int64_t Value = constantOf(Factor, TU).value_or(0);
      Scale = Scale * (Value % ElementSize) % ElementSize;
      if (Scale == 0 || (Value > 1 && mayBePacked()))
        return false;
    }
  llvm::erase_if(Factors, [&](const Expr *Each) { return isLiteral(Each); });
  return --StepsLeft > 0 && !Factors.empty() &&
         llvm::all_of(Factors, [&](const Expr *Factor) {
           return holdsForFactor(Factor, Factors.size() == 1);
         });
}

bool CountProof::holdsForFactor(const Expr *Factor, bool IsAlone) {
  if (const auto *Sum = dyn_cast<BinaryOperator>(Factor);
      Sum && Sum->isAdditiveOp())
    return isLiteral(Sum->getLHS())
               ? holdsFor(Sum->getRHS())
               : holdsFor(Sum->getLHS()) &&
                     (isLiteral(Sum->getRHS()) || holdsFor(Sum->getRHS()));
  const ValueDecl *Variable = variableOf(Factor);
  SmallVector<CountUse> Found(Uses.of(Factor));
  if (const Expr *Vector = sizedObject(Factor))
    if (const std::optional<Container> Kind = containerOf(Vector->getType());
        Kind && Kind->IsVector)
      Found.push_back({Factor, Kind->Element});
  if ((Variable && mayChangeUnit(Variable, ElementSize, TU)) ||
      llvm::any_of(Found,
                   [&](const CountUse &Use) { return suggestsBytes(Use); }))
    return false;

  const int64_t Value = constantOf(Factor, TU).value_or(0);
  // Such a constant may stand for "mega" in a count and in a size alike.
  const bool MayBePrefix =
      IsAlone && llvm::is_contained({1 << 10, 1 << 20, 1 << 30}, Value);
  const bool NeedsSameType = mayBePacked() || Value == ElementSize;
  for (const CountUse &Use : Found)
    if (!Use.Of.isNull() && (Use.IsWhole || !MayBePrefix) &&
        (NeedsSameType ? ASTContext::hasSameUnqualifiedType(Use.Of, Element)
                       : sizeOf(Use.Of, TU.AST) > 1)) {
      if (!Shown)
        std::tie(Shown, By) = std::pair(Factor, Use);
      return true;
    }
  // If a parameter is given a count, it is the caller that is wrong.
  if (isa_and_nonnull<ParmVarDecl>(Variable) || !Uses.isNamed(Factor))
    return false;
  const SmallVector<const Expr *> Sources = Uses.sourcesOf(Factor);
  return !Sources.empty() && llvm::all_of(Sources, [&](const Expr *Source) {
    return holdsFor(Source);
  });
}

/// What the value of a constant size shows by itself.
static std::optional<Note> showConstantCount(const SizedCall &Given, Unit &TU) {
  const ApiCall &Site = *Given.Site;
  const int64_t Bytes = constantOf(Given.Bytes, TU).value_or(0);
  // One byte makes a flag or a dummy, and part of a number may be meant.
  if (Bytes <= 1 || Bytes == Given.ElementSize ||
      !Given.Element->isArithmeticType() ||
      (!Site[Role::Result] && addressedBy(Given.Typed) &&
       variableOf(addressedBy(Given.Typed))))
    return std::nullopt;
  for (const Role Operand : {Role::Destination, Role::Source})
    if (const Expr *Array =
            Site[Operand] ? withoutCasts(Site[Operand]) : nullptr;
        Array && Array->getType()->isArrayType() &&
        sizeOf(Array->getType(), TU.AST) == Bytes * Given.ElementSize)
      return Note{TU.locate(Array->getBeginLoc()),
                  formatv("{0} has {1} elements", TU.quote(Array), Bytes)};
  const auto *Sum = dyn_cast<BinaryOperator>(definingValue(Given.Bytes, TU));
  if (Bytes % Given.ElementSize == 0 ||
      // An allocation may have slack, to be aligned in.
      (Site[Role::Result] && Sum && Sum->isAdditiveOp()) ||
      (Given.Element->isUnsignedIntegerType() && !Site[Role::Value]))
    return std::nullopt;
  return Note{
      TU.locate(Given.Bytes->getBeginLoc()),
      formatv("{0} bytes would end in the middle of an element", Bytes)};
}

/// Whether an operand is cast to a pointer to something smaller, here or
/// elsewhere, so that its own type may not be what it holds.
static bool isViewedAsNarrower(const SizedCall &Given, const Unit &TU) {
  auto IsNarrowed = [&](const Expr *Pointer) {
    const auto *Cast =
        dyn_cast_or_null<ExplicitCastExpr>(TU.Code.writtenParent(Pointer));
    return Cast && sizeOf(pointeeOf(Cast->getType()), TU.AST)
                           .value_or(Given.ElementSize) < Given.ElementSize;
  };
  const ApiCall &Site = *Given.Site;
  for (const Expr *Operand :
       {Site[Role::Result] ? addressedBy(Site[Role::Result]) : nullptr,
        Site[Role::Destination], Site[Role::Source]}) {
    const Expr *Pointer = Operand ? withoutCasts(Operand) : nullptr;
    const ValueDecl *Variable = Pointer ? variableOf(Pointer) : nullptr;
    if (Variable ? llvm::any_of(TU.Code.references(Variable), IsNarrowed)
                 : Pointer && IsNarrowed(Pointer))
      return true;
  }
  return false;
}

/// A template may have a branch for bytes, which its other instances skip.
static bool isSkippedByInstance(const ApiCall &Site, Unit &TU) {
  const FunctionDecl *Function = TU.Code.function(Site.Node);
  return Function && Function->isTemplateInstantiation() &&
         llvm::none_of(TU.get<MemoryFacts>().ApiUses, [&](const ApiUse &Use) {
           const Activation *In = Use.Context;
           while (In && In->Site != Site.Node)
             In = In->Caller;
           return In || Use.Node == Site.Node;
         });
}

std::optional<Note> showCount(const SizedCall &Given, Unit &TU) {
  if (Given.hasSizeOf() || Given.Element.isNull() || Given.ElementSize <= 1 ||
      Given.Bytes->containsErrors())
    return std::nullopt;
  if (isViewedAsNarrower(Given, TU) || mayHoldSizeOf(Given.Bytes, TU) ||
      isSkippedByInstance(*Given.Site, TU))
    return std::nullopt;
  CountProof Proof{TU, Given.Element, Given.ElementSize};
  if (!Proof.holdsFor(Given.Bytes))
    return showConstantCount(Given, TU);
  const std::string Number = TU.quote(Proof.Shown);
  return Note{TU.locate(Proof.By.At->getBeginLoc()),
              formatv("{0} goes into a number of '{1}' elements here", Number,
                      TU.spell(Proof.By.Of))};
}

} // namespace clang::cudatidy
