#include "checks/analysis/kernel/Kernels.h"
#include "checks/core/Check.h"
#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {
namespace {

bool isCoordinate(const Stmt *Node, Coordinate::Of Is) {
  const auto *Value = dyn_cast<Expr>(Node);
  const auto Which =
      Value ? coordinateOf(Value->IgnoreParenImpCasts()) : std::nullopt;
  return Which && Which->Is == Is;
}

/// Replaces the `+` that stands between the block's index and its size.
Claim multiply(Unit &TU, const Expr *Formula) {
  Editor Edits(TU, "multiply");
  for (const Stmt *Node : nodesIn(Formula)) {
    const auto *Sum = dyn_cast<BinaryOperator>(Node);
    if (!Sum || Sum->getOpcode() != BO_Add)
      continue;
    const Expr *Left = Sum->getLHS()->IgnoreImpCasts();
    if (const auto *Inner = dyn_cast<BinaryOperator>(Left))
      Left = Inner->getRHS();
    const Expr *Right = Sum->getRHS();
    for (const auto &[Index, Size] :
         {std::pair(Left, Right), std::pair(Right, Left)})
      if (isCoordinate(Index, Coordinate::Of::Block) &&
          isCoordinate(Size, Coordinate::Of::BlockSize))
        return Edits.replace(Sum->getOperatorLoc(), "*").finish();
  }
  return Edits
      .decline(Formula->getBeginLoc(), "the two do not stand side by side")
      .finish();
}

Claim useBlockSize(Unit &TU, const Expr *Formula, char Axis) {
  Editor Edits(TU, "use the block's size");
  for (const Stmt *Node : nodesIn(Formula))
    if (isa<PseudoObjectExpr>(Node) &&
        (isCoordinate(Node, Coordinate::Of::GridSize) ||
         isCoordinate(Node, Coordinate::Of::BlockSize)))
      return Edits
          .replace(Node->getSourceRange(), formatv("blockDim.{0}", Axis))
          .guess()
          .finish();
  return Edits.decline(Formula->getBeginLoc(), "the size is named elsewhere")
      .finish();
}

class ThreadIndexCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const KernelFault *Seen : TU.get<Kernels>().faults(
             {FaultKind::SumForProduct, FaultKind::WrongBlockSize,
              FaultKind::WrongStride, FaultKind::UnusedCounter,
              FaultKind::IgnoresThreads})) {
      const char Axis = "xyz"[Seen->Axis];
      const SourceLocation Loc = Seen->statement(Seen->At)->getBeginLoc();
      if (Seen->Is == FaultKind::SumForProduct)
        report(
            Seen->node(),
            formatv("blockIdx.{0} is added to blockDim.{0}, and not multiplied "
                    "by it, so the blocks all get much the same indices",
                    Axis))
            .fix(multiply(TU, Seen->node()));
      else if (Seen->Is == FaultKind::WrongBlockSize)
        report(Seen->node(),
               formatv("blockIdx.{0} is multiplied by {1}, but a block takes "
                       "blockDim.{0} indices, so some are repeated or skipped",
                       Axis,
                       Seen->Count < 3
                           ? formatv("blockDim.{0}", "xyz"[Seen->Count]).str()
                           : formatv("gridDim.{0}", Axis).str()))
            .fix(useBlockSize(TU, Seen->node(), Axis));
      else if (Seen->Is == FaultKind::UnusedCounter)
        report(Loc, formatv("nothing in this loop uses its counter, so every "
                            "round writes the same element of {0}",
                            Seen->buffer()))
            .note(Seen->other()->getBeginLoc(), "it is written here");
      else if (Seen->Is == FaultKind::IgnoresThreads)
        report(
            Loc,
            formatv(
                "{0} is launched with a thread for each item, but it "
                "never reads threadIdx, so every thread loops over all of them",
                quote(Seen->Code->Function)))
            .note(Seen->other()->getBeginLoc(), "each of them writes here");
      else if (Seen->Count)
        report(
            Loc,
            formatv("this loop strides over the whole grid, but starts "
                    "at threadIdx.{0} in every block, so indices are skipped",
                    Axis));
      else
        report(Loc,
               formatv("this loop starts at the thread's index in the grid, "
                       "but its stride is not blockDim.{0} * gridDim.{0}, so "
                       "indices are repeated",
                       Axis));
    }
  }
};

} // namespace

extern const Rule ThreadIndex{"cuda-thread-index",
                              Enabled::ByDefault,
                              Fixes::Safe,
                              "An index formula repeats or skips threads.",
                              make<ThreadIndexCheck>,
                              Needs::OnlyWhatItSees};

} // namespace clang::cudatidy
