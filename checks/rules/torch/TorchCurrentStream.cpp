#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/calls/Cub.h"
#include "checks/cuda/calls/RuntimeApi.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool isDefault(const Expr *Stream, const Unit &TU) {
  return !Stream ||
         definingValue(Stream, TU)
             ->isNullPointerConstant(TU.AST, Expr::NPC_NeverValueDependent);
}

bool isOnDefaultStream(const Launch &Start, const Unit &TU) {
  return Start.Grid && Start.Block && isDefault(Start.Stream, TU) &&
         runsOnlyOnHost(TU.Code.function(Start.Node));
}

/// Work on the default stream that the fixes would leave there, and so would no
/// longer be in order with the kernels.
const Expr *workLeftBehind(Unit &TU) {
  for (const ApiCall &Site : TU.get<RuntimeApi>().calls())
    if (Site.Api->isCuda() && TU.get<RuntimeApi>().find(Site.Callee) &&
        isDefault(Site[Role::Stream], TU) &&
        (llvm::is_contained({Effect::Copy, Effect::Set, Effect::Record},
                            Site.Api->Does) ||
         (Site.Api->Does == Effect::Wait && Site[Role::Stream])))
      return Site.Node;
  for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
    if (Site.side() == Side::Device &&
        (!Site.Policy || streamOfPolicy(Site.Policy, TU) == nullptr))
      return Site.Node;
  for (const Call &Site : TU.get<Calls>().All) {
    const ApiFunction *Row = libraryRowOf(Site.Callee);
    if ((Row && (Row->Does == Effect::CreateHostContext ||
                 Row->Does == Effect::CreateDeviceContext)) ||
        (cubCallOf(Site) &&
         llvm::none_of(llvm::seq<int>(Site.Arguments.size()), [&](int Index) {
           return isStreamType(Site.Arguments[Index]->getType()) &&
                  !isDefault(Site.argument(Index), TU);
         })))
      return Site.Node;
  }
  for (const Launch &Start : TU.get<Calls>().Launches)
    if (isOnDefaultStream(Start, TU) &&
        TU.text(Start.Block->getSourceRange()).empty())
      return Start.Node;
  return nullptr;
}

Claim useCurrentStream(Unit &TU, const Launch &Start, const Expr *Other) {
  Editor Edits(TU, "launch it on the current stream");
  const std::string Current = "at::cuda::getCurrentCUDAStream()";
  if (Other)
    Edits.decline(
        Other->getBeginLoc(),
        "this work is on the default stream too, and has to move with it");
  if (Start.Stream)
    Edits.replace(Start.Stream->getSourceRange(), Current);
  else if (Start.SharedBytes)
    Edits.insertAfter(Start.SharedBytes->getSourceRange(), ", " + Current);
  else
    Edits.insertAfter(Start.Block->getSourceRange(), ", 0, " + Current);
  // Other files may still have work on the default stream.
  return Edits.include(Start.Node->getBeginLoc(), "c10/cuda/CUDAStream.h")
      .guess()
      .finish();
}

class TorchCurrentStreamCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    if (llvm::none_of(TU.get<Calls>().All,
                      [](const Call &Site) { return isInTorch(Site.Callee); }))
      return;
    const Expr *Other = workLeftBehind(TU);
    for (const Launch &Start : TU.get<Calls>().Launches)
      if (isOnDefaultStream(Start, TU))
        report(Start.Node,
               formatv(
                   "{0} runs on the default stream, so it is not in order with "
                   "PyTorch's work when another stream is current",
                   quote(Start.Callee)))
            .fix(useCurrentStream(TU, Start, Other));
  }
};

} // namespace

extern const Rule TorchCurrentStream{
    "cudapolicy-torch-current-stream", Enabled::OptIn, Fixes::Unsafe,
    "A PyTorch extension launches a kernel on the default stream.",
    make<TorchCurrentStreamCheck>};

} // namespace clang::cudatidy
