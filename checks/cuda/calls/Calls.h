// Calls and kernel launches, whether or not they compile.
//
// Many mistakes make Clang reject the call that holds them. It then keeps the
// callee and the arguments in a RecoveryExpr, which is read here like a call.

#pragma once

#include "checks/cuda/types/Members.h"
#include "checks/cuda/values/Values.h"

namespace clang::cudatidy {

struct Call {
  const Expr *Node = nullptr;
  /// The expression that names the callee.
  const Expr *Name = nullptr;
  /// For a rejected call, the likeliest candidate.
  const FunctionDecl *Callee = nullptr;
  /// The object of a member function or operator, which is not in Arguments.
  const Expr *Object = nullptr;
  SmallVector<const Expr *, 6> Arguments;

  bool isRejected() const {
    return !isa<CallExpr>(Node) || Node->containsErrors();
  }
  /// What it does, if its object is a vector.
  MemberUse memberUse() const { return memberUseOf(nameOf(Callee)); }
  /// The argument at Index. Null if Index is negative or the call omits it.
  const Expr *argument(int Index) const;
};

/// Reads a call of a known function.
std::optional<Call> callOf(const Stmt *Node);

struct Launch : Call {
  /// False for cudaLaunchKernel and its kin.
  bool HasChevrons = true;
  /// Each is null where the launch leaves it out or does not compile.
  const Expr *Grid = nullptr;
  const Expr *Block = nullptr;
  const Expr *SharedBytes = nullptr;
  const Expr *Stream = nullptr;
  /// The pointer to a cudaLaunchConfig_t, which stands for those four.
  const Expr *Config = nullptr;
};

/// Reads a launch. With cudaLaunchKernel, Arguments are the objects whose
/// addresses are in the argument array, if that array can be seen.
std::optional<Launch> launchOf(const Stmt *Node, const Unit &TU);

/// Every call and launch in the user's code.
class Calls {
public:
  explicit Calls(Unit &TU);

  std::vector<Call> All;
  std::vector<Launch> Launches;

  /// The calls of one function, and for a kernel its launches of any form.
  ArrayRef<const Call *> to(const FunctionDecl *Callee) {
    return ByCallee[Callee->getCanonicalDecl()];
  }
  /// The launches of a kernel, and of the other instances of its template.
  ArrayRef<const Launch *> launchesOf(const FunctionDecl *Kernel);

private:
  std::map<const Decl *, SmallVector<const Launch *, 1>> ByKernel;
  std::map<const Decl *, SmallVector<const Call *, 1>> ByCallee;
};

} // namespace clang::cudatidy
