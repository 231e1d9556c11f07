// Some projects #include their .cu files. Without a database such a file is
// taken for a program of its own, which it may not be able to be.

#pragma once

#include "tool/driver/Project.h"
#include "tool/driver/Result.h"

namespace clang::cudatidy {

/// Clears the result of each such file that has errors by itself. The file that
/// includes it has its findings, and the errors that are real.
void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results);

} // namespace clang::cudatidy
