// Some projects #include their .cu files. Without a database such a file is
// taken for a program of its own, which it may not be able to be.

#pragma once

#include "tool/driver/Project.h"
#include "tool/driver/Result.h"

namespace clang::cudatidy {

/// Clears the result of each such file that has errors by itself, and none as
/// part of another. The other file's result has its findings.
void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results);

} // namespace clang::cudatidy
