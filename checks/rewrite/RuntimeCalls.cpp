#include "checks/rewrite/RuntimeCalls.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "clang/AST/ASTLambda.h"

namespace clang::cudatidy {

namespace {
class ForbiddenPlaces {
public:
  explicit ForbiddenPlaces(Unit &TU) : TU(TU) {
    for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
      if (Site.Api->Does == Effect::BeginCapture ||
          Site.Api->Does == Effect::EndCapture)
        Captures[TU.Code.function(Site.Node)].push_back(&Site);
  }

  /// The call, earlier in the same function, that began a capture which is
  /// still open.
  const Expr *captureAt(const Stmt *Place) const {
    const Expr *Open = nullptr;
    const SourceLocation End = TU.Sources.getFileLoc(Place->getEndLoc());
    for (const ApiCall *Site : Captures.lookup(TU.Code.function(Place)))
      if (TU.Sources.isBeforeInTranslationUnit(
              TU.Sources.getFileLoc(Site->Node->getBeginLoc()), End))
        Open = Site->Api->Does == Effect::BeginCapture ? Site->Node : nullptr;
    return Open;
  }

  /// Whether a function may run in a callback or a capture, by any of its
  /// callers.
  bool mayHold(const FunctionDecl *Function) {
    if (!Function)
      return false;
    if (const auto [Known, IsNew] = Verdicts.try_emplace(Function); !IsNew)
      return Known->second;
    const bool Does =
        mayBeCallback(Function) ||
        llvm::any_of(TU.get<Calls>().to(Function), [&](const Call *Site) {
          return captureAt(Site->Node) || mayHold(TU.Code.function(Site->Node));
        });
    return Verdicts[Function] = Does;
  }

private:
  /// It has the type of cudaHostFn_t or cudaStreamCallback_t, and is not only
  /// called.
  bool mayBeCallback(const FunctionDecl *Function) const {
    const ArrayRef<ParmVarDecl *> Taken = Function->parameters();
    return Function->getReturnType()->isVoidType() && !Taken.empty() &&
           Taken.back()->getType()->isVoidPointerType() &&
           (Taken.size() == 1 || isStreamType(Taken.front()->getType())) &&
           (isLambdaCallOperator(Function) ||
            TU.Code.references(Function).size() >
                TU.get<Calls>().to(Function).size());
  }

  Unit &TU;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const ApiCall *, 2>>
      Captures;
  llvm::DenseMap<const FunctionDecl *, bool> Verdicts;
};
} // namespace

void requireRuntime(Editor &Edits, const Stmt *Near) {
  const FunctionDecl *Function = Edits.TU.Code.function(Near);
  ForbiddenPlaces &Forbidden = Edits.TU.get<ForbiddenPlaces>();
  if (!runsOnlyOnHost(Function))
    Edits.decline(
        Near->getBeginLoc(),
        "this function can also run on the GPU, where the fix would not work");
  else if (Forbidden.captureAt(Near) || Forbidden.mayHold(Function))
    Edits.guess();
}

} // namespace clang::cudatidy
