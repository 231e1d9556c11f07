// The device functions of nvcc that Clang's wrapper lacks.

#pragma once

namespace __cuda_tidy {
template <class _Type> struct __same {
  typedef _Type __type;
};
template <bool, class _Type> struct __only_if {};
template <class _Type> struct __only_if<true, _Type> : __same<_Type> {};
} // namespace __cuda_tidy

// An argument that converts to the type that the pointer decides.
#define __CUDA_TIDY_VALUE typename __cuda_tidy::__same<_Type>::__type
#define __CUDA_TIDY_GENERIC template <class _Type> __device__

// Loads and stores with cache hints.
#define __CUDA_TIDY_HINTS(__load, __store)                                     \
  __CUDA_TIDY_GENERIC _Type __load(const _Type *);                             \
  __CUDA_TIDY_GENERIC void __store(_Type *, __CUDA_TIDY_VALUE);
__CUDA_TIDY_HINTS(__ldca, __stwb)
__CUDA_TIDY_HINTS(__ldcg, __stcg)
__CUDA_TIDY_HINTS(__ldcs, __stcs)
__CUDA_TIDY_HINTS(__ldcv, __stwt)
__CUDA_TIDY_GENERIC _Type __ldlu(const _Type *);
#undef __CUDA_TIDY_HINTS

// Atomics on any type of 128 bits.
#define __CUDA_TIDY_WIDE                                                       \
  __CUDA_TIDY_GENERIC                                                          \
  typename __cuda_tidy::__only_if<sizeof(_Type) == 16, _Type>::__type
#define __CUDA_TIDY_ATOMICS(__scope)                                           \
  __CUDA_TIDY_WIDE atomicCAS##__scope(_Type *, _Type, _Type);                  \
  __CUDA_TIDY_WIDE atomicExch##__scope(_Type *, _Type);
__CUDA_TIDY_ATOMICS()
__CUDA_TIDY_ATOMICS(_block)
__CUDA_TIDY_ATOMICS(_system)
#undef __CUDA_TIDY_ATOMICS
#undef __CUDA_TIDY_WIDE

#if CUDA_VERSION >= 12080
// Atomics with an order and a scope, which are built into nvcc.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __CUDA_TIDY_ATOMIC(__result, __name, ...)                              \
  __CUDA_TIDY_GENERIC __result __nv_atomic_##__name(                           \
      __VA_ARGS__, int, int = __NV_THREAD_SCOPE_SYSTEM);
#define __CUDA_TIDY_UPDATE(__name)                                             \
  __CUDA_TIDY_ATOMIC(void, __name, _Type *, __CUDA_TIDY_VALUE)                 \
  __CUDA_TIDY_ATOMIC(_Type, fetch_##__name, _Type *, __CUDA_TIDY_VALUE)
__CUDA_TIDY_UPDATE(add)
__CUDA_TIDY_UPDATE(sub)
__CUDA_TIDY_UPDATE(min)
__CUDA_TIDY_UPDATE(max)
__CUDA_TIDY_UPDATE(and)
__CUDA_TIDY_UPDATE(or)
__CUDA_TIDY_UPDATE(xor)
__CUDA_TIDY_ATOMIC(void, load, const _Type *, _Type *)
__CUDA_TIDY_ATOMIC(_Type, load_n, const _Type *)
__CUDA_TIDY_ATOMIC(void, store, _Type *, const _Type *)
__CUDA_TIDY_ATOMIC(void, store_n, _Type *, __CUDA_TIDY_VALUE)
__CUDA_TIDY_ATOMIC(void, exchange, _Type *, const _Type *, _Type *)
__CUDA_TIDY_ATOMIC(_Type, exchange_n, _Type *, __CUDA_TIDY_VALUE)
__CUDA_TIDY_ATOMIC(bool, compare_exchange, _Type *, _Type *, const _Type *,
                   bool, int)
__CUDA_TIDY_ATOMIC(bool, compare_exchange_n, _Type *, _Type *,
                   __CUDA_TIDY_VALUE, bool, int)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#undef __CUDA_TIDY_UPDATE
#undef __CUDA_TIDY_ATOMIC

// Arithmetic on pairs of floats.
#define __CUDA_TIDY_PAIRS(__rounding)                                          \
  __device__ float2 __fadd2_##__rounding(float2, float2);                      \
  __device__ float2 __fmul2_##__rounding(float2, float2);                      \
  __device__ float2 __ffma2_##__rounding(float2, float2, float2);
__CUDA_TIDY_PAIRS(rn)
__CUDA_TIDY_PAIRS(rz)
__CUDA_TIDY_PAIRS(ru)
__CUDA_TIDY_PAIRS(rd)
#undef __CUDA_TIDY_PAIRS

__device__ float __tanhf(float);
#endif

#undef __CUDA_TIDY_GENERIC
#undef __CUDA_TIDY_VALUE

__device__ int __reduce_add_sync(unsigned int, int);
__device__ void *__nv_aligned_device_malloc(size_t, size_t);

__device__ bool isfinite(long double);
__device__ bool isinf(long double);
__device__ bool isnan(long double);
__device__ bool signbit(long double);

// Code that includes these for an editor's sake would define the wrapper's
// functions again. Under nvcc they have been read already.
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_61_INTRINSICS_H__
