// The macros by which code knows nvcc and its host compiler.

#pragma once

// These decide once which compiler reads them, and must know it for Clang.
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif

// Clang's wrapper leaves it empty, which `#if` rejects.
#undef __CUDACC__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#if CUDA_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

// Clang passes for GCC 4.2. The C library has been set up for that by now, and
// later code may take it for the GCC whose C++ library this is.
#if defined(_GLIBCXX_RELEASE) && __GNUC__ == 4
#undef __GNUC__
#define __GNUC__ _GLIBCXX_RELEASE
#endif
