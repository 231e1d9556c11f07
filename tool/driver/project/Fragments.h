// Some projects #include their .cu files. Without a database such a file is
// taken for a program of its own, which it may not be able to be.

#pragma once

#include "tool/driver/parse/Result.h"
#include "tool/driver/project/Project.h"

namespace clang::cudatidy {

/// Leaves each such file only the errors that it also has where it is included.
/// If it had others, the file that includes it has its findings.
void excuseFragments(ArrayRef<const Job *> Jobs,
                     MutableArrayRef<FileResult> Results);

} // namespace clang::cudatidy
