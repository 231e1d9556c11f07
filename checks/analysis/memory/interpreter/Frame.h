// What the interpreter keeps for a running call, and what its parts share.

#pragma once

#include "checks/analysis/memory/state/Model.h"

namespace clang::cudatidy {

/// An object that ends with its scope or its full expression.
struct Cleanup {
  Value Place;
  QualType Type;
};

/// A loop or a switch.
struct Jump {
  size_t Cleanups;
  bool IsLoop;
  State Broken;
  State Continued;
  State Entry;
  Value Chosen;
  const SwitchStmt *Switch = nullptr;
  /// A macro of a library wrote the switch.
  bool IsLibrarys = false;
};

struct CallFrame {
  const FunctionDecl *Function = nullptr;
  /// The address of each variable. That of a reference is its referent's.
  std::map<const ValueDecl *, Value> Variables;
  Value This;
  Value Result;
  State Returned;
  std::vector<Cleanup> Cleanups;
  std::vector<Cleanup> Temporaries;
  std::deque<Jump> Jumps;
  std::map<const LabelDecl *, State> Gotos;

  bool endsWith(const Stmt *Node) const {
    const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
    return Body && Body->body_back() == Node;
  }
};

class Interpreter;

class InterpreterPart : protected MachineUser {
public:
  InterpreterPart(Machine &Mem, Interpreter &In) : MachineUser(Mem), In(In) {}

protected:
  Interpreter &In;
};

} // namespace clang::cudatidy
