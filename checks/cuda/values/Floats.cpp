#include "checks/cuda/values/Floats.h"

namespace clang::cudatidy {

static constexpr unsigned DeepestFloat = 8;

/// The initializer of a local variable that never changes, with its casts.
static const Expr *soleValueOf(const Expr *Value, const Unit &TU) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Value));
  return Variable && Variable->isLocalVarDecl() && isOnlyRead(Variable, TU)
             ? Variable->getInit()
             : nullptr;
}

std::optional<llvm::APFloat> floatConstantOf(const Expr *Value,
                                             const Unit &TU) {
  for (unsigned Depth = 0; Value && Depth < DeepestFloat; ++Depth) {
    Value = asWritten(Value);
    llvm::APFloat Number(0.0);
    if (!Value->isValueDependent() && Value->EvaluateAsFloat(Number, TU.AST))
      return Number;
    Value = soleValueOf(Value, TU);
  }
  return std::nullopt;
}

bool isMathCall(const Call &Site, std::initializer_list<StringRef> Names,
                const Unit &TU) {
  const StringRef Name = nameOf(Site.Callee);
  return !TU.isUsers(Site.Callee->getLocation()) &&
         llvm::any_of(Names, [&](StringRef Each) {
           return Name == Each || Name == Each.str() + "f" ||
                  Name == Each.str() + "l";
         });
}

/// `x + 0.5`, which is ready to be cut, or `x - fmod(x, y)`.
static bool isRounded(const BinaryOperator *Sum, const Unit &TU) {
  constexpr double Half = 0.5;
  if (const std::optional<llvm::APFloat> Added =
          floatConstantOf(Sum->getRHS(), TU))
    return Sum->getOpcode() == BO_Add && Added->isExactlyValue(Half);
  const std::optional<Call> Rest = callOf(definingValue(Sum->getRHS(), TU));
  return Sum->getOpcode() == BO_Sub && Rest && isMathCall(*Rest, {"fmod"}, TU);
}

bool isWholeValued(const Expr *Value, const Unit &TU, unsigned Depth) {
  if (!Value || Depth > DeepestFloat)
    return false;
  auto IsWhole = [&](const Expr *Part) {
    return isWholeValued(Part, TU, Depth + 1);
  };
  Value = asWritten(Value);
  if (Value->getType()->isIntegralOrEnumerationType())
    return true;
  if (const std::optional<llvm::APFloat> Number = floatConstantOf(Value, TU))
    return Number->isInteger();
  if (const auto *Cast = dyn_cast<CastExpr>(Value))
    return IsWhole(Cast->getSubExpr());
  if (const auto *Sign = dyn_cast<UnaryOperator>(Value))
    return Sign->isArithmeticOp() && IsWhole(Sign->getSubExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(Value))
    return isRounded(Binary, TU) ||
           ((Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul) &&
            IsWhole(Binary->getLHS()) && IsWhole(Binary->getRHS()));
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
    return IsWhole(Choice->getTrueExpr()) && IsWhole(Choice->getFalseExpr());
  if (const std::optional<Call> Site = callOf(Value)) {
    if (isMathCall(*Site,
                   {"pow", "exp2", "ldexp", "fabs", "abs", "fmin", "fmax",
                    "min", "max", "fmod"},
                   TU))
      return llvm::all_of(Site->Arguments, IsWhole);
    if (isMathCall(*Site, {"copysign"}, TU))
      return IsWhole(Site->argument(0));
    return isMathCall(*Site,
                      {"ceil", "floor", "round", "trunc", "rint", "nearbyint"},
                      TU) ||
           (computedValue(Value, TU) != Value &&
            IsWhole(computedValue(Value, TU)));
  }
  const ValueDecl *Named = variableOf(Value);
  if (!Named)
    return false;
  if (llvm::any_of(TU.Code.references(Named), [&](const Expr *Use) {
        const Stmt *Address = TU.Code.parent(Use);
        const std::optional<Call> Site =
            isa_and_nonnull<UnaryOperator>(Address)
                ? callOf(TU.Code.writtenParent(Address))
                : std::nullopt;
        return Site && isMathCall(*Site, {"modf"}, TU);
      }))
    return true;
  SmallVector<const Expr *> Given;
  for (const Expr *Use : TU.Code.references(Named))
    if (const auto *Store =
            dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Use));
        Store && Store->isAssignmentOp() && Store->getLHS() == Use)
      Given.push_back(Store->getRHS());
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Named)) {
    if (const auto *Function =
            dyn_cast<FunctionDecl>(Parameter->getDeclContext()))
      for (const Expr *Use : TU.Code.references(Function))
        if (const std::optional<Call> Site = callOf(TU.Code.writtenParent(Use)))
          Given.push_back(Site->argument(
              static_cast<int>(Parameter->getFunctionScopeIndex())));
  } else if (const auto *Variable = dyn_cast<VarDecl>(Named);
             Variable && Given.empty() && isOnlyRead(Variable, TU)) {
    // The first value of one that changes is most often a mere zero.
    Given.push_back(Variable->getAnyInitializer());
  }
  // More would take time out of all proportion, and one is enough.
  constexpr size_t MostValues = 3;
  return llvm::any_of(ArrayRef(Given).take_front(MostValues), IsWhole);
}

bool hasKind(BuiltinType::Kind Wanted, const Expr *Value) {
  return Value->getType()->isSpecificBuiltinType(Wanted);
}

const Expr *doubleDataIn(const Expr *Value, const Unit &TU, unsigned Depth) {
  if (!Value || Depth > DeepestFloat)
    return nullptr;
  Value = asWritten(Value);
  if (!hasKind(BuiltinType::Double, Value) || floatConstantOf(Value, TU) ||
      (callOf(Value) && isWholeValued(Value, TU)))
    return nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(Value);
  const auto *Member = dyn_cast<MemberExpr>(Value);
  const std::optional<Call> Site = callOf(Value);
  if (subscriptOf(Value).Base || (Unary && Unary->getOpcode() == UO_Deref) ||
      (Member && subscriptOf(asWritten(Member->getBase())).Base) ||
      (Site && isMathCall(*Site, {"__ldg"}, TU)))
    return Value;
  SmallVector<const Expr *, 2> Parts;
  if (Site && !TU.isUsers(Site->Callee->getLocation()))
    llvm::append_range(Parts, Site->Arguments);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(Value))
    Parts = {Binary->getLHS(), Binary->getRHS()};
  else
    Parts = {Unary ? Unary->getSubExpr() : soleValueOf(Value, TU)};
  for (const Expr *Part : Parts)
    if (const Expr *Found = doubleDataIn(Part, TU, Depth + 1))
      return Found;
  return nullptr;
}

} // namespace clang::cudatidy
