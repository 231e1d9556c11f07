#include "checks/cuda/values/SizeSources.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "checks/cuda/values/ByteSize.h"

namespace clang::cudatidy {

static bool isVectorOnDevice(QualType Type) {
  const std::optional<Container> Kind =
      containerOf(Type->isPointerType() ? Type->getPointeeType() : Type);
  return Kind && Kind->IsVector && Kind->reachableFromDevice();
}

/// Whether a product turns a parameter of 64 bits into bytes, as an allocator
/// does whose call of the runtime is in another file.
static bool measuresWideCount(const BinaryOperator *Product, const Unit &TU) {
  if (Product->getOpcode() != BO_Mul || Product->containsErrors())
    return false;
  const ByteSize Size(Product, TU);
  const ValueDecl *Count =
      Size.SizeOf && Size.count() ? variableOf(Size.count()) : nullptr;
  return isa_and_nonnull<ParmVarDecl>(Count) &&
         ASTContext::hasSameUnqualifiedType(Count->getType(),
                                            TU.AST.getSizeType());
}

SizeSources::SizeSources(Unit &TU) : TU(TU) {
  SmallVector<const Expr *> Sizes;
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
    if (Site.Api->Of != Library::C)
      Sizes.append({Site[Role::Bytes], Site[Role::Width]});
  for (const Call &Site : TU.get<Calls>().All)
    if (Site.Object &&
        llvm::is_contained(
            {MemberUse::Resize, MemberUse::Reserve, MemberUse::Assign},
            Site.memberUse()) &&
        isVectorOnDevice(asWritten(Site.Object)->getType()))
      Sizes.push_back(Site.argument(0));
  for (const CXXConstructExpr *Made : TU.Code.all<CXXConstructExpr>()) {
    Constructions[Made->getConstructor()->getCanonicalDecl()].push_back(Made);
    if (Made->getNumArgs() > 0 && isVectorOnDevice(Made->getType()))
      Sizes.push_back(Made->getArg(0));
  }
  for (const BinaryOperator *Product : TU.Code.all<BinaryOperator>())
    if (llvm::any_of(Product->children(),
                     llvm::IsaPred<UnaryExprOrTypeTraitExpr>) &&
        measuresWideCount(Product, TU) &&
        runsOnlyOnHost(TU.Code.function(Product)))
      Sizes.push_back(Product);
  for (const Expr *Size : Sizes)
    trace(Size);
}

SmallVector<const Expr *>
SizeSources::valuesGivenTo(const ValueDecl *Variable) {
  SmallVector<const Expr *> Found;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable)) {
    const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    const unsigned Index = Parameter->getFunctionScopeIndex();
    if (!Function)
      return Found;
    for (const Call *Site : TU.get<Calls>().to(Function))
      Found.push_back(Site->argument(static_cast<int>(Index)));
    for (const CXXConstructExpr *Made :
         Constructions[Function->getCanonicalDecl()])
      Found.push_back(Index < Made->getNumArgs() ? Made->getArg(Index)
                                                 : nullptr);
  } else if (const auto *Plain = dyn_cast<VarDecl>(Variable)) {
    Found.push_back(Plain->getAnyInitializer());
  }
  for (const Expr *Use : TU.Code.references(Variable))
    if (const auto *Store =
            dyn_cast_or_null<BinaryOperator>(TU.Code.parent(Use));
        Store && Store->getLHS() == Use &&
        llvm::is_contained({BO_Assign, BO_AddAssign, BO_MulAssign},
                           Store->getOpcode()))
      Found.push_back(Store->getRHS());
  llvm::erase(Found, nullptr);
  return Found;
}

void SizeSources::trace(const Expr *Size) {
  // A long chain of variables must not use up the stack.
  for (SmallVector<const Expr *> Pending{Size}; !Pending.empty();) {
    const Expr *Value = Pending.pop_back_val();
    if (!Value || Value->containsErrors() || Value->isValueDependent() ||
        !Value->getType()->isIntegerType())
      continue;
    Value = Value->IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(Value)) {
      Pending.push_back(Full->getSubExpr());
    } else if (const auto *Braces = dyn_cast<InitListExpr>(Value)) {
      llvm::append_range(Pending, Braces->inits());
    } else if (const auto *Cast = dyn_cast<CastExpr>(Value)) {
      if (Steps.try_emplace(Cast, Size).second)
        Pending.push_back(Cast->getSubExpr());
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(Value)) {
      const BinaryOperatorKind Is = Binary->getOpcode();
      if (!llvm::is_contained({BO_Mul, BO_Add, BO_Sub, BO_Div, BO_Shl}, Is) ||
          !Steps.try_emplace(Binary, Size).second)
        continue;
      if (Is == BO_Mul || Is == BO_Add)
        Pending.push_back(Binary->getRHS());
      Pending.push_back(Binary->getLHS());
    } else if (const ValueDecl *Variable = variableOf(Value)) {
      if (TU.isUsers(Variable->getLocation()) &&
          Visited.insert(Variable).second)
        llvm::append_range(Pending, valuesGivenTo(Variable));
    } else if (const std::optional<Call> Site = callOf(Value);
               Site && Site->Callee->getDefinition() &&
               Visited.insert(Site->Callee).second) {
      for (const Stmt *Node :
           TU.Code.statementsOf(Site->Callee->getDefinition()))
        if (const auto *Return = dyn_cast<ReturnStmt>(Node))
          Pending.push_back(Return->getRetValue());
    }
  }
}

bool SizeSources::isFixed(const Expr *Value, unsigned Depth) {
  constexpr unsigned Deepest = 32;
  if (Depth > Deepest)
    return false;
  Value = withoutCasts(Value);
  if (constantOf(Value, TU))
    return true;
  auto IsFixed = [&](const Expr *Part) { return isFixed(Part, Depth + 1); };
  if (const auto *Binary = dyn_cast<BinaryOperator>(Value))
    return IsFixed(Binary->getLHS()) && IsFixed(Binary->getRHS());
  const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Value));
  if (!Variable || !isOnlyRead(Variable, TU))
    return false;
  if (Fixed.try_emplace(Variable).second) {
    const SmallVector<const Expr *> Given = valuesGivenTo(Variable);
    const bool Verdict = !Given.empty() && llvm::all_of(Given, IsFixed);
    Fixed[Variable] = Verdict;
  }
  return Fixed[Variable];
}

} // namespace clang::cudatidy
