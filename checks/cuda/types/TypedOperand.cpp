#include "checks/cuda/types/TypedOperand.h"

namespace clang::cudatidy {

TypedOperand TypedOperand::of(const Expr *Node, Unit &TU) {
  return {TU.Raw.in(Node->getSourceRange()), asWritten(Node)->getType(),
          TU.Code.function(Node), Node};
}

std::string TypedOperand::quote(const Unit &TU) const {
  return Node ? TU.quote(Node) : ("'" + Tokens.text() + "'").str();
}

bool TypedOperand::isContinued() const {
  return Tokens && (Tokens.Last[1].isAnyOf({".", "->"}) ||
                    (!Node && Tokens.Last[1].is("[")));
}

const Expr *givenValue(const Expr *Initializer) {
  const auto *Failed = dyn_cast<RecoveryExpr>(Initializer->IgnoreImplicit());
  return Failed && Failed->subExpressions().size() == 1
             ? Failed->subExpressions().front()
             : asWritten(Initializer);
}

std::optional<BinaryOperation> binaryOperationOf(const Expr *Node, Unit &TU) {
  if (const auto *Site = dyn_cast<CXXOperatorCallExpr>(Node);
      Site && Site->getNumArgs() == 2)
    return {{getOperatorSpelling(Site->getOperator()), Site->getArg(0),
             Site->getArg(1)}};
  const auto *Failed = dyn_cast<RecoveryExpr>(Node);
  if (!Failed || Failed->subExpressions().size() != 2)
    return std::nullopt;
  const auto Sides = Failed->subExpressions();
  if (const RawToken *Token = TU.Raw.at(Sides[0]->getEndLoc()))
    return {{Token[1].Text, Sides[0], Sides[1]}};
  return std::nullopt;
}

} // namespace clang::cudatidy
