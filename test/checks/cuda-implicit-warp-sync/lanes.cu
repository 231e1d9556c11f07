// RUN: %check-rule %s cuda-implicit-warp-sync,cuda-missing-barrier

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void throughVolatile(int *out) {
  volatile __shared__ int s[32];
  s[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = s[31 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: lanes of a warp pass data through 's' with no __syncwarp in between
}

// A shuffle does not order memory.
__global__ void afterShuffle(int *out) {
  __shared__ int s[32];
  s[threadIdx.x] = out[threadIdx.x];
  const int x = __shfl_down_sync(0xffffffff, 1, 1);
  out[threadIdx.x] = x + s[31 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: lanes of a warp pass data through 's'
}

__global__ void noSignOfIntent(int *out) {
  __shared__ int s[32];
  s[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = s[31 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: 's' is read here {{.*}} [cuda-missing-barrier]
  // CHECK-FIXES: __syncthreads();
  // CHECK-FIXES-NEXT: out[threadIdx.x] = s[31 - threadIdx.x];
}

__device__ void fold(volatile int *s, int lane) {
  s[lane] += s[lane + 16];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: lanes of a warp pass data through 'partial'
  s[lane] += s[lane + 8];
  s[lane] += s[lane + 4];
}
__global__ void unrolledTail(int *v) {
  __shared__ int partial[64];
  partial[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    fold(partial, threadIdx.x);
}

// All that follows is correct.

__global__ void synced(int *v) {
  volatile __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    for (int step = 16; step > 0; step /= 2) {
      const int other = s[threadIdx.x + step];
      __syncwarp();
      s[threadIdx.x] += other;
      __syncwarp();
    }
}
__global__ void lowerHalf(int *v) {
  volatile __shared__ int s[32];
  s[threadIdx.x] = v[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) {
    __syncwarp();
    if (threadIdx.x < step)
      s[threadIdx.x] += s[threadIdx.x + step];
  }
}
__global__ void byTile(int *v) {
  volatile __shared__ int s[64];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  s[threadIdx.x] = v[threadIdx.x];
  tile.sync();
  v[threadIdx.x] = s[threadIdx.x ^ 7];
}
__global__ void byGroup(int *v) {
  volatile __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  cg::sync(cg::coalesced_threads());
  v[threadIdx.x] = s[threadIdx.x ^ 1];
}
__global__ void halfMasks(int *v) {
  volatile __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncwarp(0xffffu << (threadIdx.x & 16));
  v[threadIdx.x] = s[threadIdx.x ^ 15];
}
__global__ void inAssembly(int *v) {
  volatile __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  asm volatile("bar.warp.sync 0xffffffff;");
  v[threadIdx.x] = s[threadIdx.x ^ 1];
}
__global__ void ownElement(int *v) {
  volatile __shared__ int s[64];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = __shfl_xor_sync(0xffffffff, s[threadIdx.x], 1);
}
__global__ void twoBuffers(int *v) {
  volatile __shared__ int s[2][32];
  s[0][threadIdx.x] = v[threadIdx.x];
  for (int k = 0; k < 5; ++k) {
    __syncwarp();
    s[~k & 1][threadIdx.x] = s[k & 1][threadIdx.x ^ (1 << k)];
  }
}
__global__ void leader(int *v) {
  volatile __shared__ int s[2];
  if (threadIdx.x % 32 == 0)
    s[threadIdx.x / 32] = v[threadIdx.x];
  __syncwarp();
  v[threadIdx.x] = s[threadIdx.x / 32];
}
__global__ void atomics(int *v) {
  atomicAdd(&v[threadIdx.x / 32], __shfl_xor_sync(0xffffffff, 1, 1));
}

void launch(int *v) {
  throughVolatile<<<1, 32>>>(v);
  afterShuffle<<<1, 32>>>(v);
  noSignOfIntent<<<1, 32>>>(v);
  unrolledTail<<<1, 64>>>(v);
  synced<<<1, 64>>>(v);
  lowerHalf<<<1, 32>>>(v);
  byTile<<<1, 64>>>(v);
  byGroup<<<1, 64>>>(v);
  halfMasks<<<1, 64>>>(v);
  inAssembly<<<1, 64>>>(v);
  ownElement<<<1, 64>>>(v);
  twoBuffers<<<1, 32>>>(v);
  leader<<<1, 64>>>(v);
  atomics<<<1, 64>>>(v);
}
