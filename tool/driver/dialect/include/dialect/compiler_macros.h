// The macros by which code knows nvcc and its host compiler.

#pragma once

#include "nvcc_macros.h"

// Clang's wrapper leaves it empty, which `#if` rejects.
#undef __CUDACC__
#define __CUDACC__ 1
#if CUDA_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

// Clang passes for GCC 4.2. The C library has been set up for that by now, and
// later code may take it for the GCC whose C++ library this is.
#if defined(_GLIBCXX_RELEASE) && __GNUC__ == 4
#undef __GNUC__
#define __GNUC__ _GLIBCXX_RELEASE
#endif
