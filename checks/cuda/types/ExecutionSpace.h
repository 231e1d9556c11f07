// On which side a function runs and a variable lives.

#pragma once

#include "clang/AST/Decl.h"

namespace clang::cudatidy {

bool isKernel(const FunctionDecl *Function);
/// A kernel, a `__device__` function, or a lambda inside one.
bool runsOnlyOnDevice(const FunctionDecl *Function);
/// Not marked `__device__` or `__global__`, nor inside a function that is.
bool runsOnlyOnHost(const FunctionDecl *Function);

/// A `__managed__` variable. Clang drops that attribute, so the header that
/// the driver includes first turns it into an annotation.
bool isManagedVariable(const ValueDecl *Variable);
/// A `__device__` or `__constant__` variable that is not managed.
bool isDeviceVariable(const ValueDecl *Variable);

} // namespace clang::cudatidy
