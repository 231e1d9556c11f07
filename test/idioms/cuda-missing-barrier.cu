// RUN: cuda-tidy %s --
// Right programs that have the shape of a mistake of cuda-missing-barrier. Model-labelled.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

namespace RingOfThreeStages {
__global__ void stream(const float *in, float *out, int tiles) {
  __shared__ float ring[3][128];
  const int t = threadIdx.x;
  for (int k = 0; k < 2; ++k) {
    __pipeline_memcpy_async(&ring[k][t], &in[k * 128 + t], 4);
    __pipeline_commit();
  }
  float sum = 0;
  for (int k = 0; k < tiles; ++k) {
    __pipeline_wait_prior(1);
    __syncthreads();
    if (k + 2 < tiles)
      __pipeline_memcpy_async(&ring[(k + 2) % 3][t], &in[(k + 2) * 128 + t], 4);
    __pipeline_commit();
    sum += ring[k % 3][127 - t];
  }
  out[t] = sum;
}
void run(float *in, float *out, int tiles) { stream<<<1, 128>>>(in, out, tiles + 2); }
}

namespace NamedBarriers {
__global__ void handOver(const float *in, float *out) {
  __shared__ float slot[32];
  if (threadIdx.x < 32) {
    slot[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x - 32] = slot[63 - threadIdx.x];
  }
}
void run(float *in, float *out) { handOver<<<1, 64>>>(in, out); }
}

namespace SplitArriveAndWait {
__global__ void reverse(float *v) {
  __shared__ float tile[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  if (threadIdx.x == 0)
    init(&gate, blockDim.x);
  __syncthreads();
  tile[threadIdx.x] = v[threadIdx.x];
  auto token = gate.arrive();
  const float own = 2 * tile[threadIdx.x];
  gate.wait(std::move(token));
  v[threadIdx.x] = own + tile[127 - threadIdx.x];
}
void run(float *v) { reverse<<<1, 128>>>(v); }
}

namespace CountingBarrierInCondition {
__global__ void propagate(int *labels) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  int own = labels[t];
  s[t] = own;
  bool changed = true;
  while (__syncthreads_or(changed)) {
    const int least = min(s[max(t - 1, 0)], s[min(t + 1, 127)]);
    changed = least < own;
    __syncthreads();
    if (changed)
      s[t] = own = least;
  }
  labels[t] = s[127 - t];
}
void run(int *labels) { propagate<<<1, 128>>>(labels); }
}

namespace SwizzledWarpTile {
__global__ void transpose(const float *in, float *out) {
  __shared__ float tiles[4][32 * 32];
  const int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0), lane = threadIdx.x % 32;
  float *tile = tiles[warp];
  for (int r = 0; r < 32; ++r)
    tile[r * 32 + (lane ^ r)] = in[warp * 1024 + r * 32 + lane];
  __syncwarp();
  for (int r = 0; r < 32; ++r)
    out[warp * 1024 + r * 32 + lane] = tile[lane * 32 + (r ^ lane)];
}
void run(float *in, float *out) { transpose<<<1, 128>>>(in, out); }
}

namespace AlternatingCubStorage {
// The barrier inside one reduction separates the uses of the other storage.
__global__ void rows(const float *in, float *out, int count) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage[2];
  for (int r = 0; r < count; ++r) {
    const float sum = Reduce(storage[r & 1]).Sum(in[r * 128 + threadIdx.x]);
    if (threadIdx.x == 0)
      out[r] = sum;
  }
}
void run(float *in, float *out, int count) { rows<<<1, 128>>>(in, out, count); }
}

namespace FlagWithReleaseAndAcquire {
__global__ void publish(const float *in, float *out) {
  __shared__ float value;
  __shared__ int ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);
  if (threadIdx.x == 0) {
    value = *in;
    flag.store(1, cuda::memory_order_release);
  }
  while (!flag.load(cuda::memory_order_acquire)) {
  }
  out[threadIdx.x] = value;
}
void run(float *in, float *out) { publish<<<1, 128>>>(in, out); }
}

namespace LastWarpDone {
__global__ void total(const float *in, float *out) {
  __shared__ float partial[4];
  __shared__ unsigned arrived;
  if (threadIdx.x == 0)
    arrived = 0;
  __syncthreads();
  float x = in[threadIdx.x];
  for (int d = 16; d; d >>= 1)
    x += __shfl_down_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) {
    partial[threadIdx.x / 32] = x;
    __threadfence_block();
    if (atomicAdd(&arrived, 1) == 3) {
      __threadfence_block();
      *out = partial[0] + partial[1] + partial[2] + partial[3];
    }
  }
}
void run(float *in, float *out) { total<<<1, 128>>>(in, out); }
}

namespace BarrierSizedToTheStride {
__global__ void total(const float *in, float *out) {
  __shared__ float s[256];
  const int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int step = 128; step; step >>= 1) {
    if (t < step)
      s[t] += s[t + step];
    if (step > 32)
      __syncthreads();
    else
      __syncwarp();
  }
  if (t == 0)
    *out = s[0];
}
void run(float *in, float *out) { total<<<1, 256>>>(in, out); }
}

namespace RefillEveryFourthRound {
__global__ void convolve(const float *taps, float *out, int n) {
  __shared__ float cached[4];
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k % 4 == 0) {
      if (k)
        __syncthreads();
      if (threadIdx.x < 4)
        cached[threadIdx.x] = taps[k + threadIdx.x];
      __syncthreads();
    }
    sum += cached[k % 4] * threadIdx.x;
  }
  out[threadIdx.x] = sum;
}
void run(float *taps, float *out, int n) { convolve<<<1, 128>>>(taps, out, n); }
}

namespace NoBarrierAfterTheLastTile {
__global__ void tiles(const float *in, float *out, int count) {
  __shared__ float tile[128];
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    tile[threadIdx.x] = in[k * 128 + threadIdx.x];
    __syncthreads();
    sum += tile[127 - threadIdx.x];
    if (k != count - 1)
      __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void run(float *in, float *out, int count) { tiles<<<1, 128>>>(in, out, count); }
}

namespace WaitOfGroupCopy {
__global__ void gather(const float *in, float *out) {
  __shared__ float staged[128], own[128];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in, sizeof(staged));
  own[threadIdx.x] = threadIdx.x;
  cg::wait(block);
  out[threadIdx.x] = staged[127 - threadIdx.x] + own[127 - threadIdx.x];
}
void run(float *in, float *out) { gather<<<1, 128>>>(in, out); }
}

namespace PersistentQueueWithTwoSlots {
__global__ void work(int *next, float *v, int count) {
  __shared__ int claimed[2];
  for (int phase = 0;; phase ^= 1) {
    if (threadIdx.x == 0)
      claimed[phase] = atomicAdd(next, 1);
    __syncthreads();
    const int tile = claimed[phase];
    if (tile >= count)
      break;
    v[tile * 128 + threadIdx.x] *= 2;
  }
}
void run(int *next, float *v, int count) { work<<<16, 128>>>(next, v, count); }
}

namespace TileOfTwoWarps {
__global__ void reverse(float *v) {
  __shared__ float s[256];
  const auto pair = cg::tiled_partition<64>(cg::this_thread_block());
  s[threadIdx.x] = v[threadIdx.x];
  pair.sync();
  v[threadIdx.x] = s[threadIdx.x ^ 63];
}
void run(float *v) { reverse<<<1, 256>>>(v); }
}

namespace BarrierInDestructor {
struct Phase {
  __device__ ~Phase() { __syncthreads(); }
};
__global__ void reverse(float *v) {
  __shared__ float s[128];
  {
    Phase load;
    s[threadIdx.x] = v[threadIdx.x];
  }
  v[threadIdx.x] = s[127 - threadIdx.x];
}
void run(float *v) { reverse<<<1, 128>>>(v); }
}
