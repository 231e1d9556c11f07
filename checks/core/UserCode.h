// An index of the code that the user wrote, built in one walk.
//
// It never enters a system header, so a precompiled one stays on disk. It also
// leaves out templates that only a system header instantiates, which would
// otherwise make findings depend on whether library bodies were parsed.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/SetVector.h"

namespace clang::cudatidy {

/// The outermost declarations in the user's files.
std::vector<Decl *> userDeclarations(ASTContext &Context);

class UserCode {
public:
  /// A template specialization as it is written, such as `vector<int>`.
  struct WrittenType {
    TemplateSpecializationTypeLoc Loc;
    const Decl *Owner;
  };

  explicit UserCode(ASTContext &Context);

  /// The statements of one class, outside uninstantiated templates.
  template <typename Node> auto all() const {
    return llvm::map_range(
        llvm::make_filter_range(Statements, llvm::IsaPred<Node>),
        llvm::CastTo<Node>);
  }
  /// The declarations of one class, templates and their instances alike.
  template <typename Node> auto declared() const {
    return llvm::map_range(
        llvm::make_filter_range(Declarations, llvm::IsaPred<Node>),
        llvm::CastTo<Node>);
  }
  /// Those that have a name.
  template <typename Node> auto declared(StringRef Name) const {
    return llvm::map_range(
        llvm::make_filter_range(withName(Name), llvm::IsaPred<Node>),
        llvm::CastTo<Node>);
  }
  /// The statements in a function's body, less those of its lambdas.
  ArrayRef<const Stmt *> statementsOf(const FunctionDecl *Function) const;
  ArrayRef<WrittenType> writtenTypes() const { return Types; }
  /// The files that hold the user's declarations.
  ArrayRef<FileID> files() const { return Files.getArrayRef(); }

  const Stmt *parent(const Stmt *Child) const;
  /// The parent, past parentheses and whatever the compiler put in between.
  const Stmt *writtenParent(const Stmt *Child) const;
  /// The function, or failing that the declaration, that holds a statement.
  const Decl *owner(const Stmt *Child) const;
  const FunctionDecl *function(const Stmt *Child) const {
    return dyn_cast_or_null<FunctionDecl>(owner(Child));
  }
  /// The variable whose whole initializer is Value.
  const VarDecl *initialized(const Expr *Value) const;

  /// The expressions that name a variable, member or function.
  ArrayRef<const Expr *> references(const Decl *Target) const;
  /// Whether some use of a variable does more than read its value.
  bool mayChange(const VarDecl *Variable) const {
    return Changed.contains(Variable->getCanonicalDecl());
  }
  /// What the identifier spelled at Loc declares or refers to. It is empty for
  /// one that never reached the AST.
  ArrayRef<const NamedDecl *> namedAt(SourceLocation Loc) const;
  /// The instances of the template that Instance was made from.
  unsigned countInstances(const FunctionDecl *Instance) const;

private:
  class Builder;
  struct Place {
    const Stmt *Parent;
    const Decl *Owner;
  };
  template <typename Key, typename Item>
  using Lists = llvm::DenseMap<Key, SmallVector<Item, 2>>;

  ArrayRef<const NamedDecl *> withName(StringRef Name) const;
  bool onlyReads(const Expr *Use) const;

  std::vector<const Stmt *> Statements;
  std::vector<const Decl *> Declarations;
  std::vector<WrittenType> Types;
  llvm::SetVector<FileID> Files;
  llvm::DenseMap<const Stmt *, Place> Places;
  Lists<const Decl *, const Stmt *> Bodies;
  Lists<const Decl *, const Expr *> References;
  Lists<SourceLocation, const NamedDecl *> Names;
  Lists<StringRef, const NamedDecl *> Namesakes;
  llvm::DenseSet<const Decl *> Changed;
  llvm::DenseMap<SourceLocation, unsigned> Instances;
};

/// The name of a declaration that has a plain one, else the empty string.
StringRef nameOf(const NamedDecl *Declaration);

/// A statement and all that it holds, outermost first.
SmallVector<const Stmt *> nodesIn(const Stmt *Node);

inline bool isLoop(const Stmt *Node) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Node);
}

/// An expression as it was written: without parentheses, implicit conversions
/// and the copies made to pass it.
const Expr *asWritten(const Expr *Value);

/// The same, and also without explicit casts.
const Expr *withoutCasts(const Expr *Value);

/// The variable or data member that an expression is, if it is one.
const ValueDecl *variableOf(const Expr *Value);

/// The function as written: the template's own declaration for an instance.
const FunctionDecl *patternOf(const FunctionDecl *Function);

} // namespace clang::cudatidy
