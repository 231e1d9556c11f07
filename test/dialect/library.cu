// The macros would break cuRAND's headers, which this file never includes.
// RUN: %status 0 cuda-tidy %s -- -DX=1 -DMAT=2

#include <sm_20_atomic_functions.h>
#include <sm_60_atomic_functions.h>

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11 || __GNUC__ < 5
#error not nvcc
#endif
constexpr int Targets[] = {__CUDA_ARCH_LIST__};

static_assert(__is_same(decltype(max(1, 2u)), unsigned), "mixed signs");
static_assert(__is_same(decltype(min(1.f, 2.0)), double), "mixed widths");
float on_host(float x, size_t n) {
  auto lambda = [] __device__(int i) { return i; };
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(lambda)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(int));
  return min(n, n) + umin(1, 2) + isnan(x) + pow(x, 2) + rsqrtf(x) + clock() +
         __vimax3_s32(1, 2, 3);
}

struct alignas(16) Pair {
  long key, value;
};
__global__ void on_device(float4 *wide, Pair *pair) {
  auto block = blockIdx;
  const dim3 &shape = blockDim;
  __stcs(wide + block.x * shape.x, __ldlu(wide));
  atomicExch(pair, Pair{});
}

#if !__CUDACC__
#error nvcc gives this a value
#endif
