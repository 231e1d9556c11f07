// The statements and declarations that a summary mentions: how they are written
// down, and how they come back as stand-ins.

#pragma once

#include "checks/core/Archive.h"
#include "checks/core/linking/Elsewhere.h"

namespace clang::cudatidy::summary {

/// A position in a list of nodes, counted from one. Zero is no node.
using Ref = unsigned;

/// Has the position of its spot.
struct Node {
  enum class Form : uint8_t {
    Plain,
    Constant,
    /// Its parts are the callee and the arguments.
    Call,
    Variable,
    /// Its parts are the parameters, if it is a kernel.
    Function,
    Kernel,
    LibraryFunction,
  };

  Form Is = Form::Plain;
  /// Tells the builtin types, and the pointers to them, from the rest.
  uint8_t Type = 0;
  int64_t Constant = 0;
  std::vector<Ref> Parts;
  std::string Name;
  /// For a global or a kernel.
  std::string Key;
  /// The unit that defines a kernel, if that is not the one that writes this.
  std::string Definer;
};

CUDA_TIDY_FIELDS(Node, Is, Type, Constant, Parts, Name, Key, Definer)

class NodeWriter {
public:
  explicit NodeWriter(Unit &TU) : TU(TU), Others(TU.get<Elsewhere>()) {}

  Ref add(const Stmt *Written);
  Ref add(const ValueDecl *Declared);

  /// The body has to hold Nodes.
  Exported seal(std::string Key, std::string Body) const;

  std::vector<Node> Nodes;

private:
  Ref finish(const void *Written, SourceRange Range, Node Made);

  Unit &TU;
  Elsewhere &Others;
  std::vector<Spot> Spots;
  llvm::DenseMap<const void *, Ref> Known;
};

class NodeReader {
public:
  NodeReader(Unit &TU, const Answer &Given, std::vector<Node> Nodes);

  Expr *expression(Ref Which);
  /// The unit's own declaration of a global or a member, if it has one.
  ValueDecl *declaration(Ref Which);
  bool isStandIn(const void *Made) const { return Others.standIn(Made); }

private:
  void *make(Ref Which);
  Expr *makeExpression(const Node &From, SourceRange Range);
  ValueDecl *makeDeclaration(const Node &From, SourceLocation Loc);

  Unit &TU;
  Elsewhere &Others;
  const Answer &Given;
  std::vector<Node> Nodes;
  std::vector<void *> Built;
};

} // namespace clang::cudatidy::summary
