// What an expression stands for, as far as its spelling and the initializers of
// its variables show. It does not follow control flow.

#pragma once

#include "checks/core/Unit.h"

namespace clang::cudatidy {

/// Whether nothing changes a variable after its initialization.
bool isOnlyRead(const VarDecl *Variable, const Unit &TU);

/// The initializer of a local variable that nothing assigns to afterwards, if
/// Value names one. Otherwise Value itself. Both come without casts.
const Expr *definingValue(const Expr *Value, const Unit &TU);

/// The same, and also what a helper of the user's returns, if that is all it
/// does.
const Expr *computedValue(const Expr *Value, const Unit &TU);

/// The operand of a built-in `&` or of std::addressof, or null.
const Expr *addressedBy(const Expr *Value);

/// The number that a value has, also behind variables that never change.
std::optional<int64_t> constantOf(const Expr *Value, const Unit &TU);

/// Whether a value is the address of a pointer or a container, and not of the
/// memory that this holds.
bool isAddressOfHolder(const Expr *Value);

struct Subscript {
  const Expr *Base = nullptr;
  const Expr *Index = nullptr;
};

/// The two sides of a built-in or overloaded `[]`. Both are null for the rest.
Subscript subscriptOf(const Expr *Element);

/// The object, array or vector that a pointer expression is written to point
/// at: `x` in `&x`, `&x[0]` and `x.data()`. Null if it shows none.
const Expr *objectBehind(const Expr *Pointer);

/// Whether a sizeof went into a value, by way of any variables.
bool restsOnSizeOf(const Stmt *Value, unsigned Depth = 0);

} // namespace clang::cudatidy
