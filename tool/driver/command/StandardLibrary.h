// Finds the headers of a C++ library where Clang's own search does not.

#pragma once

#include "tool/driver/command/Toolkit.h"

namespace clang::cudatidy {

/// The flags that lead Clang to them. There are none if it needs no help, or if
/// no such headers were found.
std::vector<std::string> standardLibraryFlags(const Toolkit &Cuda);

} // namespace clang::cudatidy
