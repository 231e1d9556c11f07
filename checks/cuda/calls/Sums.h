// The types in which Thrust's reductions and scans add up, and keep the result.

#pragma once

#include "checks/cuda/calls/Algorithms.h"

namespace clang::cudatidy {

bool isNumber(QualType Type);
/// Whether a number may lose some of its value on its way to another type.
bool narrows(QualType From, QualType To, const ASTContext &AST);

/// The type of the partial results that the initial value at Init must hold.
QualType sumType(const AlgorithmCall &Site, int Init, ASTContext &AST);
/// The type in which the caller keeps the result.
QualType destinationOf(const AlgorithmCall &Site, const Unit &TU);

/// The type in which a call adds whole numbers with `+`, if that is narrower
/// than the type in which it keeps them. Otherwise null.
QualType narrowSumOf(const AlgorithmCall &Site, const Unit &TU);

} // namespace clang::cudatidy
