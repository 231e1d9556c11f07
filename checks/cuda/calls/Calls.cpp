#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/libraries/Rows.h"
#include "checks/cuda/types/ExecutionSpace.h"

namespace clang::cudatidy {

const Expr *Call::argument(int Index) const {
  if (Index < 0 || Index >= std::ssize(Arguments) ||
      isa<CXXDefaultArgExpr>(Arguments[Index]))
    return nullptr;
  return Arguments[Index];
}

static const FunctionDecl *functionNamed(const Expr *Name, size_t Arity) {
  Name = Name->IgnoreParenImpCasts();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Name))
    return dyn_cast<FunctionDecl>(Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(Name))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  const FunctionDecl *Best = nullptr;
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Name))
    for (const NamedDecl *Each : Overloads->decls())
      if (const FunctionDecl *Candidate =
              Each->getUnderlyingDecl()->getAsFunction();
          Candidate && (!Best || (Best->getNumParams() != Arity &&
                                  Candidate->getNumParams() == Arity)))
        Best = Candidate;
  return Best;
}

std::optional<Call> callOf(const Stmt *Node) {
  Call Read;
  if (const auto *Plain = dyn_cast_or_null<CallExpr>(Node)) {
    Read = {Plain, Plain->getCallee(), Plain->getDirectCallee()};
    llvm::append_range(Read.Arguments, Plain->arguments());
  } else if (const auto *Failed = dyn_cast_or_null<RecoveryExpr>(Node);
             Failed && !Failed->subExpressions().empty()) {
    Read = {Failed, Failed->subExpressions().front()};
    llvm::append_range(Read.Arguments, Failed->subExpressions().drop_front());
  } else {
    return std::nullopt;
  }
  if (!Read.Callee)
    Read.Callee = functionNamed(Read.Name, Read.Arguments.size());
  if (!Read.Callee)
    return std::nullopt;

  Read.Name = Read.Name->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Read.Name)) {
    Read.Object = Member->getBase();
  } else if (const auto *Unresolved = dyn_cast<UnresolvedMemberExpr>(Read.Name);
             Unresolved && !Unresolved->isImplicitAccess()) {
    Read.Object = Unresolved->getBase();
  } else if (isa<CXXOperatorCallExpr>(Node) &&
             isa<CXXMethodDecl>(Read.Callee)) {
    Read.Object = Read.Arguments.front();
    Read.Arguments.erase(Read.Arguments.begin());
  }
  return Read;
}

static void readArgumentArray(const Expr *Array, Launch &Read) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(
      Array ? variableOf(withoutCasts(Array)) : nullptr);
  const auto *List = dyn_cast_or_null<InitListExpr>(
      Variable && Variable->hasInit() ? Variable->getInit()->IgnoreImplicit()
                                      : nullptr);
  if (!List)
    return;
  for (const Expr *Item : List->inits()) {
    const Expr *Object = addressedBy(Item);
    if (!Object)
      return;
    Read.Arguments.push_back(Object);
  }
}

std::optional<Launch> launchOf(const Stmt *Node, const Unit &TU) {
  const std::optional<Call> Site = callOf(Node);
  if (!Site)
    return std::nullopt;
  Launch Read{*Site};
  if (isKernel(Site->Callee)) {
    if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Node))
      if (const auto Config = callOf(Chevrons->getConfig())) {
        Read.Grid = Config->argument(0);
        Read.Block = Config->argument(1);
        Read.SharedBytes = Config->argument(2);
        Read.Stream = Config->argument(3);
      }
    return Read;
  }

  const StringRef Api = documentedName(Site->Callee);
  const bool IsVariadic = Api == "cudaLaunchKernelEx";
  const bool HasConfig = IsVariadic || Api == "cudaLaunchKernelExC";
  if ((!HasConfig && Api != "cudaLaunchKernel" &&
       Api != "cudaLaunchCooperativeKernel") ||
      TU.isUsers(Site->Callee->getLocation()) || Site->Arguments.size() < 2)
    return std::nullopt;
  Read.HasChevrons = false;
  Read.Name = definingValue(Site->Arguments[HasConfig ? 1 : 0], TU);
  if (const Expr *Addressed = addressedBy(Read.Name))
    Read.Name = Addressed;
  Read.Callee = functionNamed(Read.Name, 0);
  if (!isKernel(Read.Callee))
    return std::nullopt;
  Read.Arguments.clear();
  if (HasConfig) {
    Read.Config = Site->argument(0);
    if (IsVariadic)
      llvm::append_range(Read.Arguments,
                         ArrayRef(Site->Arguments).drop_front(2));
    else
      readArgumentArray(Site->argument(2), Read);
    return Read;
  }
  Read.Grid = Site->argument(1);
  Read.Block = Site->argument(2);
  Read.SharedBytes = Site->argument(4);
  Read.Stream = Site->argument(5);
  readArgumentArray(Site->argument(3), Read);
  return Read;
}

Calls::Calls(Unit &TU) {
  for (const Expr *Node : TU.Code.all<Expr>()) {
    if (std::optional<Call> Site = callOf(Node)) {
      All.push_back(std::move(*Site));
      if (std::optional<Launch> Start = launchOf(Node, TU))
        Launches.push_back(std::move(*Start));
    }
  }
  for (const Call &Site : All)
    ByCallee[Site.Callee->getCanonicalDecl()].push_back(&Site);
  for (const Launch &Start : Launches)
    if (!Start.HasChevrons)
      ByCallee[Start.Callee->getCanonicalDecl()].push_back(&Start);
}

ArrayRef<const Launch *> Calls::launchesOf(const FunctionDecl *Kernel) {
  if (ByKernel.empty())
    for (const Launch &Start : Launches)
      ByKernel[patternOf(Start.Callee)->getCanonicalDecl()].push_back(&Start);
  return ByKernel[patternOf(Kernel)->getCanonicalDecl()];
}

} // namespace clang::cudatidy
