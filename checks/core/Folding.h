// The integers that Clang can work out, each worked out once. The analyses come
// to the same expression on every call and every pass of a loop.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

class Folding {
public:
  explicit Folding(Unit &TU) : AST(TU.AST) {}

  /// An unsigned value of 64 bits wraps round.
  std::optional<int64_t> valueOf(const Expr *Node) {
    if (Node->isValueDependent() || Node->containsErrors() ||
        !Node->getType()->isIntegralOrEnumerationType())
      return std::nullopt;
    const auto [Known, IsNew] = Values.try_emplace(Node);
    if (Expr::EvalResult Result; IsNew && Node->EvaluateAsInt(Result, AST) &&
                                 Result.Val.getInt().getBitWidth() <= 64)
      Known->second = Result.Val.getInt().extOrTrunc(64).getSExtValue();
    return Known->second;
  }

private:
  const ASTContext &AST;
  llvm::DenseMap<const Expr *, std::optional<int64_t>> Values;
};

} // namespace clang::cudatidy
