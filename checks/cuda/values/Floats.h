// What the spelling of a floating value shows about its fraction and precision.

#pragma once

#include "checks/cuda/calls/Calls.h"

namespace clang::cudatidy {

/// The value of a floating constant, also behind variables that never change.
std::optional<llvm::APFloat> floatConstantOf(const Expr *Value, const Unit &TU);

/// Whether it calls one of these library functions, in any precision.
bool isMathCall(const Call &Site, std::initializer_list<StringRef> Names,
                const Unit &TU);

/// Whether a value is made of integers and rounded numbers, with no division. A
/// variable is taken to be so if any value that it is given is.
bool isWholeValued(const Expr *Value, const Unit &TU, unsigned Depth = 0);

bool hasKind(BuiltinType::Kind Wanted, const Expr *Value);

/// A double from memory that goes into a value at its full precision, or null.
const Expr *doubleDataIn(const Expr *Value, const Unit &TU, unsigned Depth = 0);

} // namespace clang::cudatidy
