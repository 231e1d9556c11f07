// Clang's wrapper includes the driver API in every file, where its names meet
// the user's, as in -DN=1024. It needs only these, so the rest waits until a
// file asks for it.

#ifdef __CUDA_TIDY_IN_WRAPPER
#include <stdint.h>
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
typedef uint32_t cuuint32_t;
// CUDA 13.2 needs this, which the wrapper of Clang 22.1.0 does not define.
#if !defined(_NV_RSQRT_SPECIFIER) && __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
#define _NV_RSQRT_SPECIFIER noexcept(true)
#elif !defined(_NV_RSQRT_SPECIFIER)
#define _NV_RSQRT_SPECIFIER
#endif
#else
#include_next <cuda.h>
#endif
