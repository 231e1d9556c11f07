// The places where a raw pointer, a device_ptr and an iterator meet as if they
// were one type. Clang rejects most of them, and drops some.

#pragma once

#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/TypedOperand.h"

namespace clang::cudatidy {

struct HandleOperand : TypedOperand, Handle {};

/// A value that is given to something of another form.
struct HandleFlow {
  HandleOperand Value;
  Handle Wanted;
  /// What is given the value, for a message. Empty for a cast.
  std::string Name;
  /// Where the compile errors are.
  SourceRange Range;
  /// The variable or the function that is given the value, if any.
  const ValueDecl *Receiver = nullptr;
};

/// Two operands that should have one form, and do not.
struct HandlePair {
  HandleOperand Left;
  HandleOperand Right;
  SourceRange Range;
  bool IsRange = false;
};

class MixedHandles {
public:
  explicit MixedHandles(Unit &TU);

  std::vector<HandleFlow> Flows;
  std::vector<HandlePair> Pairs;

private:
  void addPair(const Expr *Node, const Expr *Left, const Expr *Right,
               bool IsRange = false);
  void addFlow(const TypedOperand &Value, QualType Type, std::string Name,
               SourceRange Range, const ValueDecl *Receiver = nullptr);
  void readPairs();
  void readFlows();
  void readFailure(const RecoveryExpr *Failed);
  void readDropped();
  void readDroppedCast(TypedOperand Value);
  void readDroppedArgument(const HandleOperand &Value);

  Unit &TU;
};

} // namespace clang::cudatidy
