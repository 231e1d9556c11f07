#include "checks/cuda/calls/Tensors.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy {

bool isTorchClass(QualType Type, std::initializer_list<StringRef> Names) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr
                    : Type.getNonReferenceType()->getAsCXXRecordDecl();
  return llvm::is_contained(Names, nameOf(Class)) && isInTorch(Class);
}

bool isTensorMethod(const Call &Site) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  return Method && Site.Object &&
         isTensor(Method->getFunctionObjectParameterType());
}

bool yieldsData(const Call &Site) {
  return isTensorMethod(Site) && Site.Node->getType()->isPointerType() &&
         llvm::is_contained(
             {"data_ptr", "const_data_ptr", "mutable_data_ptr", "data"},
             nameOf(Site.Callee));
}

const FunctionDecl *namedFunctionAround(const Stmt *Node, const Unit &TU) {
  const FunctionDecl *Function = TU.Code.function(Node);
  while (Function && isLambdaCallOperator(Function))
    Function = dyn_cast<FunctionDecl>(Function->getParent()->getParent());
  return Function;
}

bool isEntryPoint(const FunctionDecl *Function, Unit &TU) {
  const size_t Callers = TU.get<Calls>().to(Function).size();
  return Callers == 0 || TU.Code.references(Function).size() > Callers;
}

bool Contiguity::attends(const Expr *Use) {
  const Stmt *Parent = TU.Code.writtenParent(Use);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Parent)) {
    const StringRef Name = nameOf(Member->getMemberDecl());
    return Name.contains("stride") || Name.contains("is_contiguous") ||
           Name == "is_non_overlapping_and_dense" || Name.starts_with("resize");
  }
  // It may be one of several that a loop tests.
  if (isa_and_nonnull<InitListExpr>(Parent))
    return true;
  const FunctionDecl *Function = namedFunctionAround(Use, TU);
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Parent))
    return !isTorchClass(Made->getType(), {"TensorArg"}) || !Function ||
           llvm::any_of(TU.Code.statementsOf(Function), [](const Stmt *Each) {
             const std::optional<Call> Site = callOf(Each);
             return Site && isInTorch(Site->Callee) &&
                    llvm::is_contained(
                        {"checkContiguous", "checkAllContiguous"},
                        nameOf(Site->Callee));
           });
  const std::optional<Call> Site = callOf(Parent);
  if (!Site)
    return false;
  if (Site->Callee->getOverloadedOperator() == OO_Equal)
    return asWritten(Site->Object) == Use;
  if (!TU.isUsers(Site->Callee->getLocation()))
    return false;
  const FunctionDecl *Body = Site->Callee->getDefinition();
  const size_t Index =
      llvm::find_if(Site->Arguments,
                    [&](const Expr *Each) { return asWritten(Each) == Use; }) -
      Site->Arguments.begin();
  return !Body || Index >= Body->getNumParams() ||
         isAttendedTo(Body->getParamDecl(Index));
}

bool Contiguity::isAttendedTo(const VarDecl *Variable) {
  if (const auto [Known, IsNew] = Attended.try_emplace(Variable); !IsNew)
    return Known->second;
  const bool Is = llvm::any_of(TU.Code.references(Variable),
                               [&](const Expr *Use) { return attends(Use); });
  return Attended[Variable] = Is;
}

bool Contiguity::mayBeStrided(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || !isTensor(Variable->getType()) ||
      isAttendedTo(Variable))
    return false;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  if (!Parameter)
    return Variable->hasInit() && mayBeStrided(Variable->getInit());
  const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
  if (!Function || isLambdaCallOperator(Function))
    return false;
  return isEntryPoint(Function, TU) ||
         llvm::any_of(TU.get<Calls>().to(Function), [&](const Call *Site) {
           const Expr *Given = Site->argument(
               static_cast<int>(Parameter->getFunctionScopeIndex()));
           return Given && mayBeStrided(Given);
         });
}

bool Contiguity::mayBeStrided(const Expr *Tensor) {
  Tensor = asWritten(Tensor);
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Tensor))) {
    if (const auto [Known, IsNew] = Strided.try_emplace(Variable); !IsNew)
      return Known->second;
    const bool May = mayBeStrided(Variable);
    return Strided[Variable] = May;
  }
  const std::optional<Call> Site = callOf(Tensor);
  if (!Site || !isTensorMethod(*Site))
    return false;
  const StringRef Name = nameOf(Site->Callee);
  if (llvm::is_contained({"narrow", "select"}, Name))
    return constantOf(Site->Arguments[0], TU).value_or(0) != 0 ||
           mayBeStrided(Site->Object);
  if (llvm::is_contained({"detach", "squeeze", "unsqueeze"}, Name))
    return mayBeStrided(Site->Object);
  return llvm::is_contained(
      {"t", "transpose", "permute", "expand", "expand_as", "diagonal"}, Name);
}

} // namespace clang::cudatidy
