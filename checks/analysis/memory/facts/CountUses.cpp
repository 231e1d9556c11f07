#include "checks/analysis/memory/facts/CountUses.h"
#include "checks/analysis/memory/facts/Layout.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/SizeSources.h"

namespace clang::cudatidy {

static SmallVector<const Expr *, 4>
operandsOf(const Expr *Whole, ArrayRef<BinaryOperatorKind> Operators) {
  SmallVector<const Expr *, 4> Found;
  for (SmallVector<const Expr *> Pending{Whole}; !Pending.empty();) {
    const Expr *Part = withoutCasts(Pending.pop_back_val());
    if (const auto *Binary = dyn_cast<BinaryOperator>(Part);
        Binary && llvm::is_contained(Operators, Binary->getOpcode()))
      Pending.append({Binary->getRHS(), Binary->getLHS()});
    else
      Found.push_back(Part);
  }
  return Found;
}

SmallVector<const Expr *, 4> factorsOf(const Expr *Product) {
  return operandsOf(Product, {BO_Mul});
}

static SmallVector<const Expr *, 4> factorsAndAddendsOf(const Expr *Number) {
  return operandsOf(Number, {BO_Mul, BO_Add, BO_Sub});
}

static bool hasSizeOfAmong(ArrayRef<const Expr *> Parts) {
  return llvm::any_of(Parts, llvm::IsaPred<UnaryExprOrTypeTraitExpr>);
}

/// Where a macro's definition has a token. Invalid for any other token.
static SourceLocation placeInDefinition(SourceLocation Loc, const Unit &TU) {
  while (Loc.isMacroID() && TU.Sources.isMacroArgExpansion(Loc))
    Loc = TU.Sources.getImmediateSpellingLoc(Loc);
  return Loc.isMacroID() ? TU.Sources.getSpellingLoc(Loc) : SourceLocation();
}

CountUses::Name CountUses::nameFor(const Expr *Number) const {
  Number = withoutCasts(Number);
  if (const ValueDecl *Variable = variableOf(Number)) {
    const auto *Member = dyn_cast<MemberExpr>(Number);
    if (!Member || TU.isUsers(Variable->getLocation()))
      return {Variable->getCanonicalDecl(), nullptr};
    const ValueDecl *Object = variableOf(Member->getBase());
    return Object ? Name(Variable, Object) : Name();
  }
  if (const auto *Enumerator = dyn_cast<DeclRefExpr>(Number))
    return {Enumerator->getDecl(), nullptr};
  if (const auto *Site = dyn_cast<CXXMemberCallExpr>(Number)) {
    const CXXMethodDecl *Method = Site->getMethodDecl();
    return Method && Site->getNumArgs() == 0 &&
                   TU.isUsers(Method->getLocation()) &&
                   (Method->isConst() || variableOf(computedValue(Site, TU)))
               ? Name(Method->getCanonicalDecl(), nullptr)
               : Name();
  }
  if (!Number->getExprLoc().isMacroID() || !constantOf(Number, TU) ||
      llvm::any_of(nodesIn(Number), [&](const Stmt *Part) {
        return placeInDefinition(Part->getBeginLoc(), TU).isInvalid();
      }))
    return {};
  return {placeInDefinition(Number->getExprLoc(), TU).getPtrEncoding(), &TU};
}

SmallVector<const Expr *> CountUses::sourcesOf(const Expr *Number) {
  Number = withoutCasts(Number);
  SmallVector<const Expr *> Found;
  if (const ValueDecl *Variable = variableOf(Number)) {
    if (TU.isUsers(Variable->getLocation()))
      Found = TU.get<SizeSources>().valuesGivenTo(Variable);
    llvm::append_range(Found, Initializers.lookup(Variable));
  } else if (const Expr *Result = computedValue(Number, TU); Result != Number) {
    Found.push_back(Result);
  }
  return Found;
}

ArrayRef<CountUse> CountUses::of(const Expr *Number) const {
  const auto Found = Uses.find(nameFor(Number));
  return Found == Uses.end() ? ArrayRef<CountUse>() : Found->second;
}

void CountUses::add(const Expr *Number, CountUse Use) {
  if (!Use.Of.isNull()) {
    if (!sizeOf(Use.Of, TU.AST))
      return;
    Use.Of = TU.AST.getBaseElementType(Use.Of)
                 .getCanonicalType()
                 .getUnqualifiedType();
  }
  for (SmallVector<std::pair<const Expr *, bool>> Pending{
           {Number, Use.IsWhole}};
       !Pending.empty();) {
    const auto [Value, IsWhole] = Pending.pop_back_val();
    const auto Parts = factorsAndAddendsOf(Value);
    // What a size in bytes is used for says nothing of its factors.
    if (hasSizeOfAmong(Parts))
      continue;
    Use.IsWhole = IsWhole && Parts.size() == 1;
    for (const Expr *Part : Parts) {
      const Name Key = nameFor(Part);
      if (!Key.first || llvm::any_of(Uses[Key], [&](const CountUse &Known) {
            return Known.Of == Use.Of && Known.Divisor == Use.Divisor &&
                   Known.IsWhole >= Use.IsWhole;
          }))
        continue;
      Uses[Key].push_back(Use);
      for (const Expr *Source : sourcesOf(Part))
        Pending.emplace_back(Source, Use.IsWhole);
    }
  }
}

void CountUses::addArithmetic(const BinaryOperator *Binary) {
  constexpr int64_t LongestShift = 4;
  const Expr *Left = Binary->getLHS();
  const Expr *Right = Binary->getRHS();
  const BinaryOperatorKind Is = Binary->getOpcode();
  if (Is == BO_Mul) {
    const auto *Outer =
        dyn_cast_or_null<BinaryOperator>(TU.Code.writtenParent(Binary));
    if (Outer && Outer->getOpcode() == BO_Mul)
      return;
    const auto Factors = factorsOf(Binary);
    for (const Expr *Each : Factors)
      if (const auto *SizeOf = dyn_cast<UnaryExprOrTypeTraitExpr>(Each);
          SizeOf && SizeOf->getKind() == UETT_SizeOf)
        for (const Expr *Factor : Factors)
          add(Factor,
              {Binary, SizeOf->getTypeOfArgument(), 0, Factors.size() == 2});
  } else if (Is == BO_Add && Left->getType()->isPointerType()) {
    add(Right, {Binary, Left->getType()->getPointeeType()});
  } else if (Binary->isComparisonOp()) {
    for (const auto &[Size, Other] :
         {std::pair(Left, Right), std::pair(Right, Left)})
      if (hasSizeOfAmong(factorsAndAddendsOf(Size)))
        add(Other, {Binary, {}});
  } else if ((Is == BO_Div || Is == BO_Rem) &&
             isa<UnaryExprOrTypeTraitExpr>(definingValue(Right, TU))) {
    add(Left, {Binary, {}});
  } else if (Is == BO_Div || Is == BO_Shr) {
    const int64_t By = constantOf(Right, TU).value_or(0);
    if (By > 0 && By <= (Is == BO_Div ? 1 << LongestShift : LongestShift))
      add(Left, {Binary, {}, Is == BO_Div ? By : 1 << By});
  }
}

void CountUses::addIndexes() {
  llvm::DenseMap<const ValueDecl *, llvm::SmallSetVector<QualType, 2>> Indexed;
  for (const Expr *Element : TU.Code.all<Expr>()) {
    const Expr *Index = subscriptOf(Element).Index;
    if (!Index || Element->containsErrors())
      continue;
    for (const Expr *Form : {Index, definingValue(Index, TU)})
      for (const Expr *Addend : operandsOf(Form, {BO_Add, BO_Sub})) {
        // A lone number may be the key of a table, such as a length in bytes.
        const auto Factors = factorsOf(Addend);
        if (Factors.size() > 1)
          add(Addend, {Element, Element->getType()});
        for (const Expr *Factor : Factors)
          if (const ValueDecl *Variable = variableOf(Factor))
            Indexed[Variable].insert(Element->getType());
      }
  }
  for (const BinaryOperator *Test : TU.Code.all<BinaryOperator>())
    if (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_GE)
      for (const QualType Type :
           Indexed.lookup(variableOf(withoutCasts(Test->getLHS()))))
        add(Test->getRHS(), {Test, Type});
}

void CountUses::addLengths() {
  auto AddVector = [&](QualType Type, const Expr *Length) {
    if (Length && Length->getType()->isIntegerType())
      if (const auto Kind = containerOf(Type); Kind && Kind->IsVector)
        add(Length, {Length, Kind->Element});
  };
  for (const CXXNewExpr *New : TU.Code.all<CXXNewExpr>())
    if (const std::optional<const Expr *> Length = New->getArraySize())
      add(*Length, {New, New->getAllocatedType()});
  for (const CXXConstructExpr *Made : TU.Code.all<CXXConstructExpr>())
    if (Made->getNumArgs() > 0)
      AddVector(Made->getType(), Made->getArg(0));
  for (const Call &Site : TU.get<Calls>().All)
    if (Site.Object && Site.memberUse() == MemberUse::Resize)
      AddVector(asWritten(Site.Object)->getType(), Site.argument(0));
  for (const DeclaratorDecl *Array : TU.Code.declared<DeclaratorDecl>())
    if (const TypeSourceInfo *Written = Array->getTypeSourceInfo();
        Written && !Array->isTemplated())
      for (auto Level = Written->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
           Level && Level.getSizeExpr();
           Level = Level.getElementLoc().getAsAdjusted<ArrayTypeLoc>())
        add(Level.getSizeExpr(),
            {Level.getSizeExpr(), Level.getElementLoc().getType()});
}

CountUses::CountUses(Unit &TU) : TU(TU) {
  for (const auto *Constructor : TU.Code.declared<CXXConstructorDecl>())
    if (!Constructor->isDependentContext())
      for (const CXXCtorInitializer *Each : Constructor->inits())
        if (Each->isMemberInitializer() && Each->isWritten())
          Initializers[Each->getMember()].push_back(Each->getInit());
  // The first use is the one that a note shows, so the plainest come first.
  for (const BinaryOperator *Binary : TU.Code.all<BinaryOperator>())
    if (!Binary->containsErrors())
      addArithmetic(Binary);
  addLengths();
  addIndexes();
}

} // namespace clang::cudatidy
