// threadIdx and its kin, in place of Clang's, which cannot be copied. They keep
// Clang's names and shape, so the checks see the same in stock clang-tidy.

#pragma once
#define __CUDA_BUILTIN_VARS_H

struct uint3;
struct dim3;

#define __CUDA_TIDY_AXIS(__axis)                                               \
  __declspec(property(get = __fetch_builtin_##__axis,                          \
                      put = __store_builtin_##__axis)) unsigned int __axis;    \
  static __attribute__((host, device)) unsigned int                            \
  __fetch_builtin_##__axis();                                                  \
  __attribute__((host, device)) void __store_builtin_##__axis(unsigned int);

#define __CUDA_TIDY_VARIABLE(__name)                                           \
  struct __cuda_builtin_##__name##_t {                                         \
    __CUDA_TIDY_AXIS(x)                                                        \
    __CUDA_TIDY_AXIS(y)                                                        \
    __CUDA_TIDY_AXIS(z)                                                        \
    __attribute__((device)) operator dim3() const;                             \
    __attribute__((device)) operator uint3() const;                            \
    unsigned int __x, __y, __z;                                                \
  };                                                                           \
  extern const __attribute__((device)) __cuda_builtin_##__name##_t __name;

__CUDA_TIDY_VARIABLE(threadIdx)
__CUDA_TIDY_VARIABLE(blockIdx)
__CUDA_TIDY_VARIABLE(blockDim)
__CUDA_TIDY_VARIABLE(gridDim)

#undef __CUDA_TIDY_VARIABLE
#undef __CUDA_TIDY_AXIS

__attribute__((device)) const int warpSize = 32;
