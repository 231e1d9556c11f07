// Where new code can go, and whether the names in it mean the same there.

#pragma once

#include "checks/rewrite/Editor.h"

namespace clang::cudatidy {

/// Whether an expression would have the same value at the start of Place, which
/// is in the same function.
bool holdsAt(const Expr *Value, const Stmt *Place, Unit &TU);
/// Whether a variable's name can be used at the start of Place.
bool isInScope(const ValueDecl *Variable, const Stmt *Place, const Unit &TU);

/// The outermost loop around Node that does not hold Earlier too, or else Node.
const Stmt *outsideLoops(const Stmt *Node, SourceLocation Earlier,
                         const Unit &TU);

/// Replaces a call that returns a CUDA status with one that does not. A macro
/// that checks the status goes with it.
void replaceCheckedCall(Editor &Edits, const Expr *Site, std::string Text);

/// Adds a line as the last of a block.
void appendToBlock(Editor &Edits, const CompoundStmt *Body, StringRef Line);

/// The call that releases an allocation at Place, on its stream if it has one.
std::string releaseCall(Editor &Edits, StringRef Releaser, StringRef Pointer,
                        const Expr *Allocation, const Stmt *Place);

} // namespace clang::cudatidy
