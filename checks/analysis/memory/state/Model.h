// The two interfaces between the interpreter, which knows C++, and the models,
// which each know a library.

#pragma once

#include "checks/analysis/memory/state/Machine.h"

namespace clang::cudatidy {

/// What a model may ask of the interpreter.
class Evaluator {
public:
  virtual ~Evaluator() = default;

  /// The address of a glvalue or of a temporary object, or else the value.
  virtual Value eval(const Expr *Node) = 0;
  /// The same, but loads a scalar.
  virtual Value valueOf(const Expr *Node) = 0;
  /// Addresses for reference parameters, and values for the others.
  virtual SmallVector<Value, 4> argumentsOf(const Call &Site) = 0;
  /// Initialises the members of an object in order.
  virtual void initialiseList(const Value &Place, QualType Type,
                              ArrayRef<const Expr *> Items) = 0;

  /// The user's body of a function, if it may be followed from here.
  virtual const FunctionDecl *bodyToFollow(const FunctionDecl *Callee,
                                           const Stmt *Site) = 0;
  /// The same for when a library calls a function object.
  virtual const FunctionDecl *callOperatorOf(QualType Functor,
                                             const Stmt *Site) = 0;
  /// Runs a body. A missing argument is unknown.
  virtual Value follow(const FunctionDecl *Body, const Stmt *Site,
                       const Value &This, ArrayRef<Value> Arguments) = 0;
};

/// Each hook is offered to the models in turn, until one gives a result. One
/// that declines must have evaluated nothing. Place is where an object goes.
class Model : protected MachineUser {
public:
  Model(Machine &Mem, Evaluator &Code) : MachineUser(Mem), Code(Code) {}
  virtual ~Model() = default;

  /// Any call, even of the user's function or one that does not compile.
  virtual std::optional<Value> intercept(const Call & /*Site*/,
                                         const Value & /*Place*/) {
    return std::nullopt;
  }
  /// A call of a library's function. Only its Object has been evaluated.
  virtual std::optional<Value> call(const Call & /*Site*/,
                                    const Value & /*Object*/,
                                    const Value & /*Place*/) {
    return std::nullopt;
  }
  /// A library's constructor. A class that is a scalar to the analysis has no
  /// place, and its value is the result.
  virtual std::optional<Value> construct(const Call & /*Site*/,
                                         const Value & /*Place*/) {
    return std::nullopt;
  }
  /// The end of an object of a library's class. Every model is told.
  virtual void destroy(const Value & /*Place*/, QualType /*Type*/,
                       const Stmt * /*At*/) {}

protected:
  Evaluator &Code;
};

/// In the order in which they are asked. Defined in models/Models.cpp.
std::vector<std::unique_ptr<Model>> makeModels(Machine &Mem, Evaluator &Code);

} // namespace clang::cudatidy
