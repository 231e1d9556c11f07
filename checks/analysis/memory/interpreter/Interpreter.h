// Follows one function from its start. It knows C++, and leaves every library
// to the models.
//
// It walks the AST and not a CFG, for two reasons: the code may hold errors,
// and a loop's first pass can be told from the later ones. Both arms of an
// undecided branch are followed, and then joined. It takes allocations not to
// be null, and loops to run at least once.

#pragma once

#include "checks/analysis/memory/interpreter/Branches.h"
#include "checks/analysis/memory/interpreter/Expressions.h"
#include "checks/analysis/memory/interpreter/Functions.h"
#include "checks/analysis/memory/interpreter/Objects.h"
#include "checks/analysis/memory/interpreter/Statements.h"

namespace clang::cudatidy {

class Interpreter final : Evaluator {
public:
  explicit Interpreter(Machine &Mem)
      : Stmts(Mem, *this), Tests(Mem, *this), Exprs(Mem, *this),
        Objs(Mem, *this), Funcs(Mem, *this), Models(makeModels(Mem, *this)) {}

  Statements Stmts;
  Branches Tests;
  Expressions Exprs;
  Objects Objs;
  Functions Funcs;
  const std::vector<std::unique_ptr<Model>> Models;
  CallFrame *Top = nullptr;
  /// Of statements and expressions together.
  unsigned Nesting = 0;

  /// The result of the first model that takes up a hook.
  std::optional<Value> offer(auto Hook, const auto &...Arguments) {
    for (const std::unique_ptr<Model> &Each : Models)
      if (std::optional<Value> Result = std::invoke(Hook, Each, Arguments...))
        return Result;
    return std::nullopt;
  }

private:
  Value eval(const Expr *Node) override { return Exprs.eval(Node); }
  Value valueOf(const Expr *Node) override { return Exprs.valueOf(Node); }
  SmallVector<Value, 4> argumentsOf(const Call &Site) override {
    return Funcs.argumentsOf(Site);
  }
  void initialiseList(const Value &Place, QualType Type,
                      ArrayRef<const Expr *> Items) override {
    Objs.initialiseList(Place, Type, Items);
  }
  const FunctionDecl *bodyToFollow(const FunctionDecl *Callee,
                                   const Stmt *Site) override {
    return Funcs.bodyToFollow(Callee, Site);
  }
  const FunctionDecl *callOperatorOf(QualType Functor,
                                     const Stmt *Site) override {
    return Funcs.callOperatorOf(Functor, Site);
  }
  Value follow(const FunctionDecl *Body, const Stmt *Site, const Value &This,
               ArrayRef<Value> Arguments) override {
    return Funcs.follow(Body, Site, This, Arguments);
  }
};

} // namespace clang::cudatidy
