#include "checks/core/Check.h"
#include "checks/cuda/calls/Tensors.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Editor.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy {
namespace {

bool selectsDevice(const Stmt *Node) {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node))
    return isTorchClass(Made->getType(),
                        {"CUDAGuard", "OptionalCUDAGuard", "DeviceGuard",
                         "OptionalDeviceGuard", "CUDAStreamGuard",
                         "OptionalCUDAStreamGuard", "StreamGuard"});
  const std::optional<Call> Site = callOf(Node);
  return Site &&
         (nameOf(Site->Callee) == "cudaSetDevice" ||
          (isInTorch(Site->Callee) &&
           llvm::is_contained({"set_device", "SetDevice", "MaybeSetDevice",
                               "ExchangeDevice", "MaybeExchangeDevice"},
                              nameOf(Site->Callee))));
}

/// What a function does, with the helpers that the unit defines.
struct Conduct {
  bool Selects = false;
  /// Its first launch, or its first call that leads to one.
  const Expr *Launches = nullptr;
};

class Conducts {
public:
  explicit Conducts(Unit &TU) : TU(TU) {}

  Conduct of(const FunctionDecl *Function) {
    const FunctionDecl *Body = Function->getDefinition();
    if (!Body || !Body->getBody() || !TU.isUsers(Body->getLocation()))
      return {};
    if (const auto [Known, IsNew] = All.try_emplace(Body); !IsNew)
      return Known->second;
    Conduct Found;
    SmallVector<const Stmt *> Nodes = nodesIn(Body->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Body))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        Nodes.push_back(Each->getInit());
    for (const Stmt *Node : Nodes) {
      const std::optional<Call> Site = callOf(Node);
      const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      const bool IsLaunch = launchOf(Node, TU).has_value();
      const Conduct Inner =
          Made ? of(Made->getConstructor())
          : Site && !IsLaunch && !isLambdaCallOperator(Site->Callee)
              ? of(Site->Callee)
              : Conduct();
      Found.Selects |= Inner.Selects || selectsDevice(Node);
      if (!Found.Launches && (IsLaunch || Inner.Launches))
        Found.Launches = cast<Expr>(Node);
    }
    return All[Body] = Found;
  }

private:
  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, Conduct> All;
};

/// The first tensor that a launch is given, or else the first of all.
const ParmVarDecl *leadingTensor(const FunctionDecl *Function,
                                 const Expr *Start) {
  auto IsTensor = [&](const ValueDecl *Each) {
    return llvm::is_contained(Function->parameters(), Each) &&
           isTensor(Each->getType()) && !nameOf(Each).empty();
  };
  for (const Stmt *Node : nodesIn(Start))
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node);
        Name && IsTensor(Name->getDecl()))
      return cast<ParmVarDecl>(Name->getDecl());
  const auto *First = llvm::find_if(Function->parameters(), IsTensor);
  return First == Function->param_end() ? nullptr : *First;
}

Claim addGuard(Unit &TU, const FunctionDecl *Function,
               const ParmVarDecl *Tensor) {
  Editor Edits(TU, "guard the device of " + quote(Tensor));
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  if (!Body)
    return Edits
        .decline(Function->getLocation(),
                 "there is no simple place for the guard")
        .finish();
  // This kind accepts a tensor on the CPU, which the function may go on to
  // refuse.
  return Edits
      .addLineBefore(
          Body->body_front(),
          formatv(
              "const at::OptionalDeviceGuard {0}(at::device_of({1}));",
              Edits.freshName("guard", "", Function, Function->getLocation()),
              nameOf(Tensor)),
          Timing::Loose)
      .include(Body->getBeginLoc(), "ATen/DeviceGuard.h")
      .guess()
      .finish();
}

class TorchDeviceGuardCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const FunctionDecl *Function : TU.Code.declared<FunctionDecl>()) {
      if (!Function->doesThisDeclarationHaveABody() ||
          Function->isDependentContext() || isLambdaCallOperator(Function) ||
          llvm::none_of(Function->parameters(),
                        [](const ParmVarDecl *Each) {
                          return isTensor(Each->getType());
                        }) ||
          !isEntryPoint(Function, TU))
        continue;
      const auto [Selects, Start] = TU.get<Conducts>().of(Function);
      const ParmVarDecl *Tensor =
          Start && !Selects ? leadingTensor(Function, Start) : nullptr;
      if (Tensor)
        report(Function->getLocation(),
               formatv("{0} launches a kernel on whichever GPU is current, "
                       "which need not be the one that {1} is on",
                       quote(Function), quote(Tensor)),
               Function)
            .note(Start->getBeginLoc(), "the work starts here")
            .fix(addGuard(TU, Function, Tensor));
    }
  }
};

} // namespace

extern const Rule TorchDeviceGuard{
    "cudapolicy-torch-device-guard",
    Enabled::OptIn,
    Fixes::Unsafe,
    "A function launches a kernel on tensors without selecting their device.",
    make<TorchDeviceGuardCheck>,
    Needs::AllHeaders};

} // namespace clang::cudatidy
