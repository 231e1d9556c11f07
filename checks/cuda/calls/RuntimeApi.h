// The user's calls of the CUDA runtime's and the C library's memory functions,
// with each argument under its role.

#pragma once

#include "checks/core/linking/Exchange.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/libraries/Rows.h"

namespace clang::cudatidy {

struct ApiCall : Call {
  const ApiFunction *Api = nullptr;

  const Expr *operator[](Role Wanted) const {
    return argument(Api->position(Wanted));
  }
};

class RuntimeApi {
public:
  explicit RuntimeApi(Unit &TU);

  /// The row of a function of those two libraries, or of an allocator that the
  /// configuration declares.
  const ApiFunction *find(const FunctionDecl *Function) const;

  /// The user's calls of such functions, and of their own thin wrappers that
  /// pass parameters straight on. A wrapper's row keeps the library's name.
  ArrayRef<ApiCall> calls() const { return Sites; }
  /// The calls of the driver API, which no fix may turn into the runtime's.
  ArrayRef<ApiCall> driverCalls() const { return DriverSites; }
  /// Whether the unit pins memory that was ordinary.
  bool registersMemory() const { return Registers; }
  /// Whether that may be a variable, or the elements of a container.
  bool registersObjects() const { return RegistersObjects; }
  /// The rows of the wrappers that other units can call.
  std::vector<Exported> exportWrappers() const;

private:
  void addConfiguredRows(StringRef Setting, ApiFunction::Effect Does,
                         Family Allocator);
  void addWrapper(const ApiCall &Inner);
  const ApiFunction *wrapperElsewhere(const FunctionDecl *Function);

  Unit &TU;
  llvm::StringMap<ApiFunction> Configured;
  std::map<const FunctionDecl *, ApiFunction> Wrappers;
  /// Each of the unit's own, and the call in it.
  std::vector<std::pair<const FunctionDecl *, ApiCall>> Wrapped;
  std::vector<ApiCall> Sites;
  std::vector<ApiCall> DriverSites;
  bool Registers = false;
  bool RegistersObjects = false;
};

/// Which side a copy's kind puts an operand on. Empty if it does not say.
std::optional<bool> kindSaysDevice(int64_t Kind, Role Operand);
std::optional<bool> kindSaysDevice(const Expr *Kind, Role Operand,
                                   const ASTContext &AST);
inline std::optional<bool> kindSaysDevice(const ApiCall &Copy, Role Operand,
                                          const ASTContext &AST) {
  return kindSaysDevice(Copy[Role::Kind], Operand, AST);
}

/// The stream of a stream-ordered allocation, or null for any other call.
const Expr *streamOfAllocation(const Expr *Allocation);

} // namespace clang::cudatidy
