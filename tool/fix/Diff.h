// Changes as a unified diff that `git apply` and `patch -p1` take.

#pragma once

#include "tool/fix/Changes.h"

namespace clang::cudatidy {

/// Names each file relative to the working directory.
void printDiff(const Changes &Made, raw_ostream &Out);

} // namespace clang::cudatidy
