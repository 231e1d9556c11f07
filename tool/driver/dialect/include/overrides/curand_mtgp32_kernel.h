// cuRAND declares blockDim and threadIdx again, with nvcc's types. Clang's
// wrapper forestalls that by including it in every file, where its short names
// meet the user's macros. This puts it off until a file asks for it.

#ifndef __CUDA_TIDY_IN_WRAPPER
#pragma push_macro("dim3")
#pragma push_macro("uint3")
#define dim3 __cuda_builtin_blockDim_t
#define uint3 __cuda_builtin_threadIdx_t
#include_next <curand_mtgp32_kernel.h>
#pragma pop_macro("dim3")
#pragma pop_macro("uint3")
#endif
